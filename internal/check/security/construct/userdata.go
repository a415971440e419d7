package construct

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/strs"
)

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
	if !strings.HasPrefix(table, "users") || !(strings.HasSuffix(columns, "select *") && s.fileMentions("password") || strings.Contains(columns, "password")) {
		return
	}
	s.examine(secretInResponse, query)
	fetched := s.firstSink(query, "rows", itselfIf(func(arg ir.Node) bool { return s.holdsFetched(arg) && s.isSentAsJSON(arg) }))
	awaited := s.nodesBy(s.file, ir.Member, "rows that are sent", func(arg ir.Node) string {
		if result := arg.Child(ir.Object); arg.Text() == "rows" && s.isSentAsJSON(arg) {
			if from := s.Origin(result).Child(ir.Value); from.OK() && bodyAround(from).Contains(arg) {
				return strconv.Itoa(from.ID())
			}
		}
		return ""
	})[strconv.Itoa(query.ID())]
	if sent := earlier(fetched, cmp.Or(awaited...)); sent.OK() {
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
			(query.Count(ir.Arg) > 1 && query.Nth(ir.Arg, 1).Kind() == ir.String) || s.bodySpells(send, "delete ", "password = undefined", "password = null") {
			continue
		}
		s.examine(secretInResponse, send)
		if slices.ContainsFunc(s.filesBehind(model), func(file *ir.File) bool {
			return s.mentions(file, "password") && !s.mentions(file, "tojson select transform defaultscope private hidden plugin")
		}) && !s.reported(secretInResponse) {
			s.report(secretInResponse, send, "A user's whole record is sent to the client, with the password or its hash.", step(query, "loaded here"))
		}
	}
}

// holdsFetched reports whether a name is nothing but what a cursor fetched.
func (s *scan) holdsFetched(name ir.Node) bool {
	if name.Kind() != ir.Name {
		return false
	}
	defs := s.localDefs(name)
	return len(defs) == 1 && strs.OneOf(resolve.Assigned(defs[0]).Child(ir.Callee).Text(), "fetchall", "fetchone")
}

// isSentAsJSON reports whether an argument or a field goes to the client whole.
func (s *scan) isSentAsJSON(value ir.Node) bool {
	passes := func(call ir.Node) bool {
		return s.keepsText(call) || strs.OneOf(call.Child(ir.Callee).Text(), "jsonify", "json")
	}
	whole := value.Role() == ir.Arg || value.Role() == ir.Value && value.Parent().Kind() == ir.Pair
	return whole && !s.bodySpells(value, ".pop(", "del ", "delete ") &&
		strs.OneOf(s.sentAt(value, passes).Child(ir.Callee).Text(), "jsonify", "json", "JsonResponse", "json_response")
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
