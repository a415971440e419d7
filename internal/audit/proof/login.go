package proof

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/routes"
	"github.com/lingflow/lingflow/internal/strs"
)

// account is a name and a password. The workspace's own exists only in the copy.
type account struct{ name, password string }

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

var (
	loginWords    = []string{"login", "signin", "sign-in", "sign_in"}
	registerWords = []string{"register", "signup", "sign-up", "sign_up", "createuser", "create_user", "createaccount", "create_account"}
)

// planLogin registers lingflow's own account, and lists the ways in: that account, the seeded rows, the
// accounts that the project's own code sets up for development, a test client's session, and keys in headers.
func (a *application) planLogin() *login {
	for _, form := range a.forms(registerWords...) {
		a.submit(form, a.account)
	}
	known := a.writtenCredentials()
	own := []account{a.account, {emailOf(a.account.name), a.account.password}, {"admin", a.account.password}}
	ways := a.waysByPassword(slices.Concat(own, a.seed.accounts(), known.accounts(mostAccounts)))
	ways = append(ways, func() *visitor { return a.testSession(known.sessionKeys) })
	for _, header := range known.headers() {
		ways = append(ways, func() *visitor {
			v := newVisitor()
			v.credentials = header
			return v
		})
	}
	return &login{ways}
}

// waysByPassword tries each account in each form. One counts if it is answered otherwise than a made-up account.
func (a *application) waysByPassword(accounts []account) (ways []func() *visitor) {
	forms := a.forms(append([]string{"token", "session", "auth"}, loginWords...)...)
	refusals := make([]string, len(forms))
	for index, form := range forms {
		var v *visitor
		if v, refusals[index] = a.submit(form, account{marker(), marker()}); v != nil { // it may take any name
			ways = append(ways, func() *visitor { return v })
		}
	}
	for _, who := range accounts {
		for index, form := range forms {
			ways = append(ways, func() *visitor {
				if v, answer := a.submit(form, who); answer != refusals[index] {
					return v
				}
				return nil
			})
		}
	}
	return ways
}

// testSession returns a visitor with a Flask session that holds the keys, or nil.
func (a *application) testSession(keys map[string]any) *visitor {
	v := newVisitor()
	request := Request{Method: http.MethodPost, Path: sessionPath, Input: restOfPath, Encoding: asJSON, Fields: keys}
	if r := a.send(v, request.with(ordinary, v), a.seed); r.body == sessionPath && len(v.learn(r)) > 0 {
		return v
	}
	return nil
}

// forms returns the requests that the application answers, of the routes whose last part has one of the words.
func (a *application) forms(words ...string) (found []Request) {
	declared := a.routesIn(a.launcher.root, a.launcher.language)
	var named []route
	for _, r := range declared {
		parts := strings.Split(strings.TrimSuffix(r.Path, "/"), "/")
		last := parts[len(parts)-1]
		if r.Method != http.MethodGet && r.Method != http.MethodDelete && strs.ContainsFold(last+" "+r.Handler.Text(), words...) && !strs.ContainsFold(last, "out") {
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
			found = append(found, a.typedForms(e)...)
		}
	}
	return found
}

// typedForms returns a request for each type with a password that a handler reads: it may refuse other fields, or need its own.
func (a *application) typedForms(e endpoint) (found []Request) {
	reader := newFieldReader(resolve.Of(a.Project))
	reader.read(e.route.Handler)
	for _, shape := range reader.shapes {
		for _, name := range slices.Sorted(maps.Keys(shape)) {
			if strs.ContainsFold(name, "pass") {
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
func (a *application) submit(form Request, who account) (*visitor, string) {
	v := newVisitor()
	earlier := a.visit(v, form.Path) // a session may begin before the sign-in
	form.Input, form.Fields = cmp.Or(form.Input, "password"), a.filledIn(form.Fields, who)
	r := a.send(v, form.with(who.password, v), a.seed)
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

// filledIn returns a form's own fields, or else all the usual ones, with an account in them.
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
		case strs.ContainsFold(leaf, "pass", "pw", "confirm"):
			fields[name] = who.password
		case strs.ContainsFold(leaf, "email") && who == a.account:
			fields[name] = emailOf(who.name)
		case strs.ContainsFold(leaf, "email", "user", "name", "login"):
			fields[name] = who.name
		}
	}
	return fields
}

const usualFields = `email username user name login user_name userName
	pass passwd pw pwd password1 password2 confirm confirm_password confirmPassword`

func emailOf(name string) string { return name + "@example.com" }
