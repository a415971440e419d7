package architecture

import (
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/strs"
)

// candidates returns the APIs that a call may be, by its last name alone.
func (s *scan) candidates(call ir.Node) []*api { return s.apis.find(call.Child(ir.Callee).Text()) }

// effectOf returns what a call does, or 0. It never answers runsSQL.
func (s *scan) effectOf(call ir.Node) effect {
	for _, candidate := range s.candidates(call) {
		switch {
		case !s.isCallOf(call, candidate):
		case candidate.effect != runsSQL:
			return candidate.effect
		case verbOf(s.statementOf(call)) == "select":
			return readsRows
		default:
			return writesRows
		}
	}
	return 0
}

// isCallOf makes the cheap tests first.
func (s *scan) isCallOf(call ir.Node, candidate *api) bool {
	switch {
	case candidate.hint != "" && !s.mentions(candidate.hint), candidate.via != "" && !goesVia(call, candidate.via):
		return false
	case candidate.fills && call.Child(ir.Arg).Text() != "&" && call.Nth(ir.Arg, 1).Text() != "&":
		return false
	case candidate.takesModel && (call.Count(ir.Arg) < 2 || !isClassName(call.Child(ir.Arg))):
		return false
	case candidate.effect == runsSQL:
		return s.statementOf(call) != ""
	case candidate.on != "":
		return s.libraryName(call, candidate.on) != ""
	}
	return candidate.via != "" || !s.isOwnCode(call)
}

func isClassName(expr ir.Node) bool {
	name := expr.SimpleName()
	return (expr.Kind() == ir.Name || expr.Kind() == ir.Member) && strs.IsCapitalised(name) && name != strings.ToUpper(name)
}

func (s *scan) mentions(word string) bool {
	known, asked := s.mentioned[word]
	if !asked {
		known = strings.Contains(s.file.Source, word)
		s.mentioned[word] = known
	}
	return known
}

// goesVia reports whether a name in a call's receiver has one of the endings. One
// that starts with a dot must be the whole name.
func goesVia(call ir.Node, endings strs.List) bool {
	for link := receiverOf(call); link.OK(); link = receiverOf(link) {
		if endings.Any(func(ending string) bool { return hasEnding(link.SimpleName(), ending) }) {
			return true
		}
	}
	return false
}

func hasEnding(name, ending string) bool {
	if whole, exact := strings.CutPrefix(ending, "."); exact {
		return name == whole
	}
	return len(name) >= len(ending) && strings.EqualFold(name[len(name)-len(ending):], ending)
}

// receiverOf returns the link before this one in a chain of calls and members.
func receiverOf(link ir.Node) ir.Node { return link.Uncalled().Child(ir.Object) }

// libraryName returns the call's resolved name, if it starts with one of the prefixes.
// What a response or a result offers is not the library's own call: requests.get().json().get.
func (s *scan) libraryName(call ir.Node, prefixes strs.List) string {
	for _, name := range s.Targets(call).Names() {
		if prefixes.HasPrefixOf(name) && !readsResponse(name) {
			return name
		}
	}
	return ""
}

func readsResponse(name string) bool {
	return responseParts.OccursIn(strings.TrimSuffix(name, ir.LastPart(name)))
}

// isOwnCode reports whether a call runs a function that the project has written out.
func (s *scan) isOwnCode(call ir.Node) bool {
	return slices.ContainsFunc(s.Targets(call).Nodes(resolve.Function), func(function ir.Node) bool { return function.Child(ir.Body).OK() })
}

// statementOf returns the SQL among a call's first arguments, in lower case and
// with "…" for what is computed, or "".
func (s *scan) statementOf(call ir.Node) string {
	for position := range 3 {
		argument := call.Nth(ir.Arg, position)
		if text := s.textOf(argument, 2); len(text) > len("select 1") && verbOf(text) != "" {
			return strings.ToLower(text)
		}
		if argument.Kind() == ir.String || s.file.Language != ir.Go { // only Go puts a context or a destination first
			break
		}
	}
	return ""
}

// textOf follows at most hops variables, and only those that are named like SQL or like a constant.
func (s *scan) textOf(expr ir.Node, hops int) string {
	switch expr.Kind() {
	case ir.String:
		return expr.Text()
	case ir.Binary:
		return s.textOf(expr.Child(ir.Left), hops) + s.textOf(expr.Child(ir.Right), 0)
	case ir.Template:
		var text strings.Builder
		for part := range expr.Each(ir.Item) {
			text.WriteString(s.textOf(part, 0))
		}
		return text.String()
	case ir.Call:
		if strs.OneOf(expr.SimpleName(), "text", "Sprintf", "format") {
			return s.textOf(receiverOf(expr), 0) + s.textOf(expr.Child(ir.Arg), hops) + "…"
		}
	case ir.Name:
		if name := expr.Text(); hops > 0 && (name == "q" || strings.ToUpper(name) == name || strs.ContainsFold(name, "sql", "query", "stmt", "statement", "select")) {
			if variable := s.Variable(expr); variable != nil {
				return s.textOf(resolve.Assigned(variable.Defs[0]), hops-1) + strings.Repeat("…", len(variable.Defs)-1)
			}
		}
	}
	return "…"
}

// verbOf returns "select", "insert", "update" or "delete" if text opens like such a statement.
func verbOf(text string) string {
	text = strings.TrimLeft(text, "… \t\r\n(")
	for _, form := range [...][2]string{{"select", "from"}, {"insert", "into"}, {"update", "set"}, {"delete", "from"}} {
		verb, keyword := form[0], form[1]
		opens := len(text) > len(verb) && strings.EqualFold(text[:len(verb)], verb) && text[len(verb)] <= ' '
		if opens && slices.Contains(strs.PhraseOf(text), keyword) {
			return verb
		}
	}
	return ""
}

// calleeText is a callee as it is written, if that is short and holds no literal.
func calleeText(call ir.Node) string {
	if text := call.Child(ir.Callee).Source(); len(text) <= 40 && !strings.ContainsAny(text, "(\n\"'") {
		return text
	}
	return call.SimpleName()
}
