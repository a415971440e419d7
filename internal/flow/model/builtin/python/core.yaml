types:
  - name: int float complex decimal.Decimal uuid.UUID datetime.(date|time) pydantic.(PositiveInt|UUID4) typing.Literal
    is: number
  - name: bool
    is: boolean
  - name: str bytes typing.(Text|AnyStr)
    is: text
  - name: typing.(List|Dict|Sequence|Mapping|Iterable|Tuple|Set) collections.abc.(Sequence|Mapping|Iterable)
    is: collection
  - name: pathlib.(PurePath|PosixPath|PurePosixPath|WindowsPath) anyio.Path aiofiles.Path
      pathlib.Path.(parent|cwd|home|with_suffix|with_name|expanduser)
    is: pathlib.Path
  - name: posixpath ntpath
    is: os.path
  - name: configparser.(RawConfigParser|SafeConfigParser)
    is: configparser.ConfigParser
sources:
  - name: sys.(argv|stdin) input raw_input argparse.ArgumentParser.parse_args
    origin: local
  - name: tarfile.*.(getmembers|getnames|next) zipfile.ZipFile.(namelist|infolist)
    origin: archive
  - name: (openai|anthropic).*.create litellm.(completion|acompletion) ollama.(chat|generate) langchain*.(invoke|ainvoke|predict)
      google.*.generate_content
    origin: local
  - name: socket.(socket|create_server).accept.(recv|recvfrom) socketserver.*Handler.rfile socketserver.*Handler.request.recv
    safe: log
sinks:
  - class: command
    call: os.(system|popen|popen2|popen3|popen4) subprocess.(getoutput|getstatusoutput) commands.(getoutput|getstatusoutput)
      asyncio.create_subprocess_shell asyncio.subprocess.create_subprocess_shell pexpect.(run|spawn) .exec_command
      fabric.*.(run|sudo|local) invoke.run
    args: 0 cmd command
  - class: command
    call: subprocess.(run|call|check_call|check_output|Popen)
    args: 0 args
    when: shell=true
  - class: command
    call: subprocess.(run|call|check_call|check_output|Popen)
    args: 0 args
    form: argv
    unless: shell=true
  - class: command
    call: os.(execl|execlp|execle|execv|execvp|execve|posix_spawn|startfile) asyncio.create_subprocess_exec pty.spawn
    args: 0+
    form: argv
  - class: command
    call: os.(spawnl|spawnlp|spawnv|spawnvp)
    args: 1+
    form: argv
  - class: code
    call: eval exec execfile code.*.(runsource|push) pandas.eval numexpr.evaluate timeit.timeit pandas.(DataFrame|read_*).(query|eval)
      sympy.(sympify|parse_expr) langchain*.PythonREPL.run js2py.eval_js
  - class: code
    call: importlib.import_module __import__
    form: request
  - class: path
    call: open io.(open|FileIO) codecs.open aiofiles.open shelve.open
      os.(open|remove|unlink|rmdir|removedirs|mkdir|makedirs|listdir|scandir|walk|chmod|chown|truncate) shutil.rmtree
      glob.glob linecache.getline fileinput.input runpy.run_path
    args: 0 file path
    form: text
  - class: path
    call: gzip.open bz2.open tarfile.open zipfile.ZipFile pandas.(read_csv|read_excel) PIL.Image.open
    form: text
    when: looks=built
  - class: path
    call: shutil.make_archive
    args: 0 2 base_name root_dir
    form: text
  - class: path
    call: PIL.Image.*.save .(to_csv|to_excel|to_parquet|savefig) cv2.(imread|imwrite)
    form: text
    when: looks=built
  - class: path
    call: os.(rename|replace|link|symlink) shutil.(copy|copy2|copyfile|copytree|move|unpack_archive)
    args: 0 1 src dst
  - class: path
    call: pathlib.Path.(open|unlink|rmdir|mkdir|touch|iterdir|glob|rename|chmod)
      .(read_text|read_bytes|write_text|write_bytes)
    args: self
    form: text
  - class: path
    call: os.path.(exists|isfile) pathlib.Path.(exists|is_file)
    args: 0 self
    form: probe
  - class: path
    call: tarfile.*.(extractall|extract)
    args: self
    unless: filter=*data*|tar members=*
  - class: deserialization
    call: (pickle|cPickle|_pickle|dill|cloudpickle|marshal).(load|loads) pickle.Unpickler jsonpickle.(decode|loads)
      yaml.(unsafe_load|unsafe_load_all|full_load|full_load_all) joblib.load pandas.read_pickle
  - class: deserialization
    call: yaml.(load|load_all)
    unless: 1=*Safe*|*Base* Loader=*Safe*|*Base*
  - class: deserialization
    call: torch.load
    unless: weights_only=true
  - class: ssrf
    call: urllib.request.(urlopen|urlretrieve|Request) urllib2.(urlopen|Request) urllib.urlopen http.client.(HTTPConnection|HTTPSConnection)
      (requests|httpx).(get|post|put|patch|delete|head|options) web.Client.(get|post|put|patch|delete|head|options|fetch)
      ftplib.FTP socket.create_connection urllib.request.build_opener.open pdfkit.from_url feedparser.parse wget.download
      selenium.webdriver.*.get playwright.*.goto smtplib.(SMTP|SMTP_SSL) telnetlib.Telnet xmlrpc.client.ServerProxy httplib2.Http.request
      langchain*.WebBaseLoader
    args: 0 url
    form: text
  - class: ssrf
    call: (requests|httpx|aiohttp|urllib3).(request|stream) web.Client.(request|stream)
    args: 1 url
  - class: ssrf
    call: pycurl.Curl.setopt
    args: 1
    when: 0=*.URL
  - class: regex
    call: (re|regex).(compile|match|search|fullmatch|findall|finditer|sub|subn|split)
    form: text
  - class: regex
    call: re.(match|search|fullmatch|findall|finditer)
    args: 1
    when: looks=slow-pattern
  - class: regex
    call: .(match|search|fullmatch|findall)
    when: looks=slow-pattern
  - class: log
    call: logging.(info|warning|warn|error|critical|exception) logging.(getLogger|Logger).(info|warning|warn|error|critical|exception)
      .logger.(info|warning|error|critical|exception)
    args: 0+
    form: text
  - class: xxe
    call: xml.dom.(minidom|pulldom).(parse|parseString) xml.sax.(parse|parseString) xml.sax.make_parser.(parse|feed)
      lxml.etree.(parse|fromstring|XML|iterparse) xml.etree.ElementTree.(parse|fromstring|XML)
    when: mark=external-entities
  - class: xxe
    call: lxml.etree.(parse|fromstring|XML)
    when: 1=*XMLParser file=resolve_entities=True
  - class: xxe
    call: lxml.etree.(parse|fromstring|XML)
    when: parser=*XMLParser file=resolve_entities=True
  - class: xpath
    call: .xpath lxml.etree.(XPath|ETXPath) elementpath.Selector (lxml|xml).etree.*.(find|findall|findtext|iterfind)
  - class: xpath
    call: elementpath.(select|iter_select)
    args: 1 path
  - class: ldap
    call: ldap3.*.search
    args: 0 1 search_filter search_base
  - class: ldap
    call: .(search_s|search_st|search_ext|search_ext_s) ldap.*.search
    args: 0 2 filterstr
  - class: template
    call: jinja2.Template jinja2*.(Environment|NativeEnvironment).from_string mako.template.Template django.template.Template tornado.template.Template
      django.template.*.from_string .(jinja_env|env).from_string (flask|quart).(render_template_string|stream_template_string)
    args: 0 source
  - class: mass-assignment
    call: setattr
    args: 1
    form: text
  - class: ssrf
    call: socket.socket.(connect|connect_ex) socket.create_connection
    args: 0.0
  - class: deserialization
    call: numpy.load
    when: allow_pickle=true
  - class: xxe
    call: lxml.etree.(parse|fromstring|XML|iterparse)
    when: requires=lxml==2|lxml==3|lxml==4
    unless: 1=* parser=* resolve_entities=*
  - class: template
    call: .format
    args: self
    form: request
    when: looks=record
  - class: mass-assignment
    call: .update
    form: keys
    when: receiver=__dict__
marks:
  - mark: external-entities
    call: .setFeature
    when: 0=*external* 1=true|1
  - mark: external-entities
    call: lxml.etree.XMLParser
    when: resolve_entities=true
  - mark: external-entities
    call: lxml.etree.XMLParser
    when: load_dtd=true
    unless: resolve_entities=false
  - mark: external-entities
    call: lxml.etree.XMLParser
    when: no_network=false
    unless: resolve_entities=false
sanitizers:
  - class: path
    call: pathlib.Path.(name|stem|suffix|suffixes)
  - class: command
    call: (shlex|pipes).quote shlex.join
    only: outside-quotes
  - class: xss
    call: html.escape markupsafe.(escape|escape_silent) markupsafe.Markup.escape flask.escape jinja2.escape
      django.utils.html.(escape|conditional_escape) tornado.escape.xhtml_escape
    only: in-quotes
  - class: xss
    call: cgi.escape xml.sax.saxutils.escape bleach.clean nh3.clean django.utils.html.strip_tags
    only: between-tags
  - class: xss
    call: xml.sax.saxutils.quoteattr django.utils.html.escapejs
  - class: xss header log sql xpath ldap command code template redirect ssrf
    call: urllib.parse.(quote|quote_plus|urlencode)
  - class: path
    call: os.path.basename
  - class: all
    call: werkzeug.utils.secure_filename werkzeug.secure_filename django.utils.text.(slugify|get_valid_filename) slugify.slugify
      .(hexdigest|hex|isoformat|strftime) hashlib.(md5|sha1|sha256|sha512|new)
      bson.ObjectId bson.objectid.ObjectId datetime.datetime.(strptime|fromisoformat)
  - class: path
    call: werkzeug.(utils|security).safe_join flask.safe_join django.utils._os.safe_join
  - class: command sql code xss path log header
    call: ipaddress.(ip_address|ip_network|IPv4Address) socket.gethostbyname
  - class: regex
    call: (re|regex).escape
  - class: ldap
    call: .escape_filter_chars ldap.filter.(escape_filter_chars|filter_format) ldap3.utils.conv.escape_filter_chars ldap3.utils.dn.escape_rdn
  - class: log header
    call: repr json.dumps
  - class: xss
    call: markupsafe.Markup.(format|__mod__)
  - class: xss header log sql xpath ldap command code template
    call: base64.(b64encode|urlsafe_b64encode)
guards:
  - call: .(isalnum|isalpha|isdigit|isdecimal|isnumeric|isidentifier)
    class: all
    args: self
  - call: number
    class: all
    passes: returns
  - call: ipaddress.(ip_address|IPv4Address|IPv6Address)
    class: command sql code xss path
    passes: returns
  - call: django.utils.http.(url_has_allowed_host_and_scheme|is_safe_url)
    class: redirect
propagators:
  - call: (lxml|xml|defusedxml|bs4)*.find
    from: self
  - call: uuid.(uuid1|uuid4|uuid5) time.time datetime.datetime.(now|utcnow) number.today random.randint secrets.token_hex
      ord round abs hash math.(floor|ceil|sqrt|pow|trunc) .(count|index|rfind)
    op: number
  - call: len
    op: length
  - call: .(lower|upper|casefold|lstrip|rstrip|title|capitalize|translate|encode|decode|getvalue)
    op: edit
  - call: copy.(copy|deepcopy) .(copy|to_dict|dict|model_dump) dataclasses.asdict
    op: clone
  - call: asyncio.(create_task|ensure_future|run|wait_for|shield) iter contextlib.closing
      .(run_until_complete|result) os.fspath vars fastapi.encoders.jsonable_encoder
    op: same
  - call: typing.cast
    op: same
    from: 1
  - call: .format
    op: format
  - call: .join
    op: join
  - call: os.path.join pathlib.Path pathlib.Path.joinpath
    op: join-path
  - call: os.path.(realpath|abspath|normpath) .resolve
    op: normalize
  - call: os.path.isabs .is_absolute
    op: is-absolute
  - call: .is_relative_to os.path.commonpath
    op: within
  - call: .relative_to
    op: require-within
  - call: .replace
    op: replace
  - call: re.(sub|subn)
    op: replace-pattern
    from: 2 0 1
  - call: .sub
    op: replace-pattern
    from: 1 self 0
  - call: re.compile
    op: compile
  - call: re.search
    op: match
    from: 1 0
  - call: re.match
    op: match-start
    from: 1 0
  - call: re.fullmatch
    op: match-full
    from: 1 0
  - call: .search
    op: match
    from: 0 self
  - call: .match
    op: match-start
    from: 0 self
  - call: .fullmatch
    op: match-full
    from: 0 self
  - call: .find
    op: position
  - call: isinstance
    op: is-type
  - call: json.(load|loads) (ujson|orjson|simplejson).loads yaml.safe_load ast.literal_eval bson.json_util.loads tornado.escape.json_decode
    restores: nosql mass-assignment
  - call: urllib.parse.(unquote|unquote_plus) html.unescape base64.(b64decode|urlsafe_b64decode|decodebytes|b32decode|b16decode)
      bytes.fromhex binascii.(unhexlify|a2b_hex|a2b_base64)
    restores: all
  - call: .(substitute|safe_substitute|format_map|with_name|with_suffix|center|ljust|rjust)
    from: self 0+ keywords
  - call: io.(StringIO|BytesIO)
    op: builder
  - call: .(write|writelines)
    op: write
  - call: asyncio.gather
    op: list
  - call: list tuple set frozenset collections.deque
    op: collect
  - call: sorted reversed
    op: values
  - call: dict collections.OrderedDict types.SimpleNamespace
    op: dict
  - call: .(append|add|put|put_nowait|set_result)
    op: append
  - call: .(insert|appendleft)
    op: prepend
  - call: .extend
    op: extend
  - call: .update
    op: merge
  - call: .(get|getlist|get_nowait)
    op: get
  - call: .setdefault
    op: put-absent
  - call: configparser.ConfigParser.get
    op: get
    from: self 1
  - call: configparser.ConfigParser.set
    op: put
    from: self 1 2
  - call: .pop
    op: pop
  - call: .popleft
    op: shift
  - call: .(remove|discard)
    op: remove
  - call: .(sort|reverse) random.shuffle
    op: shuffle
  - call: enumerate
    op: enumerate
  - call: zip
    op: zip
  - call: next anext random.choice .send
    op: element
  - call: map
    op: map
    from: 1 0
  - call: all
    op: every
  - call: any
    op: some
  - call: .issubset
    op: contains
    from: 0 self
  - call: .issuperset
    op: contains
  - call: filter
    op: filter
    from: 1 0
  - call: asyncio.to_thread .(submit|add_task|call_soon|enqueue|start_background_task) starlette.concurrency.run_in_threadpool
      flask.current_app.*.enqueue django_rq.enqueue django_q.tasks.async_task gevent.spawn
    op: run
    from: 0+
  - call: magic.from_buffer filetype.(guess|guess_extension|guess_mime) imghdr.what
    op: clean
  - call: .delay
    op: run
    from: self 0+
  - call: .apply_async
    op: apply
    from: self 0 1 args kwargs
  - call: importlib.import_module
    op: import
  - call: .(split|rsplit) os.path.splitext
    op: split
  - call: shutil.copyfileobj
    from: 0
    to: 1
  - call: .run_in_executor
    op: run
    from: 1+
  - call: threading.Thread multiprocessing.Process
    op: apply
    from: target args kwargs
  - call: functools.partial
    op: bind
  - call: getattr
    op: attribute
  - call: setattr
    op: set-attribute
  - call: collections.namedtuple
    op: tuple-type
    from: 1 field_names
  - call: ._replace dataclasses.replace copy.replace attr.evolve attrs.evolve
    op: with-fields
  - call: mistune.create_markdown
    op: clean
    unless: file=escape=False
  - call: super
    op: super
  - call: sys.exit exit quit os._exit (flask|quart|bottle|werkzeug.exceptions|flask_restful).abort
    op: stop
  - call: type hasattr id range print os.getenv os.path.(getsize|isdir) bcrypt.hashpw hmac.new jwt.encode
      werkzeug.security.generate_password_hash mimetypes.(guess_type|guess_extension) tempfile.(mkstemp|mkdtemp|NamedTemporaryFile|TemporaryDirectory)
    op: clean
  - call: locals
    op: locals
  - call: globals
    op: globals
