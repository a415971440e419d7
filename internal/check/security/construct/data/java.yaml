entries:
  # Ciphers and keys
  - {rule: weak-cipher, test: cipher, call: [javax.crypto.Cipher.getInstance], arg: ["0"]}
  - {rule: weak-cipher, call: [javax.crypto.NullCipher], say: NullCipher does not encrypt.}
  - {rule: weak-key, test: below, below: 2048, say: &bits "The key has %d bits; it needs at least %d.", call: ["java.security.KeyPairGenerator*.initialize"], arg: ["0"], is: [RSA, DSA, DH, DIFFIEHELLMAN]}
  - {rule: weak-key, test: below, below: 2048, say: *bits, call: [java.security.spec.RSAKeyGenParameterSpec], arg: ["0"]}
  - {rule: weak-key, call: [java.security.spec.ECGenParameterSpec], arg: ["0"], is: [secp112r1, secp128r1, secp160r1, secp160k1, secp192r1, secp192k1, prime192v1], say: The curve has fewer than 224 bits.}
  - {rule: fixed-iv, test: literal, call: [javax.crypto.spec.IvParameterSpec], arg: ["0"]}
  - {rule: fixed-iv, test: literal, call: [javax.crypto.spec.GCMParameterSpec], arg: ["1"]}
  - rule: hardcoded-key
    test: literal
    arg: ["0"]
    call:
      - javax.crypto.spec.(SecretKeySpec|DESKeySpec|DESedeKeySpec|PBEKeySpec)
      - java.security.spec.PKCS8EncodedKeySpec
      - io.jsonwebtoken.*.(hmacShaKeyFor|setSigningKey)
      - com.auth0.jwt.*.(HMAC256|HMAC384|HMAC512)
      - com.nimbusds.jose.crypto.(MACSigner|MACVerifier)
      - org.springframework.security.crypto.encrypt.Encryptors.(text|standard|stronger|delux)
      - org.apache.shiro.*.setCipherKey
  - {rule: hardcoded-key, test: literal, call: ["io.jsonwebtoken.*.signWith"], arg: ["1"]}

  # Hashes
  - {rule: weak-hash, test: digest, call: ["java.security.(MessageDigest|Signature).getInstance", org.apache.commons.codec.digest.DigestUtils.getDigest], arg: ["0"]}
  - rule: weak-hash
    test: digest
    call:
      - org.apache.commons.codec.digest.DigestUtils.(md2|md5|sha|sha1|sha256|sha384|sha512|md2Hex|md5Hex|shaHex|sha1Hex|sha256Hex|sha384Hex|sha512Hex)
      - org.springframework.util.DigestUtils.(md5Digest|md5DigestAsHex)
      - com.google.common.hash.Hashing.(md5|sha1)
      - cn.hutool.crypto.*.(md5|md5Hex|sha1|sha256|sha256Hex)
  - {rule: weak-password-hash, test: digest-input, call: ["java.security.MessageDigest*.(update|digest)", "com.google.common.hash.Hashing.*.(hashString|hashBytes)", "javax.crypto.Mac*.(update|doFinal)"]}
  - {rule: weak-password-hash, test: slow-hash, call: [javax.crypto.spec.PBEKeySpec, "*.BCrypt.(hashpw|checkpw)", "*PasswordEncoder.(encode|matches)"]}
  - {rule: weak-password-hash, test: below, below: 10000, say: "The hash runs %d rounds; under %d it is as cheap to guess as a fast one.", call: [javax.crypto.spec.PBEKeySpec], arg: ["2"]}
  - {rule: weak-password-hash, call: ["org.springframework.security.*.(MessageDigest|Md4|Md5|Sha|LdapSha|Standard)PasswordEncoder"], say: This encoder is a fast hash.}
  - {rule: plaintext-password, call: ["org.springframework.security.*.NoOpPasswordEncoder.getInstance"], say: This encoder keeps passwords as they were typed.}

  # Randomness
  - rule: weak-random
    test: random
    call:
      - java.lang.(Math|StrictMath).random
      - java.util.(Random|SplittableRandom|concurrent.ThreadLocalRandom*).(nextInt|nextLong|nextFloat|nextDouble|nextGaussian|ints|longs)
      - org.apache.commons.(lang|lang3).RandomStringUtils.(random|randomAlphanumeric|randomAlphabetic|randomNumeric|randomAscii)
      - cn.hutool.core.util.RandomUtil.(randomString|randomNumbers|randomInt)
  - {rule: weak-random, test: random, call: ["java.util.(Random|SplittableRandom|concurrent.ThreadLocalRandom*).nextBytes"], arg: ["0"]}

  # TLS and tokens
  - {rule: tls-verification-off, test: accepts-all, set: [checkServerTrusted], on: ["javax.net.ssl.X509(Extended|)TrustManager"], say: &unverified Every certificate is trusted.}
  - {rule: tls-verification-off, test: accepts-all, set: [verify], on: [javax.net.ssl.HostnameVerifier], say: &host The certificate's host name is not checked.}
  - {rule: tls-verification-off, test: accepts-all, call: ["*.(setHostnameVerifier|setDefaultHostnameVerifier|hostnameVerifier|setSSLHostnameVerifier)"], arg: ["0"], say: *host}
  - {rule: tls-verification-off, test: accepts-all, call: ["org.apache.*.loadTrustMaterial"], arg: ["1", "0"], say: *unverified}
  - {rule: tls-verification-off, call: ["org.apache.*.(Noop|AllowAll)HostnameVerifier"], value: ["org.apache.*.NoopHostnameVerifier.INSTANCE", "org.apache.*.ALLOW_ALL_HOSTNAME_VERIFIER"], say: *host}
  - {rule: tls-verification-off, call: ["org.apache.*.Trust(All|SelfSigned)Strategy"], value: ["*.(TrustAllStrategy|InsecureTrustManagerFactory).INSTANCE"], say: *unverified}
  - {rule: tls-verification-off, set: [StrictHostKeyChecking], is: ["no"], say: Any SSH host key is accepted.}
  - {rule: weak-tls-version, call: [javax.net.ssl.SSLContext.getInstance, "javax.net.ssl.*.setEnabledProtocols"], arg: ["0"], is: [SSLv2, SSLv3, TLSv1, TLSv1.1], say: This allows a protocol older than TLS 1.2.}
  - {rule: jwt-verification-off, test: unverified, call: [com.auth0.jwt.JWT.decode, "io.jsonwebtoken.*.(parseClaimsJwt|parseUnsecuredClaims)"], say: The token's claims are read without checking its signature.}
  - {rule: jwt-verification-off, call: ["io.jsonwebtoken.*setSigningKey*.parse", com.auth0.jwt.algorithms.Algorithm.none], say: Unsigned tokens are accepted.}

  # The web
  - {rule: csrf-off, call: ["org.springframework.security.*.csrf().disable"], say: &csrf Requests are taken without a CSRF token.}
  - {rule: csrf-off, test: disables, call: ["org.springframework.security.*.csrf"], arg: ["0"], say: *csrf}
  - {rule: insecure-cookie, call: ["(javax|jakarta).servlet.*Cookie*.setSecure", "org.springframework.*Cookie*.(secure|setUseSecureCookie)"], arg: ["0"], is: ["false"], say: The cookie is also sent over plain HTTP.}
  - {rule: script-readable-cookie, call: ["(javax|jakarta).servlet.*Cookie*.setHttpOnly", "org.springframework.*Cookie*.(httpOnly|setUseHttpOnlyCookie)"], arg: ["0"], is: ["false"], say: Scripts can read the cookie.}
  - {rule: insecure-cookie, test: cookie, call: ["(javax|jakarta).servlet.http.Cookie", org.springframework.http.ResponseCookie.from], arg: ["0"]}
  - rule: permissive-cors
    test: origin
    call: ["org.springframework.*.(allowedOrigins|allowedOriginPatterns|addAllowedOrigin|addAllowedOriginPattern|setAllowedOrigins|setAllowedOriginPatterns)"]
    arg: ["0"]
    is: ["*"]
  - {rule: permissive-cors, test: origin, call: &cross ["org.springframework.*.CrossOrigin"], value: *cross, arg: ["0", origins, value, originPatterns], default: "*", is: ["*"]}
  - {rule: debug-mode, call: ["org.springframework.security.*.EnableWebSecurity"], arg: [debug], is: ["true"], say: Every request is logged with its credentials.}
  - {rule: stack-trace-in-response, test: sent, call: ["*.printStackTrace"], arg: ["0"], say: &trace This stack trace is sent to the client.}
  - {rule: stack-trace-in-response, test: sent, call: ["*.(getStackTrace|getStackTraceAsString)"], say: *trace}
