types:
  - name: ssrf-req-filter request-filtering-agent.(useAgent|RequestFilteringHttpAgent|RequestFilteringHttpsAgent|globalHttpAgent|globalHttpsAgent)
    is: web.ScreeningAgent
  - name: Number boolean Boolean BigInt bigint Date
    is: number
  - name: String string
    is: text
  - name: Record ReadonlyArray []
    is: collection
  - name: fs/promises fs.promises fs-extra graceful-fs
    is: fs
  - name: path.(posix|win32) path/posix upath
    is: path
  - name: lodash-es underscore _
    is: lodash
  - name: $ jQuery
    is: jquery
sources:
  - name: process.argv (openai|@anthropic-ai/sdk).*.create ai.generateText
    origin: local
  - name: adm-zip.getEntries unzipper.Parse unzipper.Open.*.files tar-stream.extract yauzl.open
    origin: archive
sinks:
  - class: command
    call: child_process.(exec|execSync) shelljs.exec execa.(command|commandSync|execaCommand|execaCommandSync)
  - class: command
    call: child_process.(spawn|spawnSync|execFile|execFileSync) cross-spawn execa execa.(execa|sync)
    args: 0 1
    form: argv
    unless: 1+.shell=true|*sh
  - class: command
    call: child_process.(spawn|spawnSync|execFile|execFileSync) cross-spawn execa execa.(execa|sync)
    args: 0 1
    when: 1+.shell=true|*sh
  - class: code
    call: eval vm.(runInContext|runInNewContext|runInThisContext|compileFunction|Script) vm2.(VM|NodeVM).run safe-eval notevil
      mathjs.(eval|evaluate)
  - class: code
    call: require import
    form: request
  - class: code
    call: Function
    args: 0+
  - class: code
    call: setTimeout setInterval
    form: text
    when: looks=built
  - class: path
    call: fs.(readFile|readFileSync|writeFile|writeFileSync|appendFile|appendFileSync|createReadStream|createWriteStream|open|openSync)
      fs.(unlink|unlinkSync|rm|rmSync|rmdir|rmdirSync|readdir|readdirSync|mkdir|mkdirSync|remove|readJson|outputFile) rimraf .mv
      fs.(chmod|chmodSync|truncate|truncateSync) child_process.fork
    form: text
  - class: path
    call: fs.(rename|renameSync|copyFile|copyFileSync|copy|copySync|cp|cpSync|move|symlink)
    args: 0 1
    form: text
  - class: deserialization
    call: node-serialize.unserialize serialize-to-js.deserialize funcster.deepDeserialize cryo.parse
  - class: xxe
    call: (libxmljs|libxmljs2).(parseXml|parseXmlString)
    when: 1.noent=true
  - class: xpath
    call: xpath.(select|select1|evaluate|parse) document.evaluate
  - class: ldap
    call: ldapjs.*.search ldapts.*.search
    args: 0 1.filter
  - class: template
    call: (ejs|pug|jade|handlebars|Handlebars|mustache|hogan.js|dot).(compile|render|template) nunjucks.(renderString|compile) lodash.template
    form: text
  - class: regex
    call: RegExp
  - class: regex
    call: .(test|exec)
    when: looks=slow-pattern
  - class: regex
    call: .(match|replace|search|split)
    args: self
    when: looks=slow-pattern
  - class: prototype
    call: lodash.(set|setWith|merge|mergeWith|defaultsDeep|zipObjectDeep) deep-extend object-path.set dot-prop.set set-value
    args: 1
    form: keys
  - class: prototype
    call: jquery.extend
    args: 2+
    form: keys
    when: 0=true
  - class: log
    call: console.(log|info|warn|error) (winston|pino|log4js|bunyan).*.(info|warn|error)
    form: text
    when: looks=built
  - class: ssrf
    call: axios axios.(get|post|put|patch|delete|head|request) node-fetch got got.(get|post|stream) request request.(get|post|put|head)
      request-promise needle.(get|post) superagent.(get|post) undici.(fetch|request) (http|https).(get|request) fetch
      (puppeteer|playwright).*.goto axios.create.(get|post|put|delete|request) @nestjs/axios.HttpService.(get|post|put|delete) ky ky.(get|post)
    args: 0 0.url 0.uri 0.host 0.hostname
    form: text
  - class: ssrf
    call: net.(connect|createConnection) needle
    args: 1 0.host
    form: text
  - class: mass-assignment
    call: Object.assign lodash.(assign|extend)
    args: 1+
    form: keys
    when: looks=record
sanitizers:
  - class: xss
    call: escape-html he.(encode|escape) lodash.escape validator.escape html-entities.encode (handlebars|Handlebars).escapeExpression
      node-esapi.encoder.encodeForHTML
    only: in-quotes
  - class: xss
    call: sanitize-html xss xss.filterXSS (dompurify|isomorphic-dompurify|DOMPurify).sanitize xss-filters.inHTMLData
    only: between-tags
  - class: xss
    call: .sanitize serialize-javascript
  - class: xss header log path ssrf redirect template
    call: encodeURIComponent querystring.(escape|stringify) qs.stringify
  - class: xss header log
    call: encodeURI escape
  - class: command
    call: shell-quote.quote shell-escape shescape.quote
    only: outside-quotes
  - class: path
    call: path.(basename|extname) sanitize-filename
  - class: regex
    call: lodash.escapeRegExp escape-string-regexp RegExp.escape
  - class: nosql
    call: mongo-sanitize mongoose.sanitizeFilter
  - class: mass-assignment prototype
    call: lodash.pick
  - class: all
    call: .(digest|toFixed|toISOString) slugify (mongodb|bson|mongoose.Types).ObjectId
guards:
  - call: validator.(isInt|isNumeric|isAlphanumeric|isAlpha|isUUID|isMongoId|isIn|isIP|isHexadecimal) number.(isInteger|isFinite|isSafeInteger)
      uuid.validate net.(isIP|isIPv4) mongoose.isValidObjectId
    class: all
  - call: .(findFirst|findUnique|findOne)
    args: 0.where
    class: path
    passes: found
  - call: .(findByPk|findById|findOneBy)
    class: path
    passes: found
  - call: .(findFirstOrThrow|findUniqueOrThrow|findOneOrFail)
    args: 0.where
    class: path
    passes: must-find
  - call: .findOneByOrFail
    class: path
    passes: must-find
propagators:
  - call: Request
    from: 0
  - call: file-type.(fromBuffer|fromStream|fileTypeFromBuffer|fileTypeFromStream|fileTypeFromBlob)
    op: clean
  - call: (@nestjs/cqrs).*.(execute|publish)
    op: deliver
    from: 0
  - call: parseInt parseFloat number.(parseInt|parseFloat) Math.(floor|ceil|round|min|max|abs|trunc|pow) .(charCodeAt|findIndex)
    op: number
  - call: JSON.stringify .(trimStart|trimEnd|toLocaleLowerCase)
    op: edit
  - call: JSON.parse qs.parse
    restores: nosql mass-assignment prototype
  - call: .searchParams
    restores: redirect ssrf
  - call: decodeURIComponent decodeURI unescape he.decode
    restores: all
  - call: structuredClone
    op: clone
  - call: Promise.(resolve|reject|all|race|any|allSettled) Object.(freeze|seal|defineProperty|defineProperties|setPrototypeOf) util.promisify .finally
      express-async-handler @angular/core.inject
    op: same
  - call: util.format sprintf-js.sprintf
    op: format
  - call: .join
    op: join
  - call: path.(join|resolve|normalize) fs.(realpath|realpathSync)
    op: normalize
  - call: path.isAbsolute
    op: is-absolute
  - call: path.relative
    op: normalize
    from: 1
  - call: .concat
    op: concat
  - call: .replace
    op: replace-first
  - call: .replaceAll
    op: replace
  - call: RegExp
    op: compile
  - call: .(test|exec)
    op: match
    from: 0 self
  - call: .match
    op: match
  - call: Object.hasOwn
    op: contains
  - call: .(padStart|padEnd|pipe)
    from: self 0+
  - call: Array Array.of
    op: list
  - call: Array.from Set WeakSet
    op: collect
  - call: Map WeakMap Object.(fromEntries|create)
    op: dict
  - call: .(push|add)
    op: append
  - call: .unshift
    op: prepend
  - call: .(get|getAll|at) Reflect.get
    op: get
  - call: .set Reflect.set
    op: put
  - call: .pop
    op: pop
  - call: .shift
    op: shift
  - call: .delete
    op: remove
  - call: .(sort|reverse|splice|fill)
    op: shuffle
  - call: Object.(keys|getOwnPropertyNames) Reflect.ownKeys
    op: keys
  - call: Object.values
    op: values
  - call: Object.entries
    op: entries
  - call: Object.assign lodash.(assign|extend|merge|defaults)
    op: merge
  - call: .next
    op: next
  - call: .(map|flatMap|forEach) lodash.(map|forEach|each)
    op: map
  - call: .(reduce|reduceRight)
    op: reduce
  - call: .every
    op: every
  - call: .some
    op: some
  - call: .(filter|find|findLast)
    op: filter
  - call: .then
    op: then
  - call: .catch
    op: catch
  - call: Promise
    op: promise
  - call: setImmediate queueMicrotask process.nextTick
    op: run
  - call: setTimeout setInterval
    op: run
    from: 0 2+
  - call: .call
    op: call
  - call: .apply Reflect.apply
    op: apply
  - call: .bind
    op: bind
  - call: Error TypeError
    op: error
  - call: process.exit
    op: stop
  - call: jsonwebtoken.sign (bcrypt|bcryptjs).(hash|hashSync|compare|compareSync) fs.(stat|statSync|existsSync)
      mime.getType mime-types.lookup document.(getElementById|querySelector|querySelectorAll|createElement)
    op: clean
  - call: .split
    op: split
  - call: Buffer.from.toString
    op: clean
    when: 0=base64*|hex
