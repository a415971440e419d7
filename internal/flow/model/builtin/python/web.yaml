types:
  - name: (flask|quart|bottle).request flask.globals.request (flask|werkzeug|werkzeug.wrappers|flask.wrappers).Request connexion.request
    is: flask.request
  - name: django.http.HttpRequest django.http.request.HttpRequest django.core.handlers.wsgi.WSGIRequest rest_framework.request.Request
      (fastapi|fastapi.requests|starlette.requests|aiohttp.web|sanic|falcon|falcon.asgi|pyramid.request).Request (fastapi|starlette.websockets).WebSocket
      (django|rest_framework|aiohttp).*.request tornado.web.RequestHandler.request cherrypy.request
    is: web.Request
  - name: (flask|quart).session web.Request.session
    is: web.Session
  - name: requests.(Session|session) httpx.(Client|AsyncClient) aiohttp.ClientSession urllib3.PoolManager
      tornado.httpclient.(AsyncHTTPClient|HTTPClient)
    is: web.Client
  - name: http.server.(SimpleHTTPRequestHandler|CGIHTTPRequestHandler) BaseHTTPServer.BaseHTTPRequestHandler
    is: http.server.BaseHTTPRequestHandler
  - name: tornado.websocket.WebSocketHandler
    is: tornado.web.RequestHandler
  - name: (flask|quart).g
    is: web.Globals
  - name: flask.Markup jinja2.Markup
    is: markupsafe.Markup
sources:
  - name: flask.request.(args|form|values) web.Request.(GET|POST)
    holds: fields
    safe: nosql
  - name: (django.views|rest_framework).*(View|ViewSet).kwargs
    holds: captures
    safe: nosql mass-assignment
  - name: flask.request.(json|get_json)
    holds: fields
  - name: flask.request.(cookies|files|view_args|query|forms|params|GET|POST|get_cookie)
      web.Request.(REQUEST|matchdict|get_param|get_param_as_list|get_cookie_values)
      web.Request.(multipart|COOKIES|FILES|cookies|query_params|path_params|match_info|query|query_string|rel_url|form|post|args|params|arguments|files)
      tornado.web.RequestHandler.(get_argument|get_arguments|get_query_argument|get_query_arguments|get_body_argument|get_body_arguments|get_cookie|path_args|path_kwargs)
      http.server.BaseHTTPRequestHandler.(path|headers|rfile|requestline) cgi.FieldStorage
      fastapi.security.OAuth2PasswordRequestForm.(username|password) aiohttp.web.WebSocketResponse asgi.receive
    safe: nosql
  - name: wtforms*.(StringField|TextAreaField|TextField|PasswordField|HiddenField|SearchField|URLField|FileField).data
      django.forms.*.cleaned_data rest_framework.serializers.*.validated_data
    safe: nosql mass-assignment trust-boundary
  - name: (flask.request|web.Request).(headers|get_header|user_agent|query_string)
      flask.request.(authorization|auth|access_route)
    safe: nosql log header
  - name: flask.request.environ.get
    safe: nosql log header
    unless: 0=*.*|REMOTE_*|SERVER_*|SCRIPT_*|REQUEST_METHOD|SSL_*|HTTP_HOST
  - name: flask.request.referrer web.Request.META
    safe: nosql log header redirect
  - name: flask.request.(data|get_data|stream|body)
      (flask_restful|flask_restx|flask_restplus).*.(parse_args|payload)
      web.Request.(body|data|json|json_body|text|read|media|get_media|stream|receive_text|receive_json|receive_bytes|iter_text|iter_json)
  - name: flask.request.(url|full_path|base_url) web.Request.(path|path_info|get_full_path|uri|url)
    safe: nosql redirect ssrf log
  - name: flask.request.path
    safe: nosql redirect ssrf
    unless: mark=fixed-path
  - name: streamlit.(text_input|text_area|chat_input|file_uploader) streamlit.sidebar.(text_input|text_area|file_uploader)
    safe: nosql log
  - name: (jwt|jose.jwt).decode
    origin: stored
    unless: verify=false options.verify_signature=false
  - name: web.Session
    origin: stored
handlers:
  - decorator: .(get|post|put|patch|delete|api_route|websocket)
    parameters: input
    except: Depends Security Session AsyncSession Response BackgroundTasks *Dep CurrentUser
    when: file=fastapi|ninja annotated=HTMLResponse
    returns: xss
  - decorator: .(get|post|put|patch|delete|api_route|websocket)
    parameters: input
    except: Depends Security Session AsyncSession Response BackgroundTasks *Dep CurrentUser
    when: file=fastapi|ninja
  - decorator: fastapi.*.(get|post|put|patch|delete|api_route|websocket)
    parameters: input
    except: Depends Security Session AsyncSession Response BackgroundTasks *Dep CurrentUser
  - decorator: litestar.(get|post|put|patch|delete|route)
    parameters: input
    except: state request socket scope Dependency Session AsyncSession *Service *_service *_repo *_session current_user
  - decorator: .(route|view|get|post|put|patch|delete)
    parameters: web.Request routed
    when: file=aiohttp|sanic|starlette
  - decorator: .(route|get|post|put|patch|delete) bottle.(route|get|post|put|delete) .(errorhandler|app_errorhandler)
    parameters: routed
    returns: xss
  - call: .add_url_rule bottle.route bottle.Bottle.route
    parameters: routed
    returns: xss
  - call: django.urls.(path|re_path) django.conf.urls.url
    parameters: web.Request routed
  - decorator: cherrypy.expose
    parameters: input
    returns: xss
    unless: file=json_out|text/plain|application/json
  - decorator: strawberry.(field|mutation) cherrypy.expose
    parameters: input
    except: info root Info
  - decorator: .(on|event|tool|resource|call_tool|read_resource)
    parameters: input
    except: sid ctx context Context
    when: file=socketio|FastMCP|mcp.server
  - decorator: (langchain|langchain_core|crewai).tools.tool (langchain.agents|smolagents|strands).tool agents.function_tool chainlit.on_message
    parameters: input
    except: ctx context config runtime state
  - decorator: .field
    parameters: skip skip input
    when: file=ariadne
  - call: gradio.(Interface|ChatInterface) gradio.*.(click|submit|change)
    parameters: input
  - decorator: .(template_filter|app_template_filter) django.template.Library.filter
    parameters: stored
  - method: resolve_* mutate mutate_and_get_payload
    parameters: input
    except: info root parent obj _ cls
    when: file=graphene|ariadne|graphql
  - base: flask.views.MethodView flask.views.View
    method: get post put patch delete dispatch_request
    parameters: input
    except: id *_id current_user user
    returns: xss
    unless: file=flask_smorest|flask_rest|apiflask
  - base: flask_restful.Resource flask_restx.Resource flask.views.MethodView tornado.*Handler
    method: get post put patch delete on_message
    after: set_default_headers initialize prepare
    parameters: input
    except: id *_id current_user user
  - signature: request cleaned_data
    parameters: web.Request input
  - signature: request
    method: get post put patch delete
    parameters: web.Request input
    except: pk id *_id format
  - signature: request
    parameters: web.Request
  - signature: req resp|res
    parameters: web.Request web.Response input
    except: id *_id
  - signature: environ|env start_response
    parameters: input skip
    keys: QUERY_STRING PATH_INFO REQUEST_URI RAW_URI wsgi.input HTTP_COOKIE HTTP_USER_AGENT HTTP_REFERER HTTP_AUTHORIZATION HTTP_X_FORWARDED_FOR
    returns: xss
  - signature: scope receive send
    parameters: input asgi.receive skip
    keys: query_string path raw_path headers
  - signature: websocket|ws
    parameters: input skip
    when: file=websockets.serve|websockets.asyncio.server
  - base: channels.*Consumer
    method: receive receive_json
    parameters: input
  - method: form_valid
    parameters: class-in:form_class
  - method: perform_create perform_update
    parameters: class-in:serializer_class
  - base: rest_framework.serializers.*
    method: validate validate_* to_internal_value
    parameters: input
  - base: django_filters.*FilterSet
    signature: queryset|qs * value
    parameters: skip skip input
  - method: lambda_handler
    parameters: input skip
  - signature: req
    reads: args query query_params params path_params form json GET POST
    parameters: web.Request
  - signature: ctx|context
    reads: query query_params path_params form GET POST
    parameters: web.Request
marks:
  - mark: json
    call: json.dumps
    when: file=application/json
  - mark: fixed-path
    call: .route
    unless: 0=*<*
  - mark: not-html
    call: .(set_header|send_header)
    when: 0=content-type 1=*json*|text/plain*|text/csv*|text/event-stream*|*octet-stream*
  - mark: html
    clears: not-html
    call: .(set_header|send_header)
    when: 0=content-type 1=*html*|*svg*
sinks:
  - class: xss
    call: (flask|quart).(make_response|Response) werkzeug.wrappers.Response django.http.(HttpResponse|HttpResponseBadRequest|HttpResponseNotFound|HttpResponseForbidden|HttpResponseServerError)
      (fastapi|starlette).responses.HTMLResponse sanic.response.html bottle.HTTPResponse pyramid.response.Response
    args: 0 content response body
    form: text
    unless: mimetype=*json*|text/plain*|*octet*|text/csv content_type=*json*|text/plain*|*octet*|text/csv mark=json
      2.Content-Type=*json*|text/plain* headers.Content-Type=*json*|text/plain* later=text/plain|text/csv|application/json|octet-stream|attachment
  - class: xss
    call: django.http.HttpResponse.write flask.(make_response|Response).set_data
    form: text
    when: looks=html
  - class: xss
    set: flask.(make_response|Response).data django.http.HttpResponse.content
    form: text
    when: looks=html
  - class: template
    call: bottle.(template|SimpleTemplate|jinja2_template|mako_template)
    form: text
  - class: xss
    call: aiohttp.web.Response
    args: text body
    when: content_type=*html*
  - class: xss
    call: (fastapi|fastapi.responses|starlette.responses).Response
    args: 0 content
    when: media_type=*html*
  - class: xss
    call: (markupsafe|flask|jinja2).Markup django.utils.safestring.(mark_safe|SafeString) django.utils.html.(format_html|mark_safe)
    form: markup
    unless: then=unescape|striptags
  - class: xss
    set: web.Response.(text|body)
    form: text
    when: looks=html
  - class: xss
    call: streamlit.(markdown|write)
    when: unsafe_allow_html=true
  - class: xss
    call: tornado.web.RequestHandler.(write|finish) http.server.BaseHTTPRequestHandler.wfile.write
    form: text
    unless: mark=not-html
  - class: xss
    call: (flask|quart).(render_template|render_template_string) aiohttp_jinja2.render_template tornado.web.RequestHandler.render django.template.loader.render_to_string
      django.shortcuts.render_to_response bottle.template .TemplateResponse
    args: 0+ keywords context
    form: view
  - class: xss
    call: django.shortcuts.render django.template.response.TemplateResponse .TemplateResponse
    args: 1 2 template_name name context
    form: view
  - class: xss
    call: text.render
    args: self 0 context
    form: view
  - class: redirect
    call: (flask|quart|bottle|werkzeug.utils|django.shortcuts|sanic.response).redirect django.http.(HttpResponseRedirect|HttpResponsePermanentRedirect)
      (fastapi|starlette).responses.RedirectResponse aiohttp.web.(HTTPFound|HTTPSeeOther|HTTPMovedPermanently|HTTPTemporaryRedirect|HTTPPermanentRedirect) tornado.web.RequestHandler.redirect
      (pyramid.httpexceptions|falcon).(HTTPFound|HTTPSeeOther|HTTPMovedPermanently) cherrypy.HTTPRedirect
    args: 0 url location
  - class: redirect
    set: (flask.make_response|flask.Response|django.http.HttpResponse|bottle.response).headers.[] django.http.HttpResponse.[]
    when: 0=location
  - class: redirect
    call: (bottle.response|tornado.web.RequestHandler).set_header
    args: 1
    when: 0=location
  - class: path
    call: flask.send_from_directory
    args: 0 directory
    form: text
  - class: path
    call: bottle.static_file
    args: 1 root
  - class: path
    call: flask.send_file (fastapi|starlette).responses.FileResponse aiohttp.web.FileResponse
      cherrypy.lib.static.serve_file pyramid.response.FileResponse
      .(open_resource|open_instance_resource) flask.request.files.save flask.request.files.*.save
    args: 0 path
    form: text
    unless: 0=io.*
  - class: header
    call: http.server.BaseHTTPRequestHandler.send_header
    args: 0 1
    unless: 0=location
  - class: trust-boundary
    set: web.Session.[]
  - class: redirect
    call: (flask|quart|fastapi|aiohttp.web).Response django.http.HttpResponse
    args: headers.Location
  - class: redirect
    call: http.server.BaseHTTPRequestHandler.send_header
    args: 1
    when: 0=location
sanitizers:
  - class: all
    call: (flask|quart).url_for django.urls.(reverse|reverse_lazy)
  - class: xss
    call: flask.send_file .urlencode
  - class: path
    call: web.Request.FILES.name web.Request.FILES.*.name
propagators:
  - call: tornado.httpclient.HTTPRequest
    from: 0 url
  - call: tornado.httputil.url_concat
    from: 0 url
  - call: .from_string
    from: 0 source
    when: file=SandboxedEnvironment
  - call: jinja2.Template.render jinja2.*.(get_template|from_string).render mako.*.render
    from: self 0+ keywords
    when: file=jinja2|mako
    unless: file=autoescape=True|select_autoescape
  - call: (flask|quart).(jsonify|render_template|flash) django.http.JsonResponse
      django.shortcuts.render django.template.loader.render_to_string (fastapi|starlette).responses.(JSONResponse|PlainTextResponse)
      aiohttp.web.json_response flask.(Response|make_response|send_from_directory) bottle.(template|static_file)
    op: clean
  - call: django.template.loader.get_template
    op: text
