package construct

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/strs"
)

// checkErrorTexts reports the sending of an unforeseen exception's own words. That is a habit of
// a whole file, so it is reported once: where a database's error is sent, if anywhere.
func (s *scan) checkErrorTexts() {
	var places []ir.Node
	var worst ir.Node
	note := func(sent, cause ir.Node) {
		if sent.OK() {
			if places = append(places, sent); !worst.OK() && cause.Any(s.isQuery) {
				worst = sent
			}
		}
	}
	for catch := range s.file.Root().Find(ir.Catch) {
		if s.catchesAll(catch) {
			note(s.errorTextIn(catch, catch.Child(ir.Target)), catch.Parent().Child(ir.Body))
		}
	}
	for param := range s.file.Root().Find(ir.Param) {
		if callback := param.Parent(); strs.OneOf(param.Text(), "err", "error") && callback.Role() == ir.Arg && (s.isQuery(callback.Parent()) || isErrorMiddleware(callback)) {
			note(s.errorTextIn(callback, param), callback.Parent())
		}
	}
	if len(places) == 0 {
		return
	}
	severity, whose := errorInResponse.Severity, "A database error's"
	if !worst.OK() {
		severity, whose, worst = finding.Low, "An unforeseen error's", places[0]
	}
	var others []finding.Step
	for _, place := range slices.DeleteFunc(places, func(place ir.Node) bool { return place == worst }) {
		others = append(others, step(place, "and here"))
	}
	s.reportAs(severity, errorInResponse, worst, whose+" own text is sent to the client.", others...)
}

// isErrorMiddleware reports whether a function is the one that Express gives every error to.
func isErrorMiddleware(function ir.Node) bool {
	const parameters = 4
	return function.Count(ir.Parameter) == parameters && function.Parent().Child(ir.Callee).Text() == "use"
}

func (s *scan) isQuery(call ir.Node) bool {
	return call.Kind() == ir.Call && runsSQL(call) && (s.sqlOf(call).Has("select insert update delete") || strs.OneOf(call.Child(ir.Callee).Text(), "execute", "executeQuery"))
}

// catchesAll reports whether a clause takes every exception, or a database's.
func (s *scan) catchesAll(catch ir.Node) bool {
	kind := catch.Child(ir.Type)
	return !kind.OK() || s.file.Language == ir.JavaScript || strs.OneOf(ir.LastPart(kind.Text()), "Exception", "BaseException", "Throwable") ||
		strs.ContainsFold(kind.Source(), "sql", "psycopg", "operationalerror", "databaseerror")
}

// errorTextIn returns the place where a clause or a callback sends its error to the client.
func (s *scan) errorTextIn(catch, bound ir.Node) ir.Node {
	caught := s.Variable(bound)
	if caught == nil {
		return ir.Node{}
	}
	for _, use := range s.Uses(caught) {
		if member := use.Parent(); !catch.Contains(use) || optional(use) || (member.Kind() == ir.Member && !strs.OneOf(member.Text(), "message", "getMessage", "toString", "args")) {
			continue
		} else if member.Kind() == ir.Member {
			use = member
		}
		if !isForeseen(use, catch, bound.Text()) && s.sentAt(use, s.keepsText).OK() {
			return use
		}
	}
	return ir.Node{}
}

// isForeseen reports whether a use of an error lies in an inner clause or function, or under a test of the error's kind.
func isForeseen(use, catch ir.Node, name string) bool {
	for around := use.Enclosing(ir.If, ir.Catch, ir.Func); around != catch; around = around.Enclosing(ir.If, ir.Catch, ir.Func) {
		test := around.Child(ir.Test)
		if around.Kind() != ir.If || (test.Kind() != ir.Name && test.Any(func(node ir.Node) bool { return node.Kind() == ir.Name && node.Text() == name })) {
			return true
		}
	}
	return false
}

// keepsText reports whether a call gives back what it is given, in another form.
func (s *scan) keepsText(call ir.Node) bool {
	return reencodes(call) || strs.OneOf(call.Child(ir.Callee).Text(), "dict", "dumps", "stringify", "repr", "append", "push", "getMessage", "list")
}

// checkStoredSecret reports a record's password that is put into a response, or into what a model gives for one.
func (s *scan) checkStoredSecret(pair ir.Node) {
	value := pair.Child(ir.Value)
	if !mayNamePassword(pair.Text()) || !namesStoredPassword(pair.Text()) || pair.Parent().Kind() != ir.Map ||
		(value.Kind() != ir.Member && value.Kind() != ir.Index) || resolve.Binder(value).OK() {
		return
	}
	if part, _ := s.requestRead(value); part != "" || strs.PhraseOf(value.Source()).Has("form data body config settings env options props state errors") {
		return
	}
	s.examine(secretInResponse, pair)
	function := pair.Enclosing(ir.Func)
	serialises := pair.Parent().Parent().Kind() == ir.Return && strs.PhraseOf(function.Text()).Has("json dict serialize") &&
		strs.PhraseOf(function.Enclosing(ir.Class).Text()).EndsWith("user account customer")
	if serialises || s.sentAt(pair.Parent(), s.keepsText).OK() {
		s.report(secretInResponse, pair, "A user's stored password, or its hash, is sent to the client.")
	}
}

// checkUserRows reports rows of users, selected with their passwords, that are sent as they are.
func (s *scan) checkUserRows(query ir.Node) {
	if !strs.OneOf(query.Child(ir.Callee).Text(), "execute", "query") || !query.Child(ir.Arg).OK() {
		return
	}
	columns, table, _ := strings.Cut(strings.ToLower(s.Origin(query.Child(ir.Arg)).Source()), " from ")
	if !strings.HasPrefix(table, "users") || !(strings.HasSuffix(columns, "select *") && strs.ContainsFold(s.file.Source, "password") || strings.Contains(columns, "password")) {
		return
	}
	s.examine(secretInResponse, query)
	passes := func(call ir.Node) bool {
		return s.keepsText(call) || strs.OneOf(call.Child(ir.Callee).Text(), "jsonify", "json")
	}
	rows := s.derive(bodyAround(query), func(node ir.Node) bool { return node == query })
	sent := bodyAround(query).Search(func(arg ir.Node) bool {
		whole := arg.Role() == ir.Arg || arg.Role() == ir.Value && arg.Parent().Kind() == ir.Pair
		return whole && s.holdsRows(arg, query) && rows.reaches(arg) && strs.OneOf(s.sentAt(arg, passes).Child(ir.Callee).Text(), "jsonify", "json", "JsonResponse", "json_response")
	})
	if sent.OK() {
		s.report(secretInResponse, sent, "Users' rows are sent to the client with their passwords.", step(query, "selected here"))
	}
}

// checkUserRecord reports JavaScript's res.json(user), where the model has a password and does nothing to hide it.
func (s *scan) checkUserRecord(send ir.Node) {
	if s.file.Language != ir.JavaScript || !strs.OneOf(send.Child(ir.Callee).Text(), "json", "send") || !s.responds(send) {
		return
	}
	values := []ir.Node{send.Child(ir.Arg)}
	for pair := range send.Child(ir.Arg).Each(ir.Item) {
		values = append(values, pair.Child(ir.Value))
	}
	for _, value := range values {
		query := s.Origin(value).Child(ir.Value) // what is awaited
		model := query.Child(ir.Callee).Child(ir.Object)
		if model.Text() != "User" || !strs.PhraseOf(query.Child(ir.Callee).Text()).Has("find create") || strs.ContainsFold(query.Source(), "attributes", "select", "password") ||
			(query.Count(ir.Arg) > 1 && query.Nth(ir.Arg, 1).Kind() == ir.String) || strs.Contains(bodyAround(send).Source(), "delete ", "password = undefined", "password = null") {
			continue
		}
		s.examine(secretInResponse, send)
		if slices.ContainsFunc(s.filesBehind(model), func(file *ir.File) bool {
			return strs.ContainsFold(file.Whole(), "password") && !strs.ContainsFold(file.Whole(), "tojson", "select", "transform", "defaultscope", "private", "hidden", "plugin")
		}) && !s.reported(secretInResponse) {
			s.report(secretInResponse, send, "A user's whole record is sent to the client, with the password or its hash.", step(query, "loaded here"))
		}
	}
}

// holdsRows reports whether an expression is nothing but what a query fetched.
func (s *scan) holdsRows(expr, query ir.Node) bool {
	var fetched bool
	if expr.Kind() == ir.Member {
		fetched = expr.Text() == "rows" && s.Origin(expr.Child(ir.Object)).Child(ir.Value) == query // what is awaited
	} else if expr.Kind() == ir.Name {
		defs := s.localDefs(expr)
		fetched = len(defs) == 1 && strs.OneOf(resolve.Assigned(defs[0]).Child(ir.Callee).Text(), "fetchall", "fetchone")
	}
	return fetched && !strs.Contains(bodyAround(expr).Source(), ".pop(", "del ", "delete ")
}

func namesStoredPassword(name string) bool {
	w := strs.PhraseOf(name)
	return namesPassword(name) && !w.Has("new confirm") || (len(w) == 2 && w.Has(passwordWords) && w.Has("hash hashed digest"))
}

// checkSerializer reports a serialiser of users that gives out every column, or the password.
func (s *scan) checkSerializer(meta ir.Node) {
	outer := meta.Enclosing(ir.Class)
	if meta.Text() != "Meta" || !strs.ContainsFold(outer.Child(ir.Base).Source(), "modelserializer") {
		return
	}
	var model, fields ir.Node
	for field := range meta.Find(ir.Assign) {
		switch field.Child(ir.Target).Text() {
		case "model":
			model = field.Child(ir.Value)
		case "fields":
			fields = field
		}
	}
	if !fields.OK() || !strs.PhraseOf(model.Source()).EndsWith("user model") || !strs.ContainsFold(model.Source(), "user") {
		return
	}
	s.examine(secretInResponse, fields)
	lists := fields.Any(func(name ir.Node) bool {
		return name.Kind() == ir.String && strs.OneOf(name.Text(), "__all__", "password")
	})
	if lists && !strs.ContainsFold(outer.Source(), "write_only", "to_representation") && !strs.PhraseOf(outer.Text()).Has("login register registration signup create password") {
		s.report(secretInResponse, fields, fmt.Sprintf("%s gives out each user's password hash.", outer.Text()))
	}
}

// checkEnumeration reports a sign-in that answers an unknown user in other words than a wrong password.
func (s *scan) checkEnumeration(function ir.Node) {
	var unknown, wrong ir.Node
	for text := range function.Find(ir.String) {
		if call := text.Enclosing(ir.Call); text.Role() == ir.Doc || isLogCall(call) || isPrint(call) || len(text.Text()) > longestMessage {
			continue
		}
		w := strs.PhraseOf(text.Text())
		account, password := w.Has("user username email account"), w.Has("password")
		switch denial := w.Has("incorrect invalid wrong") || w.HasPair("not", "correct match valid"); {
		case account && !password && (w.HasPair("not t", "found exist exists registered") || w.HasPair("no", "such user account") || w.Has("unknown") ||
			w.HasPair("incorrect invalid wrong", "username user")):
			unknown = text
		case password && denial && !w.Has("or and old current credentials") && !(account && w.HasPair("username email user", "password")):
			wrong = text
		}
	}
	name := strs.PhraseOf(resolve.CalledAs(function) + " " + function.Child(ir.Decorator).Source() + " " + function.Parent().Child(ir.Arg).Text() + " " + function.Enclosing(ir.Class).Text())
	if unknown.OK() && wrong.OK() && bodyAround(unknown).Contains(wrong) && (name.Has("login signin authenticate auth") || name.HasPair("sign log", "in")) {
		s.report(userEnumeration, unknown, "This answer tells anyone which accounts exist.", step(wrong, "a wrong password is answered here"))
	}
}

const longestMessage = 120
