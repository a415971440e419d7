package symbolic

import (
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/strs"
)

func (r *run) comprehension(node ir.Node) *Term {
	var items []*Term
	guards, exact := len(r.guards), true
	var from origin
	var follow func(clause ir.Node)
	follow = func(clause ir.Node) {
		switch {
		case clause.Role() == ir.Value:
			items = append(items, r.eval(clause))
			exact, from = exact && len(r.guards) == guards, from|r.control()
		case clause.Kind() == ir.ForEach:
			r.forEach(clause, func() { follow(clause.Next()) })
		case clause.OK():
			if condition := r.eval(clause); decide(condition) == always {
				follow(clause.Next())
			} else if decide(condition) == varies {
				r.maybe(condition, func() { follow(clause.Next()) })
			}
		}
	}
	follow(node.First())
	result := sequence(items...)
	if result.open = !exact || node.Child(ir.Value).Kind() == ir.Pair; result.open {
		result.origin |= from
	}
	if node.Parent().Kind() == ir.Assert && !strs.HasPrefix(node.Source(), "[", "{") {
		return r.operation("generator", result)
	}
	return result
}

// composite evaluates a list or map literal. In Go it may be a struct, whose type is
// written on it or on the literal that holds it.
func (r *run) composite(node, written ir.Node) *Term {
	layout, class := r.structOf(written)
	fields, inner := fieldNames(layout), written.Last(ir.Arg)
	var parts []*Term
	open := r.isSizedArray(node)
	for item := range node.Each(ir.Item) {
		switch part := r.compositeItem(item, inner, layout.OK() || class != nil); {
		case part.Is("...") && part.Parts[0].isComplete():
			parts = append(parts, part.Parts[0].Parts...)
		case part.Form != Entry && len(parts) < len(fields):
			parts = append(parts, entry(fields[len(parts)], part))
		default:
			parts, open = append(parts, part), open || item.Kind() == ir.Spread
		}
	}
	t := sequence(parts...)
	if (node.Kind() == ir.Map && written.Text() != "[]") || layout.OK() || written.Text() == "map" {
		t = record(parts...)
	}
	isTuple := r.language == ir.Go && !written.OK() && (node.Parent().Kind() == ir.Assign || node.Parent().Kind() == ir.Return)
	t.open, t.nonNull, t.Def = t.open || open, r.language != ir.Python && !isTuple, layout
	if len(parts) == 1 && parts[0].Is("...") {
		r.copied(t, parts[0].Parts[0])
	}
	return r.instantiated(t, class)
}

// isSizedArray reports whether a literal makes an array of zeros: new T[n] or [n]T{}.
func (r *run) isSizedArray(node ir.Node) bool {
	source := node.Source()
	if r.language == ir.Java {
		return strings.HasSuffix(source, "]") && !strings.HasSuffix(source, "[0]")
	}
	return r.language == ir.Go && strings.HasPrefix(source, "[") && !strs.HasPrefix(source, "[]", "[...]", "[0]") && !node.Child(ir.Item).OK()
}

func (r *run) compositeItem(item, written ir.Node, inStruct bool) *Term {
	switch kind := item.Kind(); {
	case kind == ir.Pair && inStruct:
		return entry(item.Child(ir.Key).Text(), r.eval(item.Child(ir.Value)))
	case kind == ir.Pair:
		return r.pair(item, written)
	case (kind == ir.List || kind == ir.Map) && !item.Child(ir.Type).OK():
		return r.composite(item, written)
	}
	return r.eval(item)
}

func (r *run) pair(node, written ir.Node) *Term {
	value := r.compositeItem(node.Child(ir.Value), written, false)
	key := node.Child(ir.Key)
	if key.Kind() == ir.Label && (r.language != ir.Go || r.index.Variable(key) == nil) {
		return entry(key.Text(), value)
	}
	computed := r.eval(key)
	if computed.Form == Literal {
		return entry(computed.Text, value)
	}
	return sequence(computed, value)
}
