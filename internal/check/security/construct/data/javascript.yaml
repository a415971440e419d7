entries:
  # Ciphers and keys
  - {rule: weak-cipher, test: cipher, call: ["crypto.create(Cipher|Decipher|Cipheriv|Decipheriv)", "node-forge.cipher.create(Cipher|Decipher)"], arg: ["0"]}
  - {rule: weak-cipher, test: cipher, call: ["(crypto-js|CryptoJS).(DES|TripleDES|RC4|Blowfish).(encrypt|decrypt)"], value: ["(crypto-js|CryptoJS).mode.ECB"]}
  - {rule: weak-key, test: below, below: 2048, say: &bits "The key has %d bits; it needs at least %d.", set: [modulusLength]}
  - {rule: weak-key, test: below, below: 2048, say: *bits, call: [crypto.createDiffieHellman, "node-forge.*rsa.generateKeyPair"], arg: [0.bits, "0"]}
  - {rule: weak-key, set: [namedCurve], is: [P-192, prime192v1, secp192k1, secp160r1, secp160k1, secp128r1, secp112r1], say: The curve has fewer than 224 bits.}
  - {rule: fixed-iv, test: literal, call: [crypto.createCipheriv], arg: ["2"]}
  - rule: hardcoded-key
    test: literal
    arg: ["1"]
    call:
      - crypto.create(Hmac|Cipher|Decipher|Cipheriv|Decipheriv)
      - "*.subtle.importKey"
      - jsonwebtoken.(sign|verify)
      - jwt-simple.(encode|decode)
      - jose.jwtVerify
      - hono/jwt.(sign|verify)
      - (crypto-js|CryptoJS).(AES|DES|TripleDES|RC4).(encrypt|decrypt)
      - (crypto-js|CryptoJS).Hmac(MD5|SHA1|SHA256|SHA512)
  - {rule: hardcoded-key, test: literal, call: ["jose.SignJWT*.sign", "crypto.createSign().sign", crypto.createSecretKey, cookie-parser], arg: ["0"]}
  - rule: hardcoded-key
    test: literal
    set: [secret, secretOrKey, keys, privateKey]
    on: ["(express-session|cookie-session|express-jwt|koa-jwt|passport-jwt|next-auth|@nestjs/jwt|@fastify/jwt|@fastify/session|@fastify/cookie|hono/jwt|jws)*", koa]

  # Hashes
  - {rule: weak-hash, test: digest, call: ["crypto.(createHash|hash|createSign)", "*.subtle.digest"], arg: ["0"]}
  - rule: weak-hash
    test: digest
    call: [md5, js-md5, blueimp-md5, sha1, js-sha1, sha256, js-sha256, js-sha256.sha256, crypto-js/md5, crypto-js/sha1, crypto-js/sha256, "(crypto-js|CryptoJS).(MD5|SHA1|SHA256|SHA384|SHA512|SHA3)"]
  - {rule: weak-password-hash, test: digest-input, call: ["crypto.create(Hash|Hmac)()*.update"]}
  - {rule: weak-password-hash, test: slow-hash, call: ["crypto.(scrypt|scryptSync|pbkdf2|pbkdf2Sync)", "(bcrypt|bcryptjs|argon2).(hash|hashSync|compare|compareSync|verify)"]}
  - {rule: weak-password-hash, test: below, below: 10000, say: "The hash runs %d rounds; under %d it is as cheap to guess as a fast one.", call: ["crypto.(pbkdf2|pbkdf2Sync)"], arg: ["2"]}

  # Randomness
  - {rule: weak-random, test: random, call: [Math.random, crypto.pseudoRandomBytes, "(lodash|underscore).(random|sample|sampleSize)", uuid.v1, nanoid/non-secure.nanoid]}

  # TLS and tokens
  - {rule: tls-verification-off, set: [rejectUnauthorized, strictSSL], is: ["false"], say: &unverified Certificates are not checked.}
  - {rule: tls-verification-off, set: [tlsAllowInvalidCertificates, tlsInsecure], is: ["true"], say: *unverified}
  - {rule: tls-verification-off, test: accepts-all, set: [checkServerIdentity], say: The certificate's host name is not checked.}
  - {rule: weak-tls-version, set: [minVersion, secureProtocol], is: [TLSv1, TLSv1.1, TLSv1_method, TLSv1_1_method, SSLv3_method], say: This allows a protocol older than TLS 1.2.}
  - {rule: jwt-verification-off, test: unverified, call: [jsonwebtoken.decode, jose.decodeJwt, jose.UnsecuredJWT.decode], say: &claims The token's claims are read without checking its signature.}
  - {rule: jwt-verification-off, test: unverified, call: [jwt-simple.decode], arg: ["2"], is: ["true"], say: *claims}
  - {rule: jwt-verification-off, set: [algorithms, algorithm], on: ["(jsonwebtoken|express-jwt|passport-jwt|jose|koa-jwt)*"], is: [none], say: Unsigned tokens are used.}
  - {rule: token-never-expires, set: [ignoreExpiration], is: ["true"], say: Tokens are accepted for ever.}

  # The web
  - {rule: exposed-internals, call: [serve-index], say: Folders are listed to anyone.}
  - {rule: exposed-internals, set: [graphiql, playground], on: ["*graphql*", "*apollo*", mercurius], is: ["true"], say: GraphQL's console and schema are open to anyone.}
  - {rule: csrf-off, set: [csrf, csrfPrevention, csrf.checkOrigin], on: ["(lusca|@apollo/server|apollo-server)*"], is: ["false"], say: Requests are taken without a CSRF token.}
  - {rule: insecure-cookie, set: [secure], on: &cookies ["*.(cookie|setCookie)", "*cookies*.set", cookie.serialize, "(express-session|cookie-session|koa-session|@fastify/session)*"], is: ["false"], say: The cookie is also sent over plain HTTP.}
  - {rule: script-readable-cookie, set: [httpOnly], on: *cookies, is: ["false"], say: Scripts can read the cookie.}
  - {rule: insecure-cookie, test: cookie, call: ["(express|fastify|?)*.(cookie|setCookie)", "next/*cookies*.set", cookie.serialize], arg: ["0"]}
  - {rule: permissive-cors, test: origin, call: [cors, "@koa/cors", hono/cors.cors, "*.enableCors"], arg: [0.origin, "0"], default: "*", is: ["*", "true"]}
  - {rule: permissive-cors, test: origin, set: [origin], on: ["@fastify/cors", "socket.io*"], is: ["*", "true"]}
  - {rule: autoescape-off, set: [autoescape, autoEscape], is: ["false"], say: &raw Values go into these templates unescaped.}
  - {rule: autoescape-off, set: [noEscape], on: ["*handlebars*"], is: ["true"], say: *raw}
  - {rule: debug-mode, call: [errorhandler], say: "This handler, meant for development, sends stack traces to every client."}
  - {rule: stack-trace-in-response, test: sent, value: ["(?|Error).stack"], say: This stack trace is sent to the client.}
  - {rule: secret-in-response, test: sent, value: [process.env], say: The server's environment is sent to the client.}
