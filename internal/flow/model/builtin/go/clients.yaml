# What connects to an address that it is given.
types:
  - name: net/http.DefaultClient
    is: net/http.Client
sinks:
  - class: ssrf
    call: net/http.(Get|Head|Post|PostForm) net/http.Client.(Get|Head|Post|PostForm) net/http/httputil.NewSingleHostReverseProxy
      net/http/httputil.ProxyRequest.SetURL net/smtp.(Dial|SendMail)
      github.com/go-resty/resty.*.(Get|Head|Post|Put|Patch|Delete|Options|SetBaseURL|SetHostURL|SetProxy)
      github.com/hashicorp/go-retryablehttp.(Get|Head|Post|PostForm) github.com/hashicorp/go-retryablehttp.(Client|NewClient).(Get|Head|Post|PostForm)
      github.com/gorilla/websocket.(Dialer|DefaultDialer).Dial github.com/go-ldap/ldap.DialURL google.golang.org/grpc.(Dial|NewClient)
      github.com/*/shoutrrr.Send github.com/mmcdole/gofeed.*.(ParseURL|ParseURLWithContext) github.com/go-shiori/go-readability.FromURL
      github.com/gocolly/colly.*.Visit github.com/chromedp/chromedp.Navigate
  - class: ssrf
    call: net/http.NewRequest net.(Dial|DialTimeout) net.Dialer.Dial crypto/tls.Dial golang.org/x/crypto/ssh.Dial
      github.com/go-resty/resty.*.Execute github.com/hashicorp/go-retryablehttp.NewRequest github.com/valyala/fasthttp.(Get|Post)
      github.com/gorilla/websocket.(Dialer|DefaultDialer).DialContext google.golang.org/grpc.DialContext github.com/*/shoutrrr.NewSender
    args: 1
  - class: ssrf
    call: net/http.NewRequestWithContext (net|crypto/tls).Dialer.DialContext crypto/tls.DialWithDialer
      github.com/hashicorp/go-retryablehttp.NewRequestWithContext
    args: 2
  - class: ssrf
    call: github.com/*/shoutrrr.CreateSender
    args: 0+
  - class: ssrf
    set: github.com/go-git/go-git.CloneOptions.URL github.com/go-git/go-git.(Pull|Fetch|Push)Options.RemoteURL github.com/go-git/go-git/config.RemoteConfig.URLs
  - class: path
    call: github.com/go-resty/resty.*.SetOutput github.com/go-git/go-git.(PlainClone|PlainInit|PlainOpen|PlainOpenWithOptions)
    form: text
  - class: path
    call: github.com/go-resty/resty.*.SetFile github.com/go-git/go-git.PlainCloneContext
    args: 1
    form: text
