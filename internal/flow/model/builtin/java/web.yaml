types:
  - name: javax.servlet.ServletRequest javax.servlet.http.(HttpServletRequest|HttpServletRequestWrapper) org.springframework.web.context.request.WebRequest
      org.springframework.web.multipart.MultipartHttpServletRequest org.springframework.web.context.request.*.getRequest
    is: web.Request
  - name: javax.servlet.ServletResponse javax.servlet.http.HttpServletResponse
    is: web.Response
  - name: javax.servlet.http.HttpSession web.Request.getSession
    is: web.Session
  - name: org.springframework.ui.(Model|ModelMap)
    is: web.Model
  - name: org.springframework.web.servlet.ModelAndView
    is: web.Model
  - name: io.vertx.ext.web.RoutingContext.request
    is: io.vertx.core.http.HttpServerRequest
sources:
  - name: web.Request.(getParameter|getParameterValues|getParameterMap|getParameterNames)
      web.Request.(getInputStream|getReader|getPart|getParts|getPathInfo|getFile)
      org.springframework.web.multipart.MultipartFile.(getOriginalFilename|getInputStream|getBytes) javax.ws.rs.core.UriInfo.(getQueryParameters|getPathParameters)
  - name: org.springframework.web.(reactive.function.server|servlet.function).ServerRequest.(pathVariable|pathVariables|queryParam|queryParams|param|params|body|bodyToMono|formData)
      io.javalin.http.Context.(queryParam|queryParams|pathParam|formParam|body|bodyAsClass|header|cookie)
      io.vertx.ext.web.RoutingContext.(pathParam|queryParam|queryParams|body|getBodyAsString|getBodyAsJson)
      io.vertx.core.http.HttpServerRequest.(getParam|params|getFormAttribute|getHeader)
      io.micronaut.http.HttpRequest.(getParameters|getBody) io.micronaut.http.multipart.(CompletedFileUpload|StreamingFileUpload).getFilename
      graphql.schema.DataFetchingEnvironment.(getArgument|getArguments|getArgumentOrDefault)
      web.Context.(getParameter|getParam|getQueryParam|queryParam|queryParams|pathParam|formParam|param|params|query)
  - name: web.Request.(getHeader|getHeaders|getHeaderNames|getCookies|getQueryString) io.micronaut.http.HttpRequest.(getHeaders|getCookies)
    safe: log header
  - name: web.Request.(getRequestURI|getRequestURL|getServletPath)
    safe: redirect ssrf log header
  - annotation: org.springframework.web.bind.annotation.(RequestParam|PathVariable|RequestBody|RequestHeader|CookieValue|ModelAttribute|RequestPart|MatrixVariable)
      javax.ws.rs.(QueryParam|PathParam|FormParam|HeaderParam|CookieParam|MatrixParam|BeanParam)
      org.jboss.resteasy.reactive.(RestQuery|RestPath|RestForm|RestHeader|RestCookie|RestMatrix)
      org.springframework.graphql.data.method.annotation.Argument io.micronaut.http.annotation.(QueryValue|PathVariable|Body|Header|CookieValue|Part|RequestBean)
      com.netflix.graphql.dgs.InputArgument
  - name: web.Session.getAttribute
    origin: stored
handlers:
  - decorator: org.springframework.web.bind.annotation.(RequestMapping|GetMapping|PostMapping|PutMapping|PatchMapping|DeleteMapping)
    parameters: input
    except: Model ModelMap Principal Authentication AuthenticationPrincipal HttpSession *Response BindingResult Errors Locale RedirectAttributes
      Pageable SessionAttribute RequestAttribute Value
    when: annotated=RestController|ResponseBody
    unless: annotated=JSON|json|PLAIN|text/plain
    returns: xss
  - decorator: org.springframework.web.bind.annotation.(RequestMapping|GetMapping|PostMapping|PutMapping|PatchMapping|DeleteMapping)
    parameters: input
    except: Model ModelMap Principal Authentication AuthenticationPrincipal HttpSession *Response BindingResult Errors Locale RedirectAttributes
      Pageable SessionAttribute RequestAttribute Value
    unless: annotated=RestController|ResponseBody
    returns: redirect path
  - decorator: org.springframework.web.bind.annotation.(RequestMapping|GetMapping|PostMapping|PutMapping|PatchMapping|DeleteMapping)
    parameters: input
    except: Model ModelMap Principal Authentication AuthenticationPrincipal HttpSession *Response BindingResult Errors Locale RedirectAttributes
      Pageable SessionAttribute RequestAttribute Value
  - decorator: javax.ws.rs.(GET|POST|PUT|PATCH|DELETE)
    parameters: input
    except: Context Suspended Auth File
    when: annotated=TEXT_HTML|text/html
    returns: xss
  - decorator: javax.ws.rs.(GET|POST|PUT|PATCH|DELETE)
    parameters: input
    except: Context Suspended Auth File
  - decorator: io.micronaut.http.annotation.(Get|Head|Post|Put|Patch|Delete)
    parameters: input
    except: Authentication Principal Session Pageable Locale
    when: annotated=TEXT_HTML|text/html
    returns: xss
  - decorator: io.micronaut.http.annotation.(Get|Head|Post|Put|Patch|Delete)
    parameters: input
    except: Authentication Principal Session Pageable Locale
  - decorator: org.eclipse.microprofile.graphql.(Query|Mutation) org.springframework.messaging.handler.annotation.MessageMapping
    parameters: input
    except: Principal Authentication *Accessor Context
  - signature: request|req responseObserver
    parameters: input skip
  - base: com.opensymphony.xwork2.(ActionSupport|Action) org.apache.struts2.ActionSupport
    fields: input
  - base: org.springframework.security.*.(UserDetailsService|ReactiveUserDetailsService)
    method: loadUserByUsername findByUsername
    parameters: input
  - base: org.springframework.security.*.(AuthenticationProvider|AuthenticationManager)
    method: authenticate
    parameters: input
  - decorator: javax.websocket.OnMessage
    parameters: input
    except: Session
  - signature: req|request|ctx|context
    reads: getParameter getParam getQueryParam queryParam queryParams pathParam formParam param params query
    parameters: web.Context
    when: file=http|Http|web|Route|route|spark|jooby
marks:
  - mark: not-html
    call: web.Response.setContentType
    unless: 0=*html*|*svg*
sinks:
  - class: xss
    call: web.Response.(getWriter|getOutputStream).(print|println|write|printf|format|append)
    args: 0+
    unless: mark=not-html
  - class: xss
    call: javax.servlet.jsp.JspWriter.(print|println|write)
    form: markup
  - class: xss
    call: org.springframework.http.ResponseEntity.ok org.springframework.http.ResponseEntity.*.body javax.ws.rs.core.Response.ok javax.ws.rs.core.Response.*.entity
      io.micronaut.http.HttpResponse.ok io.micronaut.http.HttpResponse.*.body io.vertx.*(response|Response)*.(end|write)
    form: text
    when: looks=html
    unless: annotated=JSON|json|PLAIN|text/plain
  - class: xss
    call: javax.ws.rs.core.Response.ok javax.ws.rs.core.Response.*.entity io.micronaut.http.HttpResponse.ok io.micronaut.http.HttpResponse.*.body
    form: text
    when: annotated=TEXT_HTML|text/html
  - class: xss
    call: io.javalin.http.Context.html io.javalin.http.Context.*.html
  - class: xss
    call: web.Request.getRequestDispatcher
    args: 0 self
    form: view
  - class: redirect
    call: web.Response.sendRedirect org.springframework.web.servlet.view.RedirectView javax.ws.rs.core.Response.(seeOther|temporaryRedirect)
      org.springframework.http.ResponseEntity.*.location org.springframework.http.HttpHeaders.setLocation
      io.micronaut.http.HttpResponse.(redirect|seeOther|temporaryRedirect|permanentRedirect) io.javalin.http.Context.redirect io.vertx.ext.web.RoutingContext.redirect
  - class: redirect
    call: web.Response.(setHeader|addHeader)
    args: 1
    when: 0=location
  - class: redirect
    call: web.Model
    when: 0=redirect:*
  - class: header
    call: web.Response.(setHeader|addHeader)
    args: 0 1
    unless: 0=location
  - class: path
    call: web.Request.getRequestDispatcher io.vertx.*.sendFile io.micronaut.http.server.types.files.SystemFile
  - class: trust-boundary
    call: web.Session.(setAttribute|putValue)
    args: 0 1
propagators:
  - call: web.Model
    op: edit
  - call: web.Request.setAttribute
    op: put
