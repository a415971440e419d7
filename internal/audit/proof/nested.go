package proof

import (
	"maps"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/strs"
)

// A field inside a JSON body is named by its keys, joined by dots, with element for a list's first.
const (
	element  = "0"
	mostKeys = 4
)

// leafOf returns the last key of a field's name.
func leafOf(name string) string {
	for strings.HasSuffix(name, "."+element) {
		name = strings.TrimSuffix(name, "."+element)
	}
	return ir.LastPart(name)
}

// nestedBody returns fields as a JSON value. The input outweighs all others, and a deeper field a shallower.
func nestedBody(fields map[string]any, input string) (body any) {
	for _, name := range append(slices.Sorted(maps.Keys(fields)), input) {
		body = withValueAt(body, strings.Split(name, "."), fields[name])
	}
	return body
}

func withValueAt(into any, keys []string, value any) any {
	if len(keys) == 0 {
		return value
	}
	if keys[0] == element {
		var first any
		if list, _ := into.([]any); len(list) > 0 {
			first = list[0]
		}
		return []any{withValueAt(first, keys[1:], value)}
	}
	object, isObject := into.(map[string]any)
	if !isObject {
		object = map[string]any{}
	}
	object[keys[0]] = withValueAt(object[keys[0]], keys[1:], value)
	return object
}

// readNested adds the field that an expression or a pattern takes from deep in the body.
func (r *fieldReader) readNested(node ir.Node) {
	if keys, inBody := r.keysOf(node, 0); inBody && len(keys) > 1 && keys[0] != element {
		name := strings.Join(keys, ".")
		r.add(field{name: name, spelt: leafOf(name), value: ordinary})
	}
}

// keysOf returns the keys that lead from the request's body to a value.
func (r *fieldReader) keysOf(node ir.Node, steps int) (keys []string, inBody bool) {
	const mostSteps = 16
	below := func(outer ir.Node, key ...string) ([]string, bool) {
		keys, inBody := r.keysOf(outer, steps+1)
		return append(keys, key...), inBody
	}
	callee := node.Child(ir.Callee)
	switch kind := node.Kind(); {
	case !node.OK() || steps > mostSteps:
	case node.Role() == ir.Target && node.Parent().Kind() == ir.Assign:
		return below(node.Parent().Child(ir.Value))
	case node.Role() == ir.Target && node.Parent().Kind() == ir.ForEach:
		return below(node.Parent().Child(ir.Value), element)
	case node.Role() == ir.Value && node.Parent().Kind() == ir.Pair && inPattern(node):
		return below(node.Parent().Parent(), node.Parent().Text())
	case kind == ir.Name:
		if variable := r.index.Variable(node); variable != nil {
			return below(variable.Defs[0])
		}
	case kind == ir.Param && node.Parent().Role() == ir.Arg && strs.ContainsFold(node.Parent().Parent().Child(ir.Callee).Text(), "map", "foreach"):
		return below(node.Parent().Parent().Child(ir.Callee).Child(ir.Object), element)
	case kind == ir.Await, kind == ir.Cast:
		return below(node.Child(ir.Value))
	case kind == ir.Binary && (node.Text() == "||" || node.Text() == "??"):
		return below(node.Child(ir.Left))
	case kind == ir.Member && node.Role() != ir.Callee && node.Text() != "length":
		if keys, inBody = below(node.Child(ir.Object), node.Text()); inBody {
			return keys, true
		}
		return nil, node.Text() == "body" || node.Text() == "json"
	case kind == ir.Index && node.Child(ir.Key).Kind() == ir.Number:
		return below(node.Child(ir.Object), element)
	case kind == ir.Index && node.Child(ir.Key).Kind() == ir.String:
		return below(node.Child(ir.Object), node.Child(ir.Key).Text())
	case kind == ir.Call && callee.Text() == "get" && node.Child(ir.Arg).Kind() == ir.String:
		return below(callee.Child(ir.Object), node.Child(ir.Arg).Text())
	case kind == ir.Call:
		return nil, strs.OneOf(callee.Text(), "get_json", "json", "loads", "parse")
	}
	return nil, false
}

// inPattern reports whether a node is part of what an assignment or a loop destructures into.
func inPattern(node ir.Node) bool {
	for node.Role() != ir.Target && (node.Parent().Kind() == ir.Pair || node.Parent().Kind() == ir.Map) {
		node = node.Parent()
	}
	return node.Role() == ir.Target
}
