types:
  - name: int int8 int16 int32 int64 uint uint8 uint16 uint32 uint64 uintptr float32 float64 bool time.(Time|Duration) github.com/google/uuid.UUID
    is: number
  - name: string
    is: text
  - name: map []
    is: collection
  - name: os/exec.(Command|CommandContext)
    is: os/exec.Cmd
  - name: io/ioutil
    is: os
sources:
  - name: os.(Args|Stdin) flag.(Arg|Args)
    origin: local
  - name: archive/zip.(OpenReader|NewReader|Reader|ReadCloser).File archive/zip.File.Name archive/tar.(NewReader|Reader).Next archive/tar.Header.Name
    origin: archive
sinks:
  - class: command
    call: os/exec.Command golang.org/x/sys/execabs.Command syscall.(Exec|ForkExec) os.StartProcess
    args: 0+
    form: argv
  - class: command
    call: os/exec.CommandContext
    args: 1+
    form: argv
  - class: command
    set: os/exec.Cmd.(Path|Args)
    form: argv
  - class: command
    call: golang.org/x/crypto/ssh.*.(Run|Output|CombinedOutput|Start)
  - class: code
    call: github.com/robertkrimen/otto.*.(Run|Eval) github.com/dop251/goja.*.RunString github.com/yuin/gopher-lua.*.DoString
      github.com/traefik/yaegi/interp.*.Eval
  - class: path
    call: github.com/spf13/afero.*.(Open|OpenFile|Create|Remove|RemoveAll|Mkdir|MkdirAll)
  - class: path
    call: github.com/spf13/afero.(ReadFile|WriteFile|ReadDir)
    args: 1
  - class: path
    call: os.(Open|OpenFile|Create|ReadFile|WriteFile|ReadDir|Remove|RemoveAll|Mkdir|MkdirAll|Chmod|Chown|Truncate|OpenRoot|DirFS|CopyFS)
      (text|html)/template.(ParseFiles|ParseGlob) (text|html)/template.*.(ParseFiles|ParseGlob) path/filepath.(Walk|WalkDir|Glob) archive/zip.OpenReader
    form: text
  - class: path
    call: os.(Rename|Symlink|Link)
    args: 0 1
    form: text
  - class: template
    call: (text|html)/template.*.Parse
  - class: xss
    call: html/template.(HTML|HTMLAttr|JS|JSStr|URL|CSS)
    form: markup
  - class: xpath
    call: github.com/antchfx/(xmlquery|htmlquery).(Find|FindOne|Query|QueryAll)
    args: 1
  - class: xpath
    call: github.com/antchfx/xpath.(Compile|MustCompile)
  - class: ldap
    call: github.com/go-ldap/ldap.NewSearchRequest
    args: 0 6
  - class: log
    call: log.(Print|Printf|Println) log.Logger.(Print|Printf|Println)
    args: 0+
    form: text
    unless: 0=*%q*
sanitizers:
  - class: xss
    call: html.EscapeString (text|html)/template.(HTMLEscapeString|HTMLEscaper)
    only: in-quotes
  - class: xss
    call: (text|html)/template.JSEscapeString .(Sanitize|SanitizeBytes)
  - class: xss log header
    call: encoding/json.(Marshal|MarshalIndent)
  - class: xss header log path ssrf redirect template
    call: net/url.(QueryEscape|PathEscape) net/(url|http).*.Encode
  - class: log header
    call: strconv.Quote
  - class: path
    call: path/filepath.(Base|Ext) path.(Base|Ext) github.com/cyphar/filepath-securejoin.SecureJoin
  - class: command
    call: github.com/alessio/shellescape.Quote al.essio.dev/pkg/shellescape.Quote github.com/kballard/go-shellquote.Join
    only: outside-quotes
  - class: ldap
    call: github.com/go-ldap/ldap.EscapeFilter
  - class: all
    call: encoding/hex.EncodeToString crypto/(sha256|sha1|md5|sha512).(Sum|Sum256|Sum512)
  - class: xss header log sql xpath ldap command code template
    call: encoding/base64.*.EncodeToString
guards:
  - call: strconv.(Atoi|ParseInt|ParseUint|ParseFloat|ParseBool) github.com/google/uuid.Parse net/netip.ParseAddr
    class: all
    passes: no-error
  - call: net.ParseIP
    class: command sql code xss path
  - call: path/filepath.IsLocal io/fs.ValidPath
    class: path
propagators:
  - call: strconv.(Atoi|ParseInt|ParseUint|ParseFloat|ParseBool|Itoa|FormatInt|FormatUint|FormatBool) github.com/google/uuid.(Parse|MustParse) time.Parse
    op: number
  - call: len cap
    op: length
  - call: strings.(ToLower|ToUpper|TrimSpace|Trim|TrimPrefix|TrimSuffix|TrimLeft|TrimRight|Clone|Repeat) path/filepath.(ToSlash|FromSlash)
    op: same
  # Its keys are the struct's field names.
  - call: github.com/fatih/structs.Map
    op: clone
  - call: .(String|Bytes)
    op: edit
  - call: fmt.Sprintf
    op: format
  - call: fmt.(Sprint|Sprintln)
    op: concat
  - call: strings.Join
    op: join
  - call: (path|path/filepath).(Join|Clean) path/filepath.(Abs|EvalSymlinks)
    op: normalize
  - call: path/filepath.Rel
    op: normalize
    from: 1
  - call: net/url.JoinPath
    op: join-path
  - call: strings.(ReplaceAll|Replace)
    op: replace
  - call: .ReplaceAllString
    op: replace-pattern
    from: 0 self 1
  - call: regexp.(MustCompile|Compile)
    op: compile
  - call: .(MatchString|FindStringSubmatch|FindString)
    op: match
    from: 0 self
  - call: regexp.MatchString
    op: match
    from: 1 0
  - call: strings.(Contains|ContainsAny) slices.Contains
    op: contains
  - call: strings.Index
    op: position
  - call: strings.HasPrefix
    op: starts-with
  - call: strings.HasSuffix
    op: ends-with
  - call: strings.EqualFold
    op: resembles
  - call: net/url.(QueryUnescape|PathUnescape) html.UnescapeString
    restores: all
  - call: encoding/(base64|base32).*.DecodeString
    from: 0
    restores: all
  - call: encoding/(base64|base32).*.EncodeToString strings.NewReplacer.Replace
    from: 0
  - call: (encoding/json|encoding/xml|gopkg.in/yaml|sigs.k8s.io/yaml).Unmarshal
    from: 0
    to: 1
  - call: .(Decode|Read)
    from: self
    to: 0
  - call: io.(Copy|CopyN) copy
    from: 1
    to: 0
  - call: io.ReadFull
    from: 0
    to: 1
  - call: bytes.(NewBuffer|NewBufferString)
    op: builder
  - call: .(Write|WriteString|WriteByte|WriteRune) fmt.(Fprint|Fprintln) io.WriteString
    op: write
  - call: fmt.Fprintf
    op: write-format
  - call: append .(PushBack|PushFront)
    op: append
  - call: .(Get|Load)
    op: get
  - call: .(Store|Set|Add)
    op: put
  - call: delete
    op: remove
  - call: clear
    op: clear
  - call: new make
    op: new
  - call: .(Do|Go)
    op: run
    from: 0
  - call: reflect.ValueOf
    op: deliver
    when: file=.Call(
  - call: github.com/mehdihadeli/go-mediatr.(Send|Publish) github.com/ThreeDotsLabs/watermill/components/cqrs.*.(Send|SendWithModifiedMessage|Publish)
    op: deliver
    from: 0+
  - call: os/exec.Command
    op: command
    from: 0+
  - call: os/exec.CommandContext
    op: command
    from: 1+
  # What these decode is signed.
  - call: github.com/*/jwt*.ParseWithClaims github.com/*/jwt*.*.ParseWithClaims
    from: 0
  - call: github.com/gorilla/securecookie.*.Decode github.com/gorilla/securecookie.DecodeMulti
    op: clean
  - call: errors.New fmt.Errorf github.com/pkg/errors.(New|Errorf) github.com/labstack/echo.NewHTTPError github.com/gofiber/fiber.NewError connectrpc.com/connect.NewError
      google.golang.org/grpc/status.(Error|Errorf)
    op: error
  - call: github.com/pkg/errors.(Wrap|Wrapf|WithStack|WithMessage|WithMessagef)
    op: wrap-error
  - call: panic os.Exit log.(Fatal|Fatalf|Fatalln|Panic|Panicf)
    op: stop
  - call: os.(Stat|Lstat|Getenv|CreateTemp|TempFile) context.(WithValue|WithTimeout|WithCancel) mime.TypeByExtension
      golang.org/x/crypto/bcrypt.GenerateFromPassword net/http.DetectContentType github.com/gabriel-vasile/mimetype.Detect
    op: clean
