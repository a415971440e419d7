entries:
  # Ciphers and keys
  - rule: weak-cipher
    test: cipher
    call:
      - (Crypto|Cryptodome).Cipher.(DES|DES3|ARC2|ARC4|Blowfish|CAST).new
      - cryptography.hazmat.*.algorithms.(TripleDES|ARC4|RC2|Blowfish|CAST5|IDEA|SEED)
      - cryptography.hazmat.*.modes.ECB
      - pyDes.des
  - {rule: weak-cipher, call: ["(Crypto|Cryptodome).Cipher.AES.new"], arg: ["1", mode], is: ["*.MODE_ECB", "1"], say: "ECB mode encrypts equal blocks alike, so the data's patterns show."}
  - {rule: weak-key, test: below, below: 2048, say: &bits "The key has %d bits; it needs at least %d.", call: ["cryptography.*.rsa.generate_private_key", "cryptography.*.dh.generate_parameters"], arg: ["1", key_size]}
  - {rule: weak-key, test: below, below: 2048, say: *bits, call: ["cryptography.*.dsa.generate_private_key", "(Crypto|Cryptodome).PublicKey.(RSA|DSA).generate", rsa.newkeys, paramiko.RSAKey.generate], arg: ["0", key_size, bits, nbits]}
  - {rule: weak-key, call: ["cryptography.*.ec.(SECP192R1|SECT163K1|SECT163R2)"], say: The curve has fewer than 224 bits.}
  - {rule: fixed-iv, test: literal, call: ["cryptography.*.modes.(CBC|CFB|OFB|CTR|GCM)", "cryptography.*.aead.(AESGCM|ChaCha20Poly1305).encrypt"], arg: ["0", initialization_vector, nonce]}
  - {rule: fixed-iv, test: literal, call: ["(Crypto|Cryptodome).Cipher.*.new"], arg: ["2", iv, IV, nonce]}
  - {rule: hardcoded-key, test: literal, call: ["(jwt|jose.jwt).(encode|decode)", "jose.jws.(sign|verify)", authlib.jose.jwt.decode], arg: ["1", key]}
  - {rule: hardcoded-key, test: literal, call: [authlib.jose.jwt.encode], arg: ["2", key]}
  - rule: hardcoded-key
    test: literal
    arg: ["0", key, secret_key]
    call:
      - hmac.(new|digest|HMAC)
      - cryptography.fernet.Fernet
      - cryptography.hazmat.*.(AES|AES128|AES256|ChaCha20|TripleDES|AESGCM|AESCCM|ChaCha20Poly1305|HMAC)
      - (Crypto|Cryptodome).(Cipher.*|Hash.HMAC).new
      - itsdangerous.(Signer|TimestampSigner|Serializer|TimedSerializer|URLSafeSerializer|URLSafeTimedSerializer|TimedJSONWebSignatureSerializer)
      - nacl.(secret.SecretBox|signing.SigningKey)
      - aiohttp_session.*.EncryptedCookieStorage
  - {rule: hardcoded-key, test: literal, set: [SECRET_KEY, JWT_SECRET_KEY, WTF_CSRF_SECRET_KEY, SIGNING_KEY, SECURITY_PASSWORD_SALT, cookie_secret]}
  - {rule: hardcoded-key, test: literal, set: [secret_key], on: ["flask.*", "quart.*", "*.SessionMiddleware", "?"]}

  # Hashes
  - rule: weak-hash
    test: digest
    call:
      - hashlib.(md5|sha1|sha224|sha256|sha384|sha512|sha3_224|sha3_256|sha3_384|sha3_512|blake2b|blake2s|shake_128|shake_256)
      - (Crypto|Cryptodome).Hash.(MD2|MD4|MD5|SHA|SHA1|SHA256|SHA384|SHA512|SHA3_256).new
      - cryptography.hazmat.primitives.hashes.MD5
  - {rule: weak-hash, test: digest, call: [hashlib.new], arg: ["0", name]}
  - rule: weak-password-hash
    test: digest-input
    call:
      - hashlib.*().update
      - (Crypto|Cryptodome).Hash.*.update
      - cryptography.*.hashes.Hash.update
      - zlib.(crc32|adler32)
      - passlib.hash.(hex_md5|hex_sha1|hex_sha256|hex_sha512|md5_crypt|des_crypt|nthash).(hash|encrypt)
  - {rule: weak-password-hash, test: digest-input, call: ["hmac.(new|digest|HMAC)"], arg: ["1", msg]}
  - {rule: weak-password-hash, test: slow-hash, call: ["hashlib.(scrypt|pbkdf2_hmac)", "bcrypt.(hashpw|checkpw|kdf)", "(argon2|passlib|pwdlib).*.(hash|verify)", "werkzeug.security.(generate|check)_password_hash", "django.*.(make|check)_password", "cryptography.*.derive"]}
  - {rule: weak-password-hash, test: below, below: 10000, say: &rounds "The hash runs %d rounds; under %d it is as cheap to guess as a fast one.", call: [hashlib.pbkdf2_hmac], arg: ["3", iterations]}
  - {rule: weak-password-hash, test: below, below: 10000, say: *rounds, call: ["cryptography.*.PBKDF2HMAC"], arg: ["3", iterations]}
  - {rule: weak-password-hash, call: [werkzeug.security.generate_password_hash], arg: ["1", method], is: [md5, sha1, sha256, sha512, plain], say: This method is a fast hash.}
  - {rule: weak-password-hash, set: [PASSWORD_HASHERS], is: ["django.contrib.auth.hashers.MD5PasswordHasher"], test: first, say: New passwords get a fast hash.}

  # Randomness
  - rule: weak-random
    test: random
    call:
      - (random|random.Random).(random|randint|randrange|choice|choices|sample|getrandbits|randbytes|uniform|triangular|gauss|normalvariate)
      - numpy.random.(rand|randint|random|bytes)
      - uuid.uuid1

  # TLS and tokens
  - {rule: tls-verification-off, set: [verify], on: ["requests.*", "httpx.*", "boto3.*", "hvac.*", "?.(get|post|put|patch|delete|request)"], is: ["false"], say: &unverified Certificates are not checked.}
  - {rule: tls-verification-off, set: [ssl, verify_ssl], on: ["aiohttp.*"], is: ["false"], say: *unverified}
  - {rule: tls-verification-off, set: [verify_mode, cert_reqs, ssl_cert_reqs], is: [ssl.CERT_NONE, ssl.VerifyMode.CERT_NONE, CERT_NONE, none], say: *unverified}
  - {rule: tls-verification-off, set: [validate_cert, verify_certs], on: ["tornado.*", "elasticsearch.*", "opensearchpy.*"], is: ["false"], say: *unverified}
  - {rule: tls-verification-off, set: [tlsAllowInvalidCertificates, tlsInsecure], is: ["true"], say: *unverified}
  - {rule: tls-verification-off, set: [check_hostname], on: ["ssl.*"], is: ["false"], say: The certificate's host name is not checked.}
  - {rule: tls-verification-off, call: [ssl._create_unverified_context], value: [ssl._create_unverified_context], say: *unverified}
  - {rule: tls-verification-off, call: ["(paramiko|paramiko.client).(AutoAddPolicy|WarningPolicy)"], value: ["(paramiko|paramiko.client).(AutoAddPolicy|WarningPolicy)"], say: Any SSH host key is accepted.}
  - {rule: weak-tls-version, call: [ssl.SSLContext], arg: ["0", protocol], is: &protocols ["ssl.PROTOCOL_(SSLv2|SSLv3|TLSv1|TLSv1_1)"], say: &old This allows a protocol older than TLS 1.2.}
  - {rule: weak-tls-version, set: [ssl_version], is: *protocols, say: *old}
  - {rule: weak-tls-version, set: [minimum_version], is: ["ssl.TLSVersion.(SSLv3|TLSv1|TLSv1_1)"], say: *old}
  - {rule: jwt-verification-off, test: unverified, set: [verify_signature, verify], on: ["(jwt|jose.jwt).decode"], is: ["false"], say: &claims The token's claims are read without checking its signature.}
  - {rule: jwt-verification-off, test: unverified, call: [jose.jwt.get_unverified_claims], say: *claims}
  - {rule: jwt-verification-off, call: ["(jwt|jose.jwt).decode"], arg: ["2", algorithms], is: [none], say: Unsigned tokens are accepted.}
  - {rule: jwt-verification-off, call: ["(jwt|jose.jwt).encode"], arg: ["2", algorithm], is: [none], say: Tokens are issued unsigned.}
  - {rule: token-never-expires, set: [verify_exp, JWT_ACCESS_TOKEN_EXPIRES], is: ["false"], say: Tokens are accepted for ever.}

  # The web
  - rule: csrf-off
    value: [django.views.decorators.csrf.csrf_exempt, "flask_wtf.*.exempt"]
    call: [django.views.decorators.csrf.csrf_exempt, "flask_wtf.*.exempt"]
    say: This view takes requests without a CSRF token.
  - {rule: csrf-off, set: [WTF_CSRF_ENABLED, CSRF_ENABLED, JWT_COOKIE_CSRF_PROTECT, xsrf_cookies], is: ["false"], say: Requests are taken without a CSRF token.}
  - {rule: csrf-off, test: lacks, set: [MIDDLEWARE, MIDDLEWARE_CLASSES], on: [<settings>], default: django.contrib.sessions.middleware.SessionMiddleware, is: [csrf], say: "Sessions are on, but no CSRF middleware is listed."}
  - {rule: insecure-cookie, set: [https_only], on: ["*.SessionMiddleware"], is: ["false"], say: The session's cookie is also sent over plain HTTP.}
  - {rule: insecure-cookie, set: [secure], on: &cookies ["*.(set_cookie|set_signed_cookie|set_secure_cookie)"], is: ["false"], say: &plain The cookie is also sent over plain HTTP.}
  - {rule: insecure-cookie, set: [SESSION_COOKIE_SECURE, CSRF_COOKIE_SECURE, REMEMBER_COOKIE_SECURE, JWT_COOKIE_SECURE], is: ["false"], say: *plain}
  - {rule: script-readable-cookie, set: [httponly], is: ["false"], say: &readable Scripts can read the cookie.}
  - {rule: script-readable-cookie, set: [SESSION_COOKIE_HTTPONLY, REMEMBER_COOKIE_HTTPONLY], is: ["false"], say: *readable}
  - {rule: insecure-cookie, test: cookie, call: *cookies, arg: ["0", key, name]}
  - {rule: permissive-cors, test: origin, set: [allow_origins, allow_origin_regex], is: ["*", ".*"]}
  - {rule: permissive-cors, test: origin, set: [CORS_ALLOW_ALL_ORIGINS, CORS_ORIGIN_ALLOW_ALL], is: ["true"]}
  - {rule: permissive-cors, test: origin, set: [resources.origins, origins], on: ["flask_cors.*"], is: ["*"]}
  - {rule: permissive-cors, test: origin, call: ["flask_cors.(CORS|cross_origin)"], arg: [origins, resources], default: "*", is: ["*"]}
  - {rule: autoescape-off, set: [autoescape], is: ["false", <null>], say: &raw Values go into these templates unescaped.}
  - {rule: autoescape-off, test: unset, call: [jinja2.Environment], arg: [autoescape], say: *raw}
  - {rule: exposed-internals, set: [graphiql], is: ["true"], say: GraphQL's console and schema are open to anyone.}
  - {rule: exposed-internals, set: [show_index], on: ["aiohttp.*", "?.add_static"], is: ["true"], say: Folders are listed to anyone.}
  - {rule: any-host, set: [ALLOWED_HOSTS], is: ["*"], say: Requests for any host name are served.}
  - {rule: debug-mode, set: [debug], on: ["(flask.Flask|quart.Quart)*", fastapi.FastAPI, "starlette.*.Starlette", "(tornado|aiohttp).web.Application*", "(sanic|bottle|flask_socketio|connexion).*", "?.run"], is: ["true"], say: &debug Debug mode is always on.}
  - {rule: debug-mode, set: [DEBUG], on: [<settings>, "(flask|quart).*.config*", "?.config"], is: ["true"], say: *debug}
  - {rule: debug-mode, set: [evalex, use_debugger], on: ["werkzeug.*", "flask.*"], is: ["true"], say: *debug}
  - {rule: stack-trace-in-response, test: sent, call: ["traceback.(format_exc|format_exception|format_tb|format_stack)"], say: This stack trace is sent to the client.}
  - {rule: secret-in-response, test: sent, value: [os.environ, django.conf.settings.SECRET_KEY, "flask.*.secret_key", "flask.(Flask|current_app).config"], say: The server's environment or key is sent to the client.}
