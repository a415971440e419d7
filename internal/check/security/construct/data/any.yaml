entries:
  - {rule: permissive-cors, test: origin, set: [Access-Control-Allow-Origin, access-control-allow-origin], is: ["*", "null"]}
  - rule: tls-verification-off
    set: [NODE_TLS_REJECT_UNAUTHORIZED, PYTHONHTTPSVERIFY]
    is: ["0"]
    say: This switches off certificate checks for the whole process.
  - rule: unrestricted-upload
    test: uploaded
    set: [ALLOWED_EXTENSIONS, allowedExtensions]
    is: [html, .html, htm, .htm, php, .php, jsp, .jsp, exe, .exe]
    say: Pages or programs may be uploaded.
