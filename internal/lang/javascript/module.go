package javascript

import (
	"github.com/lingflow/lingflow/internal/ir"
	s "github.com/lingflow/lingflow/internal/lang/sitter"
)

func moduleRules() s.Rules {
	return s.Rules{
		"import_statement": s.Shape(ir.Imports, imports),
		"import_alias":     s.Shape(ir.Assign, s.FixedText("="), s.Flags(ir.Declares|ir.Constant), s.InOrder(ir.Target, ir.Value)),
		"export_statement": export,
	}
}

// statementOf returns a declaration with any "export" or "declare" before it.
func statementOf(n node) node {
	for n.Parent().Is("export_statement") && n.FieldName() == "declaration" || n.Parent().Is("ambient_declaration") {
		n = n.Parent()
	}
	return n
}

func isTypeOnly(n node) bool { return n.Has("type") || n.Has("typeof") }

func imports(l *lowerer, n node) {
	required := n.Find("import_require_clause")
	source, typeOnly := required.Or(n).Field("source"), isTypeOnly(n)
	open := func(at node) {
		l.Open(ir.Import, ir.Item, at.Span())
		stringText(l, source)
		l.MarkIf(typeOnly || isTypeOnly(at), ir.TypeOnly)
	}
	clause := n.Find("import_clause")
	if only := clause.First(); !only.OK() || only.Is("named_imports") && !only.First().OK() {
		open(required.Or(source).Or(n))
		l.Token(ir.Name, required.First(), ir.Target)
		l.Close()
	}
	for part := range clause.Children() {
		switch part.Type() {
		case "identifier":
			open(part)
			l.LeafWithText(ir.Label, ir.Key, part.Span(), "default")
			l.Token(ir.Name, part, ir.Target)
			l.Close()
		case "namespace_import":
			open(part)
			l.Token(ir.Name, part.First(), ir.Target)
			l.Close()
		case "named_imports":
			for specifier := range part.Children() {
				name := specifier.Field("name").Or(specifier)
				open(specifier)
				label(l, name, ir.Key)
				l.Token(ir.Name, specifier.Field("alias").Or(name), ir.Target)
				l.Close()
			}
		}
	}
}

// label lowers a module's member, whose name may be quoted.
func label(l *lowerer, n node, role ir.Role) {
	l.Open(ir.Label, role, n.Span())
	nameText(l, n)
	l.Close()
}

func export(l *lowerer, n node, role ir.Role) {
	source, typeOnly := n.Field("source"), isTypeOnly(n)
	open := func(at node) {
		l.Open(ir.Export, role, at.Span())
		stringText(l, source)
		l.MarkIf(typeOnly || isTypeOnly(at), ir.TypeOnly)
	}
	switch declaration, keyword := n.Field("declaration"), n.Find("default").Or(n.Find("=")); {
	case declaration.OK():
		l.Lower(declaration, role)
		if name := declaration.Field("name"); keyword.OK() && name.OK() {
			l.Open(ir.Export, role, keyword.Through(name))
			l.Mark(ir.Implicit)
			l.Token(ir.Label, keyword, ir.Key)
			l.Token(ir.Name, name, ir.Value)
			l.Close()
		}
	case keyword.OK():
		open(n)
		l.LeafWithText(ir.Label, ir.Key, keyword.Span(), "default")
		l.Lower(keyword.Next(), ir.Value)
		l.Field(n, "decorator", ir.Decorator)
		l.Close()
	case n.Has("export_clause"):
		for specifier := range n.Find("export_clause").Children() {
			name := specifier.Field("name").Or(specifier)
			open(specifier)
			label(l, specifier.Field("alias").Or(name), ir.Key)
			if source.OK() {
				label(l, name, ir.Value)
			} else {
				l.Token(ir.Name, name, ir.Value)
			}
			l.Close()
		}
	case n.Has("namespace_export"):
		all := n.Find("namespace_export")
		open(n)
		label(l, all.First().Or(all.Find("default")).Or(all), ir.Key)
		l.Token(ir.Label, all.Find("*"), ir.Value)
		l.Close()
	case n.Has("*"):
		open(n)
		l.Token(ir.Label, n.Find("*"), ir.Key)
		l.Close()
	default:
		l.Other(n, role)
	}
}
