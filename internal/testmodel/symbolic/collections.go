package symbolic

import (
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/strs"
)

// predicate returns the relation that a well-known function or method tests, or nil.
func (r *run) predicate(callee *Term, args []*Term) *Term {
	name := callee.name()
	switch {
	case callee.Form == Access && callee.within.Form != Symbol:
		args = append([]*Term{callee.within}, args...)
	case callee.owner != ofLibrary:
		return nil
	}
	if len(args) == 1 {
		return r.unaryPredicate(name, args[0])
	}
	if len(args) < 2 || args[1].Form == Entry {
		return nil
	}
	a, b := args[0], args[1]
	switch {
	case name == "isclose":
		return r.operation("near", a, b, tolerance(args[2:], number(1e-9)))
	case len(args) > 2:
		return nil
	}
	switch name {
	case "equals", "Equal", "DeepEqual", "deepEquals", "isDeepStrictEqual", "ObjectsAreEqual", "is", "__eq__":
		return r.equal(a, b)
	case "Diff":
		return r.operation("diff", a, b)
	case "contains", "Contains", "includes":
		return r.operation("in", b, a)
	case "startsWith", "startswith", "HasPrefix":
		return r.operation("prefix", a, b)
	case "endsWith", "endswith", "HasSuffix":
		return r.operation("suffix", a, b)
	case "isinstance", "Is", "As":
		return r.operation("isa", a, b)
	}
	return nil
}

func (r *run) unaryPredicate(name string, of *Term) *Term {
	switch name {
	case "len", "size", "length", "Len":
		return r.length(of)
	case "isEmpty":
		return r.equal(r.length(of), number(0))
	case "abs", "Abs":
		return r.operation("abs", of)
	case "bool", "Boolean":
		if decide(of) == always {
			return of
		}
	}
	return nil
}

func (r *run) length(of *Term) *Term {
	if !of.isComplete() || r.callbacks > 0 {
		return r.libraryValue(r.operation("len", of))
	}
	t := number(float64(len(of.Parts)))
	t.origin = fromLibrary
	return t
}

// collection follows the library calls that build and walk tables, and is nil for all others.
func (r *run) collection(node ir.Node, callee *Term, args []*Term) *Term {
	if callee.Form == Access {
		return r.collectionMethod(node, callee.within, callee.Text, args)
	}
	name := callee.path
	if r.language == ir.Java { // among wildcard imports the package is not known
		if name = ir.LastPart(name); !node.Has(ir.New) {
			name = ir.LastPart(strings.TrimSuffix(callee.path, "."+name)) + "." + name
		}
	}
	if made := r.goBuiltIn(name, args); made != nil {
		return made
	}
	mayBeArray := len(args) == 1 && args[0].Form != Literal && args[0].Form != object && args[0].Text != rowText
	switch {
	case listFactories.Has(name) && !mayBeArray:
		return sequence(args...)
	case strs.HasSuffix(name, "Arguments.of", "Arguments.arguments"), name == "pytest.param":
		plain, _ := splitArguments(args)
		row := sequence(plain...)
		row.Text = rowText
		return row
	case name == "Map.of" && len(args)%2 == 0:
		return mapOf(args)
	case name == "range":
		return rangeOf(args)
	case len(args) == 0 && (emptyFactories.Has(name) || strings.HasPrefix(name, "Collections.empty")):
		return &Term{Form: Sequence, nonNull: r.language != ir.Python, origin: fromLibrary}
	case len(args) == 1 && args[0].isComplete():
		return r.rearranged(ir.LastPart(name), args[0])
	case name == "zip" && len(args) == 2 && args[0].isComplete() && args[1].isComplete():
		return zip(args[0].Parts, args[1].Parts)
	}
	return nil
}

// rowText marks a Sequence as one row of a table, made by the framework's own call.
const rowText = "row"

const (
	listFactories  strs.List = "List.of Set.of Arrays.asList Stream.of IntStream.of Array.of Collections.singletonList"
	emptyFactories strs.List = "list tuple set dict Map Set Array ArrayList LinkedList HashMap HashSet TreeMap Stream.empty"
)

// goBuiltIn follows new, make and append, and is nil where it does not know their result.
func (r *run) goBuiltIn(name string, args []*Term) *Term {
	if len(args) == 0 {
		return nil
	}
	switch first := args[0]; {
	case name == "new" && isTestHandle(first):
		return unknown("stand-in")
	case name == "new" && first.Form == class:
		return r.instantiated(record(), first)
	case name == "make" && first.Text == "chan":
		return &Term{origin: fromAmbient}
	case name == "make" && (first.Text == "map" || len(args) > 1 && args[1].Text == "0"):
		return sequence()
	case name == "append" && first.Form == Sequence && first.isComplete() && !r.isConditional():
		return appended(first.Parts, args[1:])
	}
	return nil
}

func zip(left, right []*Term) *Term {
	var rows []*Term
	for i := range min(len(left), len(right)) {
		rows = append(rows, sequence(left[i], right[i]))
	}
	return sequence(rows...)
}

func appended(items, more []*Term) *Term {
	t := sequence(slices.Concat(items, more)...)
	t.open = slices.ContainsFunc(more, func(item *Term) bool { return item.Is("...") })
	return t
}

// isConditional reports whether the code may run any number of times.
func (r *run) isConditional() bool { return r.branches > 0 || len(r.guards) > 0 }

func mapOf(args []*Term) *Term {
	var entries []*Term
	for pair := range slices.Chunk(args, 2) {
		if pair[0].Form != Literal {
			return nil
		}
		entries = append(entries, entry(pair[0].Text, pair[1]))
	}
	return record(entries...)
}

func rangeOf(args []*Term) *Term {
	bounds := []float64{0}
	for _, arg := range args {
		bound, ok := arg.Number()
		if !ok {
			return nil
		}
		bounds = append(bounds, bound)
	}
	if len(args) < 1 || len(args) > 2 {
		return nil
	}
	from, to := bounds[len(bounds)-2], bounds[len(bounds)-1]
	if to-from > maxUnrolled {
		return nil
	}
	var items []*Term
	for step := range int(max(to-from, 0)) {
		items = append(items, number(from+float64(step)))
	}
	return sequence(items...)
}

// rearranged returns a table as another function lays it out, or nil.
func (r *run) rearranged(name string, table *Term) *Term {
	var rows []*Term
	for i, row := range table.Parts {
		key := number(float64(i))
		if row.Form == Entry {
			key, row = literal(ir.String, row.Text), row.Parts[0]
		}
		switch {
		case strs.OneOf(name, "enumerate") && table.Form == Sequence, strs.OneOf(name, "entries", "items"):
			rows = append(rows, sequence(key, row))
		case name == "keys":
			rows = append(rows, key)
		case name == "values", strs.OneOf(name, "stream", "list", "tuple", "asList", "freeze") && table.Form == Sequence:
			rows = append(rows, row)
		default:
			return nil
		}
	}
	if len(rows) == 0 && !strs.OneOf(name, "enumerate", "entries", "items", "keys", "values", "stream", "list", "sorted", "reversed", "entrySet", "keySet") {
		return nil
	}
	t := sequence(rows...)
	t.origin |= fromLibrary
	return t
}

func (r *run) collectionMethod(node ir.Node, table *Term, name string, args []*Term) *Term {
	switch {
	case strs.OneOf(name, "forEach", "map", "filter", "every", "some", "flatMap") && len(args) == 1 && args[0].Form == Closure && table.isComplete():
		return r.iterateWith(node, table, name, args[0])
	case !table.isComplete():
		return nil
	case len(args) == 0:
		return r.rearranged(name, table)
	case strs.OneOf(name, "slice", "subList"):
		return sliceOf(table, args)
	case name == "get" && len(args) == 1:
		return r.item(table, args[0])
	case strs.OneOf(name, "append", "push", "add") && table.Form == Sequence && !r.isConditional() && (len(args) == 1 || name == "push"):
		r.epoch++
		more := appended(table.Parts, args)
		table.Parts, table.open = more.Parts, more.open
		table.addOrigin(more.origin)
		return &Term{origin: table.origin}
	}
	return nil
}

// bounds returns the limits of a slice expression, with the start that it may leave out.
func bounds(slice ir.Node, written []*Term) []*Term {
	if slice.Child(ir.Left).OK() {
		return written
	}
	return append([]*Term{number(0)}, written...)
}

// sliceOf returns the rows of a table between literal limits, or nil.
func sliceOf(table *Term, limits []*Term) *Term {
	isRow := func(part *Term) bool { return part.Form == Sequence || part.Form == Record || part.Form == object }
	if table.Form != Sequence || !table.isComplete() || len(limits) > 2 || !slices.ContainsFunc(table.Parts, isRow) {
		return nil
	}
	ends := []int{0, len(table.Parts)}
	for i, limit := range limits {
		at, ok := limit.Number()
		if !ok {
			return nil
		} else if at < 0 {
			at += float64(len(table.Parts))
		}
		ends[i] = int(min(max(at, 0), float64(len(table.Parts))))
	}
	return sequence(slices.Clone(table.Parts[min(ends[0], ends[1]):ends[1]])...)
}

func (r *run) iterateWith(node ir.Node, table *Term, name string, visit *Term) *Term {
	var results []*Term
	r.each(node, table, func(key, row *Term) {
		args := []*Term{row, key}
		if table.Form == Record && r.language == ir.Java {
			slices.Reverse(args)
		}
		results = append(results, r.invoke(visit, args))
	})
	switch {
	case len(table.Parts) == 0 && name == "every":
		return boolean(true)
	case len(table.Parts) == 0:
		return sequence()
	case name == "map":
		return sequence(results...)
	case name == "filter" && !slices.ContainsFunc(results, func(kept *Term) bool { return decide(kept) == varies }) && len(results) == len(table.Parts):
		var kept []*Term
		for i, row := range table.Parts {
			if decide(results[i]) == always {
				kept = append(kept, row)
			}
		}
		return sequence(kept...)
	}
	return r.operation(name, table, sequence(results...))
}
