package proof

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/routes"
)

// account is a name and a password. The workspace's own exists only in the copy.
type account struct{ name, password string }

// visitor is what a browser or a client would remember.
type visitor struct {
	cookies map[string]string
	// credentials are the headers that sign a request.
	credentials          http.Header
	formField, formToken string
}

func newVisitor() *visitor {
	token := marker() + marker() // Django takes any token of this length that its cookie repeats
	return &visitor{cookies: map[string]string{"csrftoken": token}, credentials: http.Header{}, formField: "csrfmiddlewaretoken", formToken: token}
}

func (v *visitor) header() http.Header {
	header := v.credentials.Clone()
	for name, value := range v.cookies {
		header.Add("Cookie", name+"="+value)
	}
	for _, name := range []string{"X-CSRFToken", "X-CSRF-Token", "X-XSRF-Token"} {
		header.Set(name, v.formToken)
	}
	return header
}

var replyPatterns = sync.OnceValue(func() (p struct{ form, formToken, bearer *regexp.Regexp }) {
	p.form = regexp.MustCompile(`(?i)<input[^>]*name=["']?(\w*(?:csrf|xsrf)\w*)[^>]*>`)
	p.formToken = regexp.MustCompile(`value=["']([^"']+)`)
	p.bearer = regexp.MustCompile(`(?i)"(?:access|(?:access|auth|session|api)?_?token|jwt|api_?key)"\s*:\s*"([^"]+)"`)
	return p
})

// learn takes over a reply's cookies and tokens, and names those that may be a sign-in.
func (v *visitor) learn(r reply) (gained []string) {
	for _, line := range r.header.Values("Set-Cookie") {
		name, value, _ := strings.Cut(strings.Split(line, ";")[0], "=")
		if v.cookies[name] = value; mentions(name, "csrf", "xsrf") {
			v.formToken = value
		} else {
			gained = append(gained, name)
		}
	}
	if input := replyPatterns().form.FindStringSubmatch(r.body); input != nil {
		if value := replyPatterns().formToken.FindStringSubmatch(input[0]); value != nil {
			v.formField, v.formToken = input[1], value[1]
		}
	}
	if token := replyPatterns().bearer.FindStringSubmatch(r.body); token != nil {
		v.credentials.Set("Authorization", "Bearer "+token[1])
		gained = append(gained, "a token")
	}
	slices.Sort(gained)
	return gained
}

func (a *application) visit(v *visitor, path string) (gained []string) {
	return v.learn(a.send(v, Request{Method: http.MethodGet, Path: path, Input: restOfPath}.with(ordinary, v), nil))
}

// login holds the ways to sign in that have not been tried yet. Each gives a visitor, or nil.
type login struct{ ways []func() *visitor }

const (
	mostVisitors = 32
	mostAccounts = 120
	// shortAnswer is the size below which a body is taken to say yes or no, and to hold nothing that varies.
	shortAnswer = 100
	// sessionPath is where serve.py hands out a session of a Flask application, as its test client would.
	sessionPath = "/.lingflow/session"
)

// visitor returns the anonymous visitor for 0, and then each that could sign in. It is nil past the last.
func (a *application) visitor(ctx context.Context, n int) *visitor {
	if n > 0 && a.login == nil {
		a.login = a.planLogin()
	}
	for n >= len(a.visitors) && n < mostVisitors && len(a.login.ways) > 0 && ctx.Err() == nil && !a.down {
		if v := a.login.ways[0](); v != nil {
			a.visitors = append(a.visitors, v)
		}
		a.login.ways = a.login.ways[1:]
	}
	if n >= len(a.visitors) {
		return nil
	}
	return a.visitors[n]
}

var loginWords = []string{"login", "signin", "sign-in", "sign_in"}

// planLogin registers lingflow's own account, and lists the ways in: that account, the seeded rows, the
// accounts that the project's own code sets up for development, a test client's session, and keys in headers.
func (a *application) planLogin() *login {
	l, known := &login{}, a.writtenCredentials()
	for _, door := range a.doors("register", "signup", "sign-up", "sign_up", "createuser", "create_user", "createaccount", "create_account") {
		a.submit(door, a.account)
	}
	own := []account{a.account, {emailOf(a.account.name), a.account.password}, {"admin", a.account.password}}
	accounts := slices.Concat(own, a.seed.accounts(), known.accounts(mostAccounts))
	doors, refusals := a.doors(append([]string{"token", "session", "auth"}, loginWords...)...), map[int]string{}
	for index, door := range doors {
		v, refusal := a.submit(door, account{marker(), marker()})
		if refusals[index] = refusal; v != nil { // it may take any name
			l.ways = append(l.ways, func() *visitor { return v })
		}
	}
	for _, who := range accounts {
		for index, door := range doors {
			l.ways = append(l.ways, func() *visitor {
				if v, answer := a.submit(door, who); answer != refusals[index] {
					return v
				}
				return nil
			})
		}
	}
	l.ways = append(l.ways, func() *visitor {
		v := newVisitor()
		request := Request{Method: http.MethodPost, Path: sessionPath, Input: restOfPath, Encoding: asJSON, Fields: known.sessionKeys}
		if r := a.send(v, request.with(ordinary, v), a.seed); r.body == sessionPath && len(v.learn(r)) > 0 {
			return v
		}
		return nil
	})
	for _, header := range known.headers() {
		l.ways = append(l.ways, func() *visitor {
			v := newVisitor()
			v.credentials = header
			return v
		})
	}
	return l
}

// doors returns the requests that the application answers, of the routes whose last part has one of the words.
func (a *application) doors(words ...string) (found []Request) {
	declared := a.routesIn(a.launcher.root, a.launcher.language)
	var named []route
	for _, r := range declared {
		parts := strings.Split(strings.TrimSuffix(r.Path, "/"), "/")
		last := parts[len(parts)-1]
		if r.Method != http.MethodGet && r.Method != http.MethodDelete && mentions(last+" "+r.Handler.Text(), words...) && !mentions(last, "out") {
			r.Method = http.MethodPost
			named = append(named, r)
		}
	}
	if len(declared) > 0 && slices.Contains(words, "login") { // those that a framework brings along
		for _, path := range []string{"/login", "/admin/login"} {
			named = append(named, route{routes.Route{Method: http.MethodPost, Path: path, Node: declared[0].Node}})
		}
	}
	const most = 8
	absent := a.statusAt("/" + marker())
	for _, e := range endpointsOf(named, a.prefixes(a.launcher.root, a.launcher.language)) {
		status := a.statusAt(e.path)
		if len(found) < most && !slices.Contains([]int{http.StatusNotFound, http.StatusMethodNotAllowed, http.StatusPermanentRedirect, http.StatusTemporaryRedirect}, status) &&
			(status != absent || e.path == e.route.Path) {
			found = append(found, Request{Method: e.method, Path: e.path, Encoding: asForm}, Request{Method: e.method, Path: e.path, Encoding: asJSON})
			found = append(found, a.exactDoors(e)...)
		}
	}
	return found
}

// exactDoors returns a request for each type with a password that a handler reads: it may refuse other fields, or need its own.
func (a *application) exactDoors(e endpoint) (found []Request) {
	reader := fieldReader{index: resolve.Of(a.Project), seen: map[ir.Node]bool{}}
	reader.read(e.route.Handler)
	for _, shape := range reader.shapes {
		for _, name := range slices.Sorted(maps.Keys(shape)) {
			if mentions(name, "pass") {
				found = append(found, Request{Method: e.method, Path: e.path, Encoding: asJSON, Input: name, Fields: shape})
				break
			}
		}
	}
	return found
}

func (a *application) statusAt(path string) int {
	v := newVisitor()
	return a.send(v, Request{Method: http.MethodPost, Path: path, Input: "username"}.with(marker(), v), nil).status
}

// submit fills in a form as a new visitor. It returns that visitor if it was given
// something to come back with, and a summary of the answer.
func (a *application) submit(door Request, who account) (*visitor, string) {
	v := newVisitor()
	earlier := a.visit(v, door.Path) // a session may begin before the sign-in
	door.Input, door.Fields = cmp.Or(door.Input, "password"), a.filledIn(door.Fields, who)
	r := a.send(v, door.with(who.password, v), a.seed)
	gained := v.learn(r)
	summary := fmt.Sprint(r.status, r.header.Get("Location"), gained)
	if len(r.body) < shortAnswer {
		summary += strings.ReplaceAll(r.body, who.name, "")
	}
	if len(earlier)+len(gained) == 0 || r.status >= http.StatusBadRequest {
		return nil, summary
	}
	return v, summary
}

// filledIn returns a door's own fields, or else all the usual ones, with an account in them.
func (a *application) filledIn(own map[string]any, who account) map[string]any {
	fields := maps.Clone(own)
	if own == nil {
		fields = map[string]any{}
		for name := range strings.FieldsSeq(usualFields) {
			fields[name] = ordinary
		}
	}
	for name := range fields {
		switch leaf := leafOf(name); {
		case mentions(leaf, "pass", "pw", "confirm"):
			fields[name] = who.password
		case mentions(leaf, "email") && who == a.account:
			fields[name] = emailOf(who.name)
		case mentions(leaf, "email", "user", "name", "login"):
			fields[name] = who.name
		}
	}
	return fields
}

const usualFields = `email username user name login user_name userName
	pass passwd pw pwd password1 password2 confirm confirm_password confirmPassword`

func emailOf(name string) string { return name + "@example.com" }
