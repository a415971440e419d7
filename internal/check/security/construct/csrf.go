package construct

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/cache"
	"github.com/lingflow/lingflow/internal/check"
	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/routes"
	"github.com/lingflow/lingflow/internal/strs"
)

// formFacts are what one file shows of an application's forms. That an application
// has no CSRF protection at all is known only from all of its files.
type formFacts struct {
	sessions bool // it keeps the user in a cookie
	form     bool // it has a form that is posted
	defence  bool // it has to do with a CSRF token, SameSite, or a framework that brings its own
	weight   int  // how much is at stake in its weightiest handler; 0 if it has none
	handler  finding.Place
	scope    string
}

func (f formFacts) encode() []byte {
	if f == (formFacts{}) {
		return nil
	}
	var w cache.Writer
	w.Bool(f.sessions)
	w.Bool(f.form)
	w.Bool(f.defence)
	for _, n := range []int{f.weight, f.handler.Line, f.handler.Column, f.handler.EndLine, f.handler.EndColumn} {
		w.Int(n)
	}
	w.String(f.scope)
	return w.Bytes()
}

func decodeFormFacts(file string, data []byte) formFacts {
	r := cache.NewReader(data)
	return formFacts{
		sessions: r.Bool(), form: r.Bool(), defence: r.Bool(), weight: r.Int(),
		handler: finding.Place{Path: file, Line: r.Int(), Column: r.Int(), EndLine: r.Int(), EndColumn: r.Int()}, scope: r.String(),
	}
}

const templateExtensions strs.List = ".html .htm .jinja .jinja2 .j2 .tpl .tmpl .gohtml .gtpl .ejs .hbs .handlebars .njk .pug .jade .jsp .ftl .vm .xml"

// formFactsOf reads a source file or a template, and nothing beyond it.
func formFactsOf(source *project.Source) (facts formFacts) {
	text := source.Text().Source
	if source.Language == "" && !templateExtensions.Has(path.Ext(source.Path)) {
		return facts
	}
	facts.form = (strings.Contains(text, "<form") || strings.Contains(text, "form(")) && strs.Contains(text, `="post"`, `="POST"`, "='post'", "='POST'", "=post", "=POST")
	if source.Language == "" {
		facts.defence = strs.Contains(text, "csrf_token", "csrfToken", "_csrf", "xsrf_form", "hidden_tag", "csrfField", "spring-security", "starter-security")
		return facts
	}
	if !strs.Contains(text, "ession", "equest", "req.body", "ookie", "srf", "SRF", "surf", "lusca", "flask", "fastapi", "tornado", "django", "net/http", "springframework") {
		return facts
	}
	source.IR().Root().Walk(func(node ir.Node) bool {
		switch node.Kind() {
		case ir.Import, ir.Name, ir.Member, ir.Pair, ir.TypeName:
			facts.note(node.Text(), node)
		case ir.String:
			if node.Role() == ir.Key || node.Parent().Child(ir.Callee).Text() == "require" {
				facts.note(node.Text(), node)
			}
		case ir.Call:
			facts.sessions = facts.sessions || (strs.OneOf(node.Child(ir.Callee).Text(), "set_cookie", "cookie") && strs.PhraseOf(node.Child(ir.Arg).Text()).Has("session sessionid auth"))
		case ir.Func:
			if weight := sensitivityOf(node); weight > facts.weight {
				facts.weight, facts.handler, facts.scope = weight, findingAt(csrfOff, node, "").Place, finding.ScopeOf(node)
			}
		}
		return true
	})
	return facts
}

func (f *formFacts) note(name string, node ir.Node) {
	switch name {
	case "csurf", "lusca", "flask_wtf", "flask_seasurf", "flask_security", "FlaskForm", "NewCrossOriginProtection", "github.com/justinas/nosurf":
		f.defence = true
	case "sameSite", "SameSite", "samesite", "same_site", "SESSION_COOKIE_SAMESITE":
		f.defence = f.defence || strs.ContainsFold(node.Enclosing(ir.Assign, ir.Map, ir.Call).Source(), "lax", "strict")
	case "flask_login", "aiohttp_session", "SessionMiddleware", "set_secure_cookie", "set_signed_cookie", "express-session", "cookie-session", "koa-session",
		"HttpSession", "getSession", "github.com/gorilla/sessions", "github.com/gin-contrib/sessions":
		f.sessions = true
	case "flask":
		f.sessions = f.sessions || node.Child(ir.Key).Text() == "session"
	default:
		f.defence = f.defence || isDefence(name, node)
	}
}

// isDefence tells a CSRF token, its middleware or a framework that brings them from a page that is only named for CSRF.
func isDefence(name string, node ir.Node) bool {
	if node.Kind() == ir.Import && (strings.HasPrefix(name, "django") || strings.HasPrefix(name, "org.springframework.security")) {
		return true
	}
	if (!strings.Contains(name, "srf") && !strings.Contains(name, "SRF")) || !strs.ContainsFold(name, "csrf", "xsrf") {
		return false
	}
	return node.Kind() == ir.Import || node.Kind() == ir.String || node.Kind() == ir.Pair || node.Role() == ir.Callee || node.Role() == ir.Decorator ||
		strs.PhraseOf(name).Has("token csrftoken protect protection middleware filter guard interceptor check verify validate cookies header")
}

// What is found in a handler that reads a form, and in one that stores something.
const (
	formReads  strs.List = "request.form request.post( get_argument( get_body_argument( Form( req.body FormValue( getParameter( @RequestParam @ModelAttribute"
	writeSigns strs.List = "commit save Save update Update UPDATE insert Insert INSERT delete Delete DELETE change("
)

// sensitivityOf weighs a function that stores what a form sent. It is 0 for any other.
func sensitivityOf(function ir.Node) int {
	text := function.Source()
	if strings.HasPrefix(text, "@GetMapping") || !formReads.OccursIn(text) || !writeSigns.OccursIn(text) || function.Child(ir.Body).Any(isHandlerWithin) {
		return 0
	}
	name := handlerWords(function)
	switch {
	case name.Has("register signup signin forgot reset install setup") || name.Has("login") && !name.HasPair("login", "required"):
		return 0
	case name.Has("password transfer pay payment withdraw"):
		return 3
	case name.Has("email profile account settings admin role delete user"):
		return 2
	}
	return 1
}

// isHandlerWithin tells a function that registers handlers from one of them.
func isHandlerWithin(node ir.Node) bool {
	return node.Kind() == ir.Func && (node.Child(ir.Decorator).OK() || strs.OneOf(node.Child(ir.Parameter).Text(), "req", "request", "w"))
}

// Tree reports each application that has cookie sessions and forms, and no CSRF protection anywhere.
// An application is the files under the nearest manifest.
func Tree(_ context.Context, pass *check.Pass) (result check.Result, _ error) {
	roots := map[string]bool{}
	for _, file := range pass.Files {
		if layout.IsManifest(file.Path) && !layout.IsVendored(file.Path) {
			roots[path.Dir(file.Path)] = true
		}
	}
	applications := map[string]formFacts{}
	for index, file := range pass.Files {
		if len(pass.Facts[index]) == 0 {
			continue
		}
		root := path.Dir(file.Path)
		for root != "." && !roots[root] {
			root = path.Dir(root)
		}
		applications[root] = applications[root].with(decodeFormFacts(file.Path, pass.Facts[index]))
	}
	for _, all := range applications {
		if all.sessions && all.form && all.weight > 0 && !all.defence {
			found := csrfOff.In(all.handler, "The application has cookie sessions and no CSRF protection, so another site can submit this form and its others.")
			found.Scope = all.scope
			result.Findings = append(result.Findings, found)
		}
	}
	slices.SortFunc(result.Findings, finding.WorstFirst)
	return result, nil
}

func (f formFacts) with(other formFacts) formFacts {
	f.sessions, f.form, f.defence = f.sessions || other.sessions, f.form || other.form, f.defence || other.defence
	if other.weight > f.weight {
		f.weight, f.handler, f.scope = other.weight, other.handler, other.scope
	}
	return f
}

// needsNoCSRF reports whether the code around shows that no cookie authenticates the request.
func (s *scan) needsNoCSRF(node ir.Node) bool {
	body := bodyAround(node)
	if s.bodyMentions(node, "stateless webhook signature bearer jwt api_key apikey") {
		return true
	}
	for decorator := range body.Each(ir.Decorator) {
		if strs.PhraseOf(guardName(decorator)).Has("cors token key hmac oauth") || slices.ContainsFunc(s.codeOf(decorator), s.demandsToken) {
			return true
		}
	}
	hasSecretPath := func(route routes.Route) bool { return strs.PhraseOf(route.Path).Has("token secret") }
	return body.Kind() == ir.Func && (slices.ContainsFunc(s.routesOf(body), hasSecretPath) || remember(s, body, "a secret header", func() bool { return s.testsSecretHeader(body) }))
}

// demandsToken reports whether a guard turns away those who have no token, and takes no session in its place.
func (s *scan) demandsToken(guard ir.Node) bool {
	code := codeText(guard)
	return strs.PhraseOf(code).Has("token apikey bearer") && refusals.OccursInFold(guard.Source()) &&
		!strs.ContainsFold(code, "current_user", "is_authenticated", "cookie") &&
		!guard.Any(func(node ir.Node) bool { return node.Text() == "session" && isUsedAsWebSession(node) })
}

// testsSecretHeader reports whether a handler has a condition on a secret in a header, which no form can send.
func (s *scan) testsSecretHeader(handler ir.Node) bool {
	secret := s.derive(handler, func(node ir.Node) bool {
		part, key := s.requestRead(node)
		return part == inHeader && strs.PhraseOf(key).Has("token key secret")
	})
	return !handler.Any(s.isSessionUser) && handler.Any(func(node ir.Node) bool { return node.Role() == ir.Test && secret.reaches(node) })
}

func (s *scan) isSessionUser(node ir.Node) bool {
	return (node.Kind() == ir.Name || node.Kind() == ir.Member) && s.isIdentity(node)
}
