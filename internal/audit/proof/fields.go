package proof

import (
	"cmp"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/strs"
)

const (
	mostInputs   = 10
	mostBranches = 6
	mostShapes   = 3
	// mostNestedFields bounds the fields of models that refer to each other, which multiply at each level.
	mostNestedFields = 300
	// ordinary passes for text, a number, and the id of a first row.
	ordinary = "1"
)

// field is a name that a handler may read from a request.
type field struct {
	name string
	// spelt is how the code refers to it, which for a tagged struct field differs.
	spelt string
	value any
	// weak is set where the name could as well be a library's or a local's.
	weak bool
}

// fieldReader gathers what a handler may read, generously: a surplus field is mostly ignored.
type fieldReader struct {
	index  *resolve.Index
	seen   map[ir.Node]bool
	fields []field
	// branches are the texts that the handler compares something with.
	branches []string
	// shapes hold the fields of one type each, for a handler that refuses any other.
	shapes []map[string]any
	// nestedFields counts those found within other types so far.
	nestedFields int
}

func newFieldReader(index *resolve.Index) *fieldReader {
	return &fieldReader{index: index, seen: map[ir.Node]bool{}}
}

var wordPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\pL_][\pL\d_-]*`) })

// add takes a field whose name is a word, unless it is known as surely already.
func (r *fieldReader) add(f field) {
	known := slices.ContainsFunc(r.fields, func(other field) bool { return other.name == f.name && (f.weak || !other.weak) })
	if leaf := leafOf(f.name); !known && leaf != "" && wordPattern().FindString(leaf) == leaf {
		r.fields = append(r.fields, f)
	}
}

func (r *fieldReader) read(function ir.Node) {
	if r.seen[function] {
		return
	}
	r.seen[function] = true
	function.Walk(func(node ir.Node) bool {
		plain := field{name: node.Text(), spelt: node.Text(), value: ordinary}
		r.readNested(node)
		r.readAllowed(node)
		switch node.Kind() {
		case ir.String:
			if node.Role() == ir.Pattern || node.Parent().Text() == "==" || node.Parent().Text() == "!=" {
				r.branch(node.Text())
			} else if node.Role() == ir.Arg || node.Role() == ir.Key || node.Parent().Text() == "alias" {
				r.add(plain)
			}
		case ir.Member:
			if plain.weak = !strs.OneOf(node.Child(ir.Object).Text(), "query", "body", "params", "cookies", "headers"); node.Role() != ir.Callee {
				r.add(plain)
			}
		case ir.Pair:
			if node.Parent().Role() == ir.Target {
				r.add(plain)
			}
		case ir.Param:
			if node.File().Language == ir.Python && !strs.OneOf(node.Text(), "self", "request") {
				r.add(plain)
			}
		case ir.TypeName:
			if node.Parent().Role() != ir.Receiver {
				r.readType(node)
			}
		}
		return node.Role() != ir.Decorator
	})
}

// readType adds the fields of a request's model or struct.
func (r *fieldReader) readType(written ir.Node) {
	shape := map[string]any{}
	for _, f := range r.fieldsOf(written, "") {
		r.add(f)
		shape[f.name] = f.value
	}
	if len(shape) > 0 && len(r.shapes) < mostShapes {
		r.shapes = append(r.shapes, shape)
	}
}

// fieldsOf returns the fields of a type, and of the types in it, with a prefix before their names.
func (r *fieldReader) fieldsOf(written ir.Node, prefix string) (all []field) {
	if !written.OK() || strings.Count(prefix, ".") >= mostKeys || (prefix != "" && r.nestedFields >= mostNestedFields) {
		return nil
	}
	refs := r.index.Resolve(written)
	for _, class := range slices.Concat([]ir.Node{written}, refs.Nodes(resolve.Class), refs.Nodes(resolve.Instance)) {
		for member := range class.Child(ir.Body).Each(ir.Item) {
			if member.Kind() != ir.Assign {
				continue
			}
			r.nestedFields += oneIf(prefix != "")
			spelt, kind := member.Child(ir.Target).Text(), member.Child(ir.Type)
			tag, _, _ := strings.Cut(reflect.StructTag(member.Child(ir.Arg).Text()).Get("json"), ",")
			name := prefix + cmp.Or(tag, spelt)
			if kind.Text() == "Optional" {
				kind = kind.Child(ir.Arg)
			}
			if strs.OneOf(kind.Text(), "[]", "list", "List") && kind.Child(ir.Arg).OK() {
				name, kind = name+"."+element, kind.Child(ir.Arg)
			}
			if word := r.firstChoice(kind); word != "" {
				all = append(all, field{name: name, spelt: spelt, value: word})
			} else if inner := r.fieldsOf(kind, name+"."); len(inner) > 0 {
				all = append(all, inner...)
			} else if tag != "-" {
				all = append(all, field{name: name, spelt: spelt, value: valueOfType(kind.Text())})
			}
		}
	}
	return all
}

// firstChoice returns a value of a Python Literal or Enum, and "" for any other type.
func (r *fieldReader) firstChoice(kind ir.Node) string {
	if strings.HasSuffix(kind.Text(), "Literal") {
		return kind.Child(ir.Arg).Text()
	}
	if !kind.OK() {
		return ""
	}
	refs := r.index.Resolve(kind)
	for _, class := range slices.Concat(refs.Nodes(resolve.Class), refs.Nodes(resolve.Instance)) {
		for base := range class.Each(ir.Base) {
			if strings.HasSuffix(base.Text(), "Enum") {
				return class.Child(ir.Body).Child(ir.Item).Child(ir.Value).Text()
			}
		}
	}
	return ""
}

// dropTaggedNames removes the code's names for tagged fields: Go's JSON ignores case, and would read both.
func (r *fieldReader) dropTaggedNames() {
	all := slices.Clone(r.fields)
	r.fields = slices.DeleteFunc(r.fields, func(f field) bool {
		return f.weak && slices.ContainsFunc(all, func(other field) bool { return !other.weak && other.spelt == f.name })
	})
}

func valueOfType(name string) any {
	switch {
	case strs.ContainsFold(name, "int", "float", "number"):
		return 1
	case strs.ContainsFold(name, "bool"):
		return true
	case strs.ContainsFold(name, "[]", "list"):
		return []any{}
	case strs.ContainsFold(name, "email"):
		return "someone@example.com"
	}
	return ordinary
}

// readAllowed takes a text from a list in which the handler looks something up.
func (r *fieldReader) readAllowed(node ir.Node) {
	var list ir.Node
	switch callee := node.Child(ir.Callee); {
	case node.Kind() == ir.Binary && strings.HasSuffix(node.Text(), "in"):
		list = node.Child(ir.Right)
	case callee.Text() == "includes" || callee.Text() == "indexOf":
		list = callee.Child(ir.Object)
	case callee.Text() == "Contains":
		list = node.Child(ir.Arg)
	default:
		return
	}
	if list = r.index.Origin(list); list.Kind() == ir.List && list.Child(ir.Item).Kind() == ir.String {
		r.branch(list.Child(ir.Item).Text())
	}
}

func (r *fieldReader) branch(text string) {
	if text != "" && text != "POST" && text != "GET" && len(r.branches) < mostBranches && !slices.Contains(r.branches, text) {
		r.branches = append(r.branches, text)
	}
}

// inputs returns the fields that the data's flow mentions, in that order, or else all.
func (r *fieldReader) inputs(flow string) (names []string) {
	var mentioned []field
	for _, word := range wordPattern().FindAllString(flow, -1) {
		mentioned = append(mentioned, lists.Filter(r.fields, func(f field) bool { return f.spelt == word })...)
	}
	if !slices.ContainsFunc(mentioned, func(f field) bool { return !f.weak }) {
		mentioned = append(mentioned, r.fields...)
	}
	slices.SortStableFunc(mentioned, func(a, b field) int { return oneIf(a.weak) - oneIf(b.weak) })
	for _, f := range mentioned {
		if !slices.Contains(names, f.name) && len(names) < mostInputs {
			names = append(names, f.name)
		}
	}
	return append(names, restOfPath)
}

// choices returns no other field, then all with ordinary values, then those of each type, then all with each text that opens a branch.
func (r *fieldReader) choices() []map[string]any {
	all := map[string]any{}
	for _, f := range r.fields {
		if _, known := all[f.name]; !known || !f.weak {
			all[f.name] = f.value
		}
	}
	choices := append([]map[string]any{{}, all}, r.shapes...)
	for _, text := range r.branches {
		choice := maps.Clone(all)
		for name, value := range choice {
			if value == ordinary {
				choice[name] = text
			}
		}
		choices = append(choices, choice)
	}
	return choices
}
