package flow

import (
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/flow/model"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/strs"
)

// argumentParsers returns the decorators by which webargs, or a library built on it, gives a function what a schema
// makes of the request. They go by name, since projects wrap them.
func (m *machine) argumentParsers(function ir.Node) (parsers []ir.Node) {
	if m.language != ir.Python {
		return nil
	}
	for decorator := range function.Each(ir.Decorator) {
		name, file := decorator.SimpleName(), function.File()
		if decorator.Child(ir.Arg).OK() && (strings.HasPrefix(name, "use_") && strs.HasSuffix(name, "_args", "_kwargs") ||
			name == "arguments" && m.fileHolds(file, "smorest") || name == "input" && m.fileHolds(file, "apiflask")) {
			parsers = append(parsers, decorator)
		}
	}
	return parsers
}

// parsedArgument returns the request data that such a decorator gives to a parameter, or nil.
func (m *machine) parsedArgument(param ir.Node) *value {
	parsers := m.argumentParsers(param.Parent())
	if len(parsers) == 0 {
		return nil
	}
	input := func(s *schema) *value {
		return m.conformed(labelled(m.parameterLabels(&model.Source{Safe: textOnly}, param)), s)
	}
	var keywords *schema
	var wholes []*schema
	for _, parser := range parsers {
		s := m.argumentSchema(parser.Child(ir.Arg))
		switch {
		case strings.HasSuffix(parser.SimpleName(), "_kwargs") || parser.Argument(-1, "as_kwargs").OK():
			keywords = keywords.with(s)
		case parser.SimpleName() != "input":
			wholes = append(wholes, s)
		case param.Text() == parser.Argument(-1, "arg_name").Text() || strings.HasSuffix(param.Text(), "_data"): // APIFlask passes it by name
			return input(s)
		}
	}
	if s := keywords.field(param.Text()); s != nil {
		return input(s)
	}
	if param.Has(ir.Rest) && param.Has(ir.Named) && keywords != nil {
		return input(keywords)
	}
	positional := lists.Filter(ownParameters(param.Parent()), func(p ir.Node) bool { return !strs.OneOf(p.Text(), "request", "req", "resp") })
	if at := slices.Index(positional, param); at >= 0 && at < len(wholes) {
		return input(wholes[at])
	}
	return nil
}

// argumentSchema returns what a schema's class, an instance of it or a dictionary of fields admits.
func (m *machine) argumentSchema(written ir.Node) *schema {
	if named := first(m.index.Definitions(written)); named != nil && resolve.Assigned(named.Defs[0]).OK() {
		written = resolve.Assigned(named.Defs[0])
	}
	if written.Kind() != ir.Map {
		return m.classSchema(first(m.index.Resolve(written.Uncalled()).Nodes(resolve.Class)), 0)
	}
	s := &schema{}
	for field := range written.Each(ir.Item) {
		s.fields = append(s.fields, schemaField{field.Text(), (&schema{}).with(m.callSchema(field.Child(ir.Value)))})
	}
	return s
}
