entries:
  # Ciphers and keys
  - {rule: weak-cipher, test: cipher, call: ["crypto/des.(NewCipher|NewTripleDESCipher)", "(crypto/rc4|golang.org/x/crypto/blowfish|golang.org/x/crypto/cast5|golang.org/x/crypto/tea|golang.org/x/crypto/xtea).NewCipher"]}
  - {rule: weak-key, test: below, below: 2048, say: "The key has %d bits; it needs at least %d.", call: [crypto/rsa.GenerateKey], arg: ["1"]}
  - {rule: weak-key, value: [crypto/dsa.L1024N160], say: The key has 1024 bits; it needs at least 2048.}
  - {rule: fixed-iv, test: literal, call: ["crypto/cipher.New(CBCEncrypter|CFBEncrypter|CTR|OFB)", "crypto/cipher.(AEAD|NewGCM*).Seal"], arg: ["1"]}
  - rule: hardcoded-key
    test: literal
    arg: ["0"]
    call:
      - crypto/(aes|des|rc4).NewCipher
      - crypto/des.NewTripleDESCipher
      - golang.org/x/crypto/chacha20poly1305.(New|NewX)
      - github.com/*jwt*.(SignedString|ParseRSAPrivateKeyFromPEM)
      - github.com/gorilla/sessions.NewCookieStore
      - github.com/gorilla/securecookie.New
      - github.com/gorilla/csrf.Protect
      - github.com/gin-contrib/sessions/cookie.NewStore
      - github.com/labstack/echo*.JWT
  - {rule: hardcoded-key, test: literal, call: [crypto/hmac.New, github.com/go-chi/jwtauth.New, "github.com/*jwt*.Parse"], arg: ["1"]}
  - {rule: hardcoded-key, test: literal, call: ["github.com/*jwt*.ParseWithClaims"], arg: ["2"]}
  - {rule: hardcoded-key, test: literal, set: [SigningKey, Key], on: ["github.com/*jwt*", "github.com/*.JWTConfig"]}

  # Hashes
  - rule: weak-hash
    test: digest
    call:
      - crypto/(md5|sha1).(New|Sum)
      - crypto/(sha256|sha512).(New|New224|New384|Sum224|Sum256|Sum384|Sum512)
      - (crypto|golang.org/x/crypto)/sha3.(New256|New512|Sum256|Sum512)
      - golang.org/x/crypto/(md4|ripemd160).New
      - golang.org/x/crypto/blake2b.(Sum256|Sum512)
  - {rule: weak-password-hash, test: digest-input, call: ["crypto/(md5|sha1|sha256|sha512|sha3|hmac).New*().(Write|Sum)", hash.Hash.Write]}
  - {rule: weak-password-hash, test: slow-hash, call: ["*/bcrypt.(GenerateFromPassword|CompareHashAndPassword)", "*/(scrypt|pbkdf2|argon2).Key", "*/argon2.IDKey"]}
  - {rule: weak-password-hash, test: below, below: 10000, say: &rounds "The hash runs %d rounds; under %d it is as cheap to guess as a fast one.", call: [golang.org/x/crypto/pbkdf2.Key], arg: ["2"]}
  - {rule: weak-password-hash, test: below, below: 10000, say: *rounds, call: [crypto/pbkdf2.Key], arg: ["3"]}

  # Randomness
  - rule: weak-random
    test: random
    call: ["(math|golang.org/x/exp)/rand*.(Int|Intn|IntN|N|Int31|Int31n|Int32|Int32N|Int63|Int63n|Int64|Int64N|Uint32|Uint64|UintN|Uint64N|Float32|Float64|Perm)"]
  - {rule: weak-random, test: random, call: ["(math|golang.org/x/exp)/rand*.Read"], arg: ["0"]}

  # TLS and tokens
  - {rule: tls-verification-off, set: [InsecureSkipVerify], is: ["true"], say: Certificates are not checked.}
  - {rule: tls-verification-off, call: [golang.org/x/crypto/ssh.InsecureIgnoreHostKey], say: &host Any SSH host key is accepted.}
  - {rule: tls-verification-off, test: accepts-all, set: [HostKeyCallback], say: *host}
  - {rule: weak-tls-version, set: [MinVersion, MaxVersion], is: ["crypto/tls.Version(SSL30|TLS10|TLS11)"], say: This allows a protocol older than TLS 1.2.}
  - {rule: jwt-verification-off, test: unverified, call: ["github.com/*jwt*.(ParseUnverified|ParseInsecure)", "*jose*.UnsafeClaimsWithoutVerification"], say: The token's claims are read without checking its signature.}
  - {rule: jwt-verification-off, value: ["github.com/*jwt*.UnsafeAllowNoneSignatureType"], say: Unsigned tokens are used.}

  # The web
  - {rule: csrf-off, call: [github.com/gorilla/csrf.UnsafeSkipCheck], say: &csrf Requests are taken without a CSRF token.}
  - {rule: csrf-off, set: [EnableXSRF], is: ["false"], say: *csrf}
  - {rule: insecure-cookie, set: [Secure], on: &cookies [net/http.Cookie, "github.com/*/sessions*.Options", github.com/gofiber/fiber.Cookie], is: ["false"], say: &plain The cookie is also sent over plain HTTP.}
  - {rule: insecure-cookie, call: [github.com/gin-gonic/gin.Context.SetCookie], arg: ["5"], is: ["false"], say: *plain}
  - {rule: script-readable-cookie, set: [HttpOnly, HTTPOnly], on: *cookies, is: ["false"], say: &readable Scripts can read the cookie.}
  - {rule: script-readable-cookie, call: [github.com/gin-gonic/gin.Context.SetCookie], arg: ["6"], is: ["false"], say: *readable}
  - {rule: insecure-cookie, test: cookie, call: [net/http.Cookie, github.com/gofiber/fiber.Cookie], arg: [Name]}
  - {rule: permissive-cors, test: origin, set: [AllowOrigins, AllowedOrigins], is: ["*"]}
  - {rule: permissive-cors, test: origin, set: [AllowAllOrigins], is: ["true"]}
  - {rule: permissive-cors, test: origin, call: [github.com/gorilla/handlers.AllowedOrigins], arg: ["0"], is: ["*"]}
  - {rule: permissive-cors, test: accepts-all, set: [AllowOriginFunc, AllowOriginsFunc]}
  - {rule: debug-mode, call: [github.com/gin-gonic/gin.SetMode], arg: ["0"], is: [debug, github.com/gin-gonic/gin.DebugMode], say: &debug Debug mode is always on.}
  - {rule: debug-mode, set: [Debug], on: ["github.com/labstack/echo.*"], is: ["true"], say: *debug}
  - {rule: stack-trace-in-response, test: sent, call: [runtime/debug.Stack], say: This stack trace is sent to the client.}
  - {rule: secret-in-response, test: sent, call: [os.Environ], say: The server's environment is sent to the client.}
