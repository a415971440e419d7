types:
  - name: express.Request http.IncomingMessage fastify.FastifyRequest next.NextApiRequest next/server.NextRequest
      web.Context.(request|req) @sveltejs/kit.RequestEvent web.Request.(raw|req|request) @nestjs/common.*.switchToHttp.getRequest
    is: web.Request
  - name: express.Response http.ServerResponse fastify.FastifyReply next.NextApiResponse web.Context.(response|res)
      web.Response.(status|code|raw|type|contentType|header|headers|set|cookie)
    is: web.Response
  - name: koa.(Context|ParameterizedContext)
    is: web.Context
  - name: web.(Request|Context).session
    is: web.Session
  - name: document.location
    is: location
  - name: hono.Context
    is: web.Context
  - name: hono.Hono.(get|post|put|patch|delete|all|use|route|basePath|onError|notFound|openapi) hono/tiny.Hono hono/quick.Hono @hono/zod-openapi.OpenAPIHono
    is: hono.Hono
sources:
  - name: web.Request.(body|query) web.Context.query
    holds: fields
  - name: web.Request.(payload|json|formData|parseBody|valid|queries|text|files|on|parts) formidable*.parse formidable.parse
  - name: web.Request.(params|param|cookies|nextUrl) web.Context.params
      web.Context.cookies.get web.Request.file.(originalname|name|buffer|toBuffer|mimetype) next/headers.(headers|cookies)
    safe: nosql
  - name: (h3.|)(getQuery|readBody|readFormData|readMultipartFormData|getRouterParam|getRouterParams)
  - name: web.(Request|Context).(headers|header|get)
    safe: nosql log redirect
  - name: web.(Request|Context).querystring
    safe: nosql log
  - name: web.(Request|Context).(url|originalUrl|path)
    safe: nosql redirect log
  - name: location.(hash|search) document.(referrer|URL|documentURI) next/navigation.(useSearchParams|useParams) next/router.useRouter.query
      (react-router|react-router-dom).(useSearchParams|useParams|useLocation) (vue-router.useRoute|$route).(query|params)
      @angular/router.ActivatedRoute.(queryParams|params) @angular/router.ActivatedRoute.snapshot.(queryParams|params)
    safe: nosql ssrf log mass-assignment path
  - name: location.href
    safe: nosql ssrf log mass-assignment path redirect
  - name: fetch.(json|text) axios.(get|post).data XMLHttpRequest.responseText jsonwebtoken.verify jquery.(get|getJSON|post)
    origin: stored
    safe: template
  - name: web.Session
    origin: stored
  - annotation: (@nestjs/common|routing-controllers).(Body|Query|UploadedFile) (@nestjs/graphql|type-graphql).(Args|Arg)
  - annotation: (@nestjs/common|routing-controllers).(Param|Headers|QueryParam)
    safe: nosql
handlers:
  - signature: req|request|_req res|response|reply|resp|h|_res
    parameters: web.Request web.Response
  - signature: err|error req|request res|response
    parameters: skip web.Request web.Response
  - signature: ctx
    parameters: web.Context
    when: file=koa|ctx.body|ctx.request
  - method: GET POST PUT PATCH DELETE
    parameters: web.Request input
  - method: load actions
    parameters: web.Request
    when: file=/$types|@sveltejs/kit
  - method: load actions fallback
    parameters: web.Request
    when: filename=+page.*|+layout.*|+server.*
  - method: getServerSideProps
    parameters: web.Context
  - signature: parent|root|obj|_|_parent|_root args|input|
    parameters: skip input skip
    when: file=Query|Mutation|graphql|GraphQL
  - call: .on
    parameters: input
    when: receiver=socket|ws file=socket.io|WebSocket
    unless: 0=connect*|disconnect*|error|close file=socket.io-client|document.|window.
  - call: formidable*.parse formidable.parse
    parameters: skip input web.Request.files
  - call: passport-local passport-local.Strategy
    parameters: input input skip
  - call: addEventListener
    parameters: input
    when: 0=message
    unless: file=.origin
  - signature: event
    method: handler
    parameters: input skip
    when: file=event.body|queryStringParameters|pathParameters
  - signature: req
    parameters: web.Request
    unless: file=http.request(|https.request(|XMLHttpRequest|ClientRequest
  - call: (express|fastify|restify).(get|post|put|patch|delete|all|use) (express|fastify|restify).*.(get|post|put|patch|delete|all|use)
      (http|https|http2).createServer
    parameters: web.Request web.Response
  - call: hono.Hono.(get|post|put|patch|delete|all|use|on|openapi)
    parameters: web.Context
  - call: (koa|koa-router|@koa/router).(get|post|put|patch|delete|all|use)
    parameters: web.Context
  - call: .(get|post|put|patch|delete|all)
    parameters: web.Request web.Response
    when: 0=/* file=express|fastify|router.|app.
    unless: file=axios|supertest|jQuery|$.get|$.post|$http
  - decorator: (@nestjs/common).(Get|Post|Put|Patch|Delete|All)
    when: annotated=Redirect
    returns: redirect
  - decorator: (@nestjs/common).(Get|Post|Put|Patch|Delete|All)
    unless: annotated=Render|json|text/plain|xml
    returns: xss
  - call: .(tool|registerTool|setRequestHandler)
    parameters: input skip
    when: file=@modelcontextprotocol
  - call: .(query|mutation)
    parameters: input skip
    keys: input
    when: file=rocedure receiver=input|output|use|meta
  - method: loader action clientLoader clientAction
    parameters: web.Context
    when: file=@remix-run|react-router|/+types/
  - method: Page *Page generateMetadata
    parameters: input skip
    keys: params searchParams
    when: file=searchParams
  - signature: form|formData
    parameters: input skip
    when: file=FormData file=server"|server'
  - method: onmessage
    parameters: stored
  - method: success
    parameters: stored
    when: file=.ajax(
  - call: .on
    parameters: stored
    when: receiver=socket file=socket.io-client|io(|io.connect(
  - signature: request|ctx|context|c|event
    reads: req request query params
    parameters: web.Request
    unless: file=getStaticProps|addEventListener
  - signature: request|ctx
    reads: body payload
    parameters: web.Request
marks:
  - mark: not-html
    call: web.Response.(setHeader|set|header)
    when: 0=content-type
    unless: 1=*html*|*svg*
  - mark: not-html
    call: web.Response.(type|contentType)
    unless: 0=*html*|*svg*
  - mark: not-html
    call: web.Response.writeHead
    when: 1.Content-Type=*
    unless: 1.Content-Type=*html*|*svg*
  - mark: html
    clears: not-html
    call: web.Response.(setHeader|set|header)
    when: 0=content-type 1=*html*|*svg*
  - mark: html
    clears: not-html
    call: web.Response.(type|contentType)
    when: 0=*html*|*svg*
  - mark: html
    clears: not-html
    call: web.Response.(headers|set)
    when: 0.Content-Type=*html*|*svg*
  - mark: html
    clears: not-html
    call: web.Response.(headers|set)
    when: 0.content-type=*html*|*svg*
sinks:
  - class: xss
    call: web.Response.(write|end)
    form: text
    unless: mark=not-html
  - class: xss
    call: web.Response.send web.Response.*.send
    form: text
    unless: mark=not-html file='fastify|"fastify
  # Fastify sends a text as text/plain, unless it is told otherwise.
  - class: xss
    call: web.Response.send web.Response.*.send
    form: text
    when: file='fastify|"fastify mark=html
  - class: xss
    call: web.Response.send web.Response.*.send
    form: text
    when: file='fastify|"fastify file='express'|"express"
    unless: mark=not-html
  - class: xss
    set: web.Context.body
    form: text
    when: looks=html
  - class: xss
    call: web.(Response|Context).(render|view)
    args: 0 1
    form: view
  - class: xss
    set: .(innerHTML|outerHTML|srcdoc)
    form: markup
  - class: xss
    call: document.(write|writeln) jquery.(html|append|prepend|after|before|replaceWith) jquery.*.(html|append|prepend)
      .createContextualFragment
  - class: xss
    call: .insertAdjacentHTML
    args: 1
  - class: xss
    key: __html
    call: _html .(bypassSecurityTrustHtml|bypassSecurityTrustScript)
    form: raw
  - class: xss
    call: web.Context.html
    form: text
  - class: xss
    call: Response next/server.NextResponse
    form: text
    when: 1.headers.Content-Type=*html*
  - class: path
    call: web.Response.render
    form: text
  - class: xss
    key: a@href iframe@src
    form: link
  - class: redirect
    call: web.(Response|Context).(redirect|location) (Response|next/server.NextResponse|@remix-run/node|react-router).redirect next/navigation.redirect location.(assign|replace)
    args: 0+
    form: text
  - class: redirect
    call: web.Response.(setHeader|set|header)
    args: 1
    form: text
    when: 0=location
  - class: redirect
    call: web.Response.writeHead
    args: 1.Location 1.location
    form: text
  - class: redirect
    set: location location.href window.location document.location
  - class: path
    call: web.Response.(sendFile|sendfile|download)
    unless: 1+.root=*
  - class: header
    call: web.Response.(setHeader|set|header)
    form: text
  - class: trust-boundary
    set: web.Session.[]
sanitizers:
  - class: path
    call: web.Request.files.(path|filename|filepath|tempFilePath) web.Request.files.*.(path|filename|filepath|tempFilePath)
      formidable*.parse.*.filepath formidable.parse.*.filepath
