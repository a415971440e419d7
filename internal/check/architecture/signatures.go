package architecture

import (
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/strs"
)

// signatureOf leaves out default values, which may be secrets.
func signatureOf(x export) string {
	if x.node.Kind() != ir.Func {
		return x.name
	}
	var parameters []string
	for parameter := range x.node.Each(ir.Parameter) {
		parameters = append(parameters, strings.Join(strings.Fields(parameter.Text()+" "+parameter.Child(ir.Type).Source()), " "))
	}
	return strings.TrimSpace(x.name + "(" + strings.Join(parameters, ", ") + ") " + typesOf(x.node, ir.Result))
}

// takesCallsOf reports whether every call of the old function fits the new one.
func takesCallsOf(now, old ir.Node) bool {
	if now.Kind() != ir.Func || old.Kind() != ir.Func {
		return true
	}
	if language := now.File().Language; language == ir.Go || language == ir.Java {
		was, is := typesOf(old, ir.Parameter), typesOf(now, ir.Parameter)
		if last := now.Nth(ir.Parameter, old.Count(ir.Parameter)); last.Has(ir.Rest) {
			is = strings.TrimSuffix(strings.TrimSuffix(is, typeOf(last)), ", ")
		}
		return was == is && typesOf(old, ir.Result) == typesOf(now, ir.Result)
	}
	if !now.Child(ir.Body).OK() { // TypeScript's declaration may be only the last of its overloads
		return true
	}
	return keepsKeywords(now, old) && required(now) <= required(old)
}

func typesOf(function ir.Node, role ir.Role) string {
	var types []string
	for parameter := range function.Each(role) {
		types = append(types, typeOf(parameter))
	}
	return strings.Join(types, ", ")
}

func typeOf(parameter ir.Node) string {
	return strings.ReplaceAll(strings.Join(strings.Fields(parameter.Child(ir.Type).Source()), ""), "interface{}", "any")
}

func required(function ir.Node) (count int) {
	for parameter := range function.Each(ir.Parameter) {
		name, _, _ := strings.Cut(parameter.Source(), ":")
		if !parameter.Child(ir.Value).OK() && !parameter.Has(ir.Rest) && !strings.HasSuffix(name, "?") {
			count++
		}
	}
	return count
}

// keepsKeywords holds Python to its parameters' names, which callers may use.
func keepsKeywords(now, old ir.Node) bool {
	parameters := slices.Collect(now.Each(ir.Parameter))
	if now.File().Language != ir.Python || slices.ContainsFunc(parameters, func(parameter ir.Node) bool { return parameter.Has(ir.Rest) }) {
		return true
	}
	for position, was := range slices.Collect(old.Each(ir.Parameter)) {
		at := slices.IndexFunc(parameters, func(parameter ir.Node) bool { return parameter.Text() == was.Text() })
		if !strs.OneOf(was.Text(), "self", "cls") && (at < 0 || (at != position && !was.Has(ir.Named))) {
			return false
		}
	}
	return true
}
