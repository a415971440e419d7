types:
  - name: int long short byte double float boolean java.lang.(Integer|Long|Short|Byte|Double|Float|Boolean) java.math.(BigDecimal|BigInteger)
      java.util.(UUID|Date) java.time.(LocalDate|LocalDateTime|Instant)
    is: number
  - name: java.lang.(String|CharSequence)
    is: text
  - name: java.util.(List|Map|Set|Collection|Optional) []
    is: collection
  - name: java.io.File.(getParentFile|getAbsoluteFile) java.nio.file.*.toFile
    is: java.io.File
  - name: jakarta
    is: javax
  - name: java.lang.Runtime.getRuntime
    is: java.lang.Runtime
  - name: org.apache.commons.(lang3|text)
    is: org.apache.commons.lang
sources:
  - name: java.util.(zip.ZipEntry|jar.JarEntry).getName org.apache.commons.compress.*Entry.getName
    origin: archive
sinks:
  - class: command
    call: java.lang.Runtime.exec
    args: 0 1
    unless: 0=collection
  - class: command
    call: java.lang.Runtime.exec
    form: argv
    when: 0=collection
  - class: command
    call: java.lang.Runtime.exec
    args: 1
    when: 0=collection
  - class: command
    call: java.lang.ProcessBuilder java.lang.ProcessBuilder.command java.lang.ProcessBuilder.*.command
    args: 0+
    form: argv
  - class: command
    call: org.apache.commons.exec.CommandLine.parse com.jcraft.jsch.ChannelExec.setCommand
  - class: code
    call: javax.script.*.eval groovy.lang.GroovyShell.(evaluate|parse|run) groovy.util.Eval.me groovy.lang.GroovyClassLoader.parseClass
      org.springframework.expression.*.(parseExpression|parseRaw)
      ognl.Ognl.(getValue|parseExpression) org.mvel2.MVEL.(eval|compileExpression) javax.el.ELProcessor.eval bsh.Interpreter.eval
      org.apache.commons.jexl*.(createExpression|createScript)
  - class: code
    call: org.mozilla.javascript.*.evaluateString org.graalvm.polyglot.*.eval
    args: 1
  - class: code
    call: org.mozilla.javascript.*.compileString org.python.util.PythonInterpreter.(exec|eval)
  - class: template
    call: com.samskivert.mustache.*.compile
  - class: template
    call: freemarker.template.Template freemarker.cache.StringTemplateLoader.putTemplate
    args: 1
  - class: template
    call: org.apache.velocity.*.evaluate
    args: 3
  - class: path
    call: java.io.File.(delete|createNewFile|mkdir|mkdirs|list|listFiles|renameTo)
    args: self 0
    form: text
  - class: path
    call: java.io.File.(exists|isFile)
    args: self
    form: probe
  - class: path
    call: java.io.(FileInputStream|FileOutputStream|FileReader|FileWriter|RandomAccessFile) java.util.zip.ZipFile
      java.nio.file.Files.(readAllBytes|readAllLines|readString|lines|write|writeString|newInputStream|newOutputStream|newBufferedReader|newBufferedWriter)
      java.nio.file.Files.(delete|deleteIfExists|createFile|createDirectory|createDirectories|list|walk|move)
      org.springframework.core.io.(FileSystemResource|ClassPathResource|UrlResource) .transferTo
      org.apache.commons.io.FileUtils.(readFileToString|readFileToByteArray|writeStringToFile|writeByteArrayToFile|openInputStream|forceDelete)
      org.apache.commons.io.FileUtils.(deleteDirectory|deleteQuietly|cleanDirectory|forceMkdir|openOutputStream|readLines|write|writeLines)
      org.springframework.util.FileCopyUtils.copyToByteArray org.springframework.util.FileSystemUtils.deleteRecursively
    form: text
  - class: path
    call: java.nio.file.Files.(copy|move) org.springframework.util.FileCopyUtils.copy org.springframework.util.FileSystemUtils.copyRecursively
      org.apache.commons.io.FileUtils.(copyFile|copyInputStreamToFile|copyURLToFile|copyDirectory|moveFile|moveDirectory)
    args: 1
    form: text
  - class: path
    call: java.nio.file.Files.copy
    when: 0=*Path*|java.io.File*
  - class: deserialization
    call: java.io.ObjectInputStream java.beans.XMLDecoder com.thoughtworks.xstream.XStream.fromXML com.caucho.hessian.io.(HessianInput|Hessian2Input)
      org.apache.commons.lang.SerializationUtils.deserialize org.springframework.util.SerializationUtils.deserialize
    unless: file=setObjectInputFilter|allowTypes
  - class: deserialization
    call: javax.naming.(Context|InitialContext).lookup
  - class: deserialization
    call: org.yaml.snakeyaml.Yaml.(load|loadAll)
    unless: file=SafeConstructor
  - class: xxe
    call: javax.xml.parsers.*.parse org.xml.sax.*.parse javax.xml.stream.*.(createXMLStreamReader|createXMLEventReader) org.dom4j.io.SAXReader.read
      org.(jdom|jdom2).input.SAXBuilder.build javax.xml.transform.*.transform org.apache.commons.digester*.parse
    when: mark=new-xml-parser
    unless: mark=no-entities
  - class: xxe
    call: javax.xml.parsers.*.parse javax.xml.stream.*.(createXMLStreamReader|createXMLEventReader)
    when: file=.newInstance(
    unless: file=disallow-doctype-decl|external-general-entities|ACCESS_EXTERNAL_DTD|SUPPORT_DTD|IS_SUPPORTING_EXTERNAL_ENTITIES
  - class: xpath
    call: javax.xml.xpath.XPath.(evaluate|compile) javax.xml.xpath.*.newXPath.(evaluate|compile) org.dom4j.*.(selectNodes|selectSingleNode)
  - class: ldap
    call: javax.naming.*.search org.springframework.ldap.core.LdapTemplate.search
    args: 0 1
  - class: regex
    call: java.util.regex.Pattern.(compile|matches) text.(matches|replaceAll|replaceFirst)
  - class: regex
    call: .matcher
    when: looks=slow-pattern
  - class: regex
    call: text.matches
    args: self
    when: looks=slow-pattern
  - class: log
    call: org.(slf4j|apache.logging.log4j|apache.log4j).*.(info|warn|error|fatal) java.util.logging.Logger.(info|warning|severe)
    args: 0+
    form: text
  - class: ssrf
    call: org.apache.commons.io.IOUtils.(toString|toByteArray) com.google.common.io.Resources.(toString|toByteArray) org.springframework.core.io.UrlResource
    when: 0=java.net.UR*
  - class: ssrf
    call: io.micronaut.http.HttpRequest.create
    args: 1
  - class: ssrf
    call: java.net.URL.(openConnection|openStream|getContent) java.net.URI.*.(openConnection|openStream)
    args: self
  - class: ssrf
    call: org.springframework.web.client.RestTemplate.(getForObject|getForEntity|postForObject|postForEntity|postForLocation|patchForObject|headForHeaders|put|delete|exchange|execute)
      org.springframework.web.*.(RestClient|WebClient).create org.springframework.web.*Client*.baseUrl javax.ws.rs.client.*.target
      io.micronaut.http.HttpRequest.(GET|HEAD|OPTIONS|POST|PUT|PATCH|DELETE) io.micronaut.http.client.HttpClient.create
      io.vertx.*WebClient*.(getAbs|headAbs|postAbs|putAbs|patchAbs|deleteAbs) retrofit2.Retrofit.Builder*.baseUrl okhttp3.Request.Builder.*.url
      org.eclipse.microprofile.rest.client.RestClientBuilder.*.(baseUri|baseUrl) org.eclipse.jgit.api.*.(setURI|setRemote) java.sql.DriverManager.getConnection
      org.springframework.web.*Client*.uri java.net.http.HttpRequest.newBuilder java.net.http.HttpRequest.*.uri okhttp3.Request.Builder.url
      org.apache.(http|hc).*.(HttpGet|HttpHead|HttpPost|HttpPut|HttpPatch|HttpDelete) org.jsoup.Jsoup.connect java.net.Socket
      org.apache.(http|hc).*.fluent.Request.(Get|Post|get|post) org.apache.commons.httpclient.methods.(GetMethod|PostMethod) cn.hutool.http.(HttpUtil|HttpRequest).(get|post)
  - class: ssrf
    call: io.micronaut.*Client*.(retrieve|exchange)
    unless: 0=io.micronaut.http.*
  - class: code
    call: java.lang.Class.forName java.lang.ClassLoader.loadClass
    form: request
  - class: template
    call: org.thymeleaf.*Engine.process com.hubspot.jinjava.Jinjava.render com.github.jknack.handlebars.Handlebars.compileInline
    when: looks=built
  - class: deserialization
    call: com.alibaba.fastjson.JSON.(parse|parseObject) com.fasterxml.jackson.*ObjectMapper.readValue
    when: file=AutoType|enableDefaultTyping|LaissezFaireSubTypeValidator
  - class: path
    call: java.util.Scanner java.io.(PrintWriter|PrintStream) javax.ws.rs.core.Response.ok javax.ws.rs.core.Response.*.entity
      com.google.common.io.Files.(toByteArray|toString|touch) org.apache.poi.*Factory.create
    form: text
    when: 0=java.io.File|java.nio.file.Path*
marks:
  - mark: new-xml-parser
    call: javax.xml.*.(newInstance|newFactory) org.xml.sax.helpers.XMLReaderFactory.createXMLReader org.dom4j.io.SAXReader
      org.(jdom|jdom2).input.SAXBuilder org.apache.commons.digester*.Digester
  - mark: no-entities
    call: .(setFeature|setProperty|setAttribute)
    when: 0=*disallow-doctype-decl|*external-general-entities|*ACCESS_EXTERNAL_DTD|*SUPPORT_DTD|*EXTERNAL_ENTITIES
sanitizers:
  - class: xss
    call: org.owasp.encoder.Encode.(forHtml|forHtmlAttribute|forXml) .encodeForHTML org.springframework.web.util.HtmlUtils.(htmlEscape|htmlEscapeDecimal|htmlEscapeHex)
      org.apache.commons.lang.StringEscapeUtils.(escapeHtml|escapeHtml3|escapeHtml4|escapeXml|escapeXml10|escapeXml11)
    only: in-quotes
  - class: xss
    call: org.owasp.encoder.Encode.forHtmlContent org.jsoup.Jsoup.clean
    only: between-tags
  - class: xss
    call: org.owasp.encoder.Encode.forJavaScript .(encodeForHTMLAttribute|encodeForJavaScript) org.owasp.html.*.sanitize
      org.apache.commons.lang.StringEscapeUtils.escapeEcmaScript
  - class: xss header log path ssrf redirect template
    call: java.net.URLEncoder.encode .encodeForURL
  - class: sql
    call: .encodeForSQL org.apache.commons.lang.StringEscapeUtils.escapeSql
    only: in-quotes
  - class: ldap
    call: .(encodeForLDAP|encodeForDN) org.springframework.ldap.support.LdapEncoder.(filterEncode|nameEncode)
  - class: xpath
    call: .encodeForXPath
  - class: command
    call: .encodeForOS
  - class: path
    call: org.apache.commons.io.FilenameUtils.(getName|getBaseName|getExtension) java.io.File.getName java.nio.file.*.getFileName
      org.springframework.util.StringUtils.(getFilename|getFilenameExtension)
  - class: regex
    call: java.util.regex.Pattern.quote
  - class: all
    call: org.apache.commons.codec.digest.DigestUtils.(md5Hex|sha1Hex|sha256Hex|sha384Hex|sha512Hex|sha3_256Hex) org.springframework.util.DigestUtils.md5DigestAsHex
      org.apache.commons.codec.binary.Hex.encodeHexString java.util.HexFormat.*.formatHex
  - class: xss header log sql xpath ldap command code template
    call: java.util.Base64.*.encodeToString
guards:
  - call: number.(parseInt|parseLong|parseDouble|fromString)
    class: all
    passes: returns
  - call: org.apache.commons.lang.StringUtils.(isNumeric|isAlphanumeric|isAlpha)
    class: all
propagators:
  - call: number.(parseInt|parseLong|parseShort|parseByte|parseDouble|parseFloat|parseBoolean|valueOf|fromString) java.lang.Math.(min|max|abs)
      number.(randomUUID|now) java.lang.System.currentTimeMillis
    op: number
  - call: .(size|hashCode)
    op: length
  - call: text.valueOf java.util.(Arrays|Objects).toString .(getBytes|toCharArray)
    op: edit
  - call: java.io.File.(toPath|getPath|getAbsolutePath|getAbsoluteFile|getParentFile) .(toFile|toAbsolutePath)
    from: self
  - call: java.util.Objects.requireNonNull java.util.Optional.(of|ofNullable) collection.(ofNullable|copyOf) java.util.Arrays.stream
      java.util.Collections.(unmodifiableList|unmodifiableSet|unmodifiableMap|list) .(stream|iterator|toList|distinct|sorted)
      java.util.concurrent.CompletableFuture.completedFuture
    op: same
  - call: java.util.Arrays.copyOf .(toArray|clone)
    op: clone
  - call: text.format java.text.MessageFormat.format .formatted
    op: format
  - call: text.join
    op: join
  - call: java.io.File java.nio.file.Paths.get java.nio.file.Path.of java.nio.file.*.(resolve|resolveSibling)
    op: join-path
  - call: .isAbsolute
    op: is-absolute
  - call: .(normalize|toRealPath|getCanonicalPath|getCanonicalFile)
    op: normalize
  - call: .concat
    op: concat
  - call: .replace org.apache.commons.lang.StringUtils.replace
    op: replace
  - call: .replaceAll
    op: replace-pattern
  - call: java.util.regex.Pattern.compile
    op: compile
  - call: .matcher
    op: matcher
  - call: java.util.regex.Matcher.find
    op: match
  - call: .matches
    op: match-full
  - call: java.util.regex.Pattern.matches
    op: match-full
    from: 1 0
  - call: java.util.Objects.equals
    op: equals
  - call: java.net.URLDecoder.decode java.util.Base64.*.decode org.apache.commons.codec.binary.Base64.decodeBase64
    from: 0
    restores: all
  - call: java.util.Base64.*.(encode|encodeToString) .(readValue|readTree|fromJson|replaceFirst)
    from: self 0
  - call: java.lang.(StringBuilder|StringBuffer) java.io.(StringWriter|ByteArrayOutputStream)
    op: builder
  - call: .(append|write)
    op: write
  - call: .read
    from: self
    to: 0
  - call: java.lang.System.arraycopy
    from: 0
    to: 2
  - call: java.util.Arrays.asList collection.of java.util.stream.Stream.of java.util.Collections.(singletonList|singleton)
    op: list
  - call: java.util.(ArrayList|LinkedList|Vector|Stack|ArrayDeque|HashSet|LinkedHashSet|TreeSet)
      java.util.concurrent.(CopyOnWriteArrayList|LinkedBlockingQueue|ArrayBlockingQueue|ConcurrentLinkedQueue)
    op: collect
  - call: java.util.(HashMap|LinkedHashMap|TreeMap|Hashtable) java.util.concurrent.ConcurrentHashMap
    op: dict
  - call: .(add|addLast|offer|push|addElement)
    op: append
  - call: .(addFirst|insert)
    op: prepend
  - call: .(addAll|putAll)
    op: extend
  - call: .(get|getOrDefault|getProperty|elementAt)
    op: get
  - call: .(put|set|setProperty|addAttribute|addObject)
    op: put
  - call: .(putIfAbsent|computeIfAbsent)
    op: put-absent
  - call: .(pop|removeLast)
    op: pop
  - call: .(poll|take|removeFirst)
    op: shift
  - call: .remove
    op: remove
  - call: java.util.Collections.(sort|reverse|shuffle) .sort
    op: shuffle
  - call: .(next|nextElement|peek|getFirst|getLast|findFirst|findAny)
    op: element
  - call: .(map|flatMap|forEach|ifPresent)
    op: map
  - call: .(orElse|orElseGet|orElseThrow)
    op: or-else
  - call: .reduce
    op: reduce
  - call: .allMatch
    op: every
  - call: .anyMatch
    op: some
  - call: .filter
    op: filter
  - call: .(thenApply|thenAccept|thenCompose|thenApplyAsync|thenAcceptAsync)
    op: then
  - call: java.util.concurrent.CompletableFuture.(supplyAsync|runAsync) .submit org.springframework.transaction.support.Transaction(Template|Operations).execute
    op: run
    from: 0
  - call: .(publishEvent|publishEventAsync) com.google.common.eventbus.*.post javax.enterprise.event.Event*.(fire|fireAsync)
      org.axonframework.*.(send|sendAndWait|query|publish|apply)
    op: deliver
    from: 0
  - call: org.springframework.util.Assert.(isTrue|state) org.apache.commons.lang.Validate.(isTrue|validState)
      com.google.common.base.Preconditions.(checkArgument|checkState) com.google.common.base.Verify.verify
    op: require
    from: 0
  - call: .start
    op: run
  - call: .(getMethod|getDeclaredMethod)
    op: attribute
  - call: .invoke
    op: call
  - call: java.lang.System.exit
    op: stop
  - call: java.lang.System.(getProperty|getenv) java.nio.file.Files.(exists|size|createTempFile) java.io.File.createTempFile .getClass
    op: clean
  - call: org.apache.commons.lang.(StringUtils|ArrayUtils|Strings.CS|Strings.CI).(contains|containsIgnoreCase)
    op: contains
    from: 0 1
  - call: org.apache.commons.lang.(StringUtils|Strings.CS).startsWith
    op: starts-with
    from: 0 1
  - call: org.apache.commons.lang.(StringUtils|Strings.CS).equals
    op: equals
    from: 0 1
