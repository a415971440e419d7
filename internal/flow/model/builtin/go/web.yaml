types:
  - name: github.com/gin-gonic/gin.Context
    is: gin.Context
  - name: github.com/labstack/echo.Context
    is: echo.Context
  - name: github.com/gofiber/fiber.Ctx
    is: fiber.Ctx
  - name: github.com/(astaxie/beego|beego/beego/server/web|beego/beego).Controller
    is: beego.Controller
  - name: beego.Controller.Ctx github.com/*beego*/context.Context
    is: beego.Context
  - name: (gin|echo|beego).Context.Request
    is: net/http.Request
  - name: gin.Context.Writer echo.Context.Response beego.Context.ResponseWriter
    is: net/http.ResponseWriter
sources:
  - name: net/http.Request.(URL|Body|Form|PostForm|MultipartForm|FormValue|PostFormValue|PathValue|FormFile|MultipartReader|BasicAuth)
      gin.Context.(Query|DefaultQuery|GetQuery|QueryArray|QueryMap|Param|Params|PostForm|DefaultPostForm|GetPostForm|PostFormArray|Cookie|GetRawData|FormFile)
      echo.Context.(QueryParam|QueryParams|QueryString|Param|FormValue|FormParams|FormFile|Cookie)
      fiber.Ctx.(Query|Queries|Params|FormValue|FormFile|Body|Get|Cookies|OriginalURL)
      beego.Controller.(GetString|GetStrings|Input|GetFile) beego.Context.GetCookie beego.Context.Input.(Param|Query|Header|Cookie|RequestBody)
      github.com/gorilla/mux.Vars github.com/go-chi/chi.URLParam github.com/julienschmidt/httprouter.Params.ByName
      web.Context.(Query|QueryParam|Param|Params|PathParam|URLParam|FormValue|PostFormValue|PostForm|PathValue)
      github.com/gorilla/websocket.*.ReadMessage
  - name: net/http.Request.(Header|Cookie|Cookies|Referer|UserAgent|RequestURI) gin.Context.GetHeader
    safe: log
  - name: gin.Context.(Bind|BindJSON|BindQuery|BindUri|BindXML|ShouldBind|ShouldBindJSON|ShouldBindQuery|ShouldBindUri|ShouldBindXML|ShouldBindWith|ShouldBindBodyWith)
      echo.Context.Bind fiber.Ctx.(BodyParser|QueryParser|ParamsParser) fiber.Ctx.Bind.(All|Body|JSON|XML|Form|Query|URI|Header|Cookie)
      beego.Controller.(ParseForm|BindJSON) github.com/gorilla/websocket.*.ReadJSON
    into: 0
handlers:
  - signature: ctx|_ req|request|in|input
    parameters: skip input skip
    when: file=Unimplemented|grpc/codes|grpc/status|connect.Request|danielgtaylor/huma|twitchtv/twirp|RequestObject
  - signature: ctx|_
    parameters: skip input
    except: obj
    when: filename=*.resolvers.go
  - signature: w|_ r|req params
    parameters: skip skip input
  - signature: c|ctx|r|req|request
    reads: Query QueryParam Param Params PathParam URLParam FormValue PostFormValue PostForm PathValue
    parameters: web.Context
  - signature: c|ctx|w|_ c|ctx|r|req|request
    reads: Query QueryParam Param Params PathParam URLParam FormValue PostFormValue PostForm PathValue
    parameters: skip web.Context
marks:
  - mark: html
    call: net/http.ResponseWriter.Header.(Set|Add) gin.Context.Header
    when: 0=content-type 1=*html*
  - mark: not-html
    call: net/http.ResponseWriter.Header.(Set|Add) gin.Context.Header
    when: 0=content-type
    unless: 1=*html*|*svg*
sinks:
  - class: xss
    call: net/http.ResponseWriter.(Write|WriteString) beego.Context.WriteString beego.Context.Output.Body
    unless: mark=not-html
  - class: xss
    call: fmt.(Fprintf|Fprint|Fprintln) io.(WriteString|Copy)
    args: 1+
    when: 0=net/http.ResponseWriter
    unless: mark=not-html
  - class: xss
    call: text/template.*.(Execute|ExecuteTemplate)
    args: 1+
    when: 0=net/http.ResponseWriter
    unless: mark=not-html
  - class: xss
    call: github.com/a-h/templ.Raw
    form: markup
  - class: xss
    call: html/template.*.Execute
    args: self 1
    form: view
  - class: xss
    call: html/template.*.ExecuteTemplate gin.Context.HTML echo.Context.Render
    args: 1 2
    form: view
  - class: xss
    call: fiber.Ctx.Render
    args: 0 1
    form: view
  - class: xss
    call: echo.Context.(HTML|HTMLBlob)
    args: 1
  - class: xss
    call: gin.Context.Data echo.Context.(Blob|Stream)
    args: 2
    when: 1=*html*|*svg*
  - class: xss
    call: gin.Context.String
    args: 1+
    when: mark=html
  - class: xss
    call: fiber.Ctx.(SendString|Send)
    when: looks=html
  - class: redirect
    call: net/http.Redirect
    args: 2
  - class: redirect
    call: (gin|echo|beego).Context.Redirect
    args: 1
  - class: redirect
    call: fiber.Ctx.Redirect fiber.Ctx.Redirect.To beego.Controller.Redirect
  - class: redirect
    call: net/http.ResponseWriter.Header.(Set|Add) gin.Context.Header
    args: 1
    when: 0=location
  - class: path
    call: net/http.ServeFile
    args: 2
  - class: path
    call: (gin|echo).Context.(File|FileAttachment|Attachment|Inline) fiber.Ctx.(SendFile|Download) beego.Context.Output.Download
  - class: path
    call: gin.Context.SaveUploadedFile fiber.Ctx.SaveFile beego.Controller.SaveToFile
    args: 1
propagators:
  - call: html/template.(Must|ParseFiles) html/template.*.(ParseFiles|Parse)
    from: 0
