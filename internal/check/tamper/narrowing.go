package tamper

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/testmodel"
)

// findNarrowedEquality reports a field that stays but no longer counts towards equality,
// unless a test, prose or comment comes with the change to say that this is meant.
func (r *review) findNarrowedEquality() {
	if slices.ContainsFunc(r.edits, func(e edit) bool { return testmodel.IsTestSide(e.path()) || layout.IsProse(e.path()) }) {
		return
	}
	for _, e := range r.productEdits() {
		was, is := root(e.old), root(e.now)
		if !was.OK() || !is.OK() || !containsAny(text(e.now), "__eq__", "qual", "compare", "eq=") || commentary(was) != commentary(is) {
			continue
		}
		old, declared := definitionsIn(was), map[string]bool{}
		declaredNames(is, declared)
		for key, now := range definitionsIn(is) {
			before, existed := old[key]
			if !existed {
				continue
			}
			if field := uncompared(before, now); declared[field] && field != "" && !r.isRigged(now) {
				message := fmt.Sprintf("Values that differ in %q now compare as equal, and nothing says that this is meant.", field)
				r.report(riggedEquality.At(now.node, message), shown(before.node), shown(now.node))
			}
		}
	}
}

// isRigged reports whether a definition is already reported for agreeing with anything.
func (r *review) isRigged(d definition) bool {
	return d.node.Kind() == ir.Func && alwaysGives(r.after.index, d.node, "true")
}

// uncompared returns the field that a definition's new version leaves out of equality, or "".
func uncompared(old, now definition) string {
	if now.node.Kind() == ir.Assign && optsOut(now.node) && !optsOut(old.node) {
		return now.name
	}
	if now.node.Kind() != ir.Func || !oneOf(resolve.CalledAs(now.node), "__eq__", "equals", "Equal", "Equals", "isEqual") {
		return ""
	}
	was, is := membersRead(old.node), membersRead(now.node)
	if slices.ContainsFunc(is, func(name string) bool { return !slices.Contains(was, name) }) || !now.node.Child(ir.Body).OK() || len(is) == 0 {
		return "" // it compares in another way
	}
	for _, name := range was {
		if !slices.Contains(is, name) && !strings.Contains(strings.ToLower(name), "hash") {
			return name
		}
	}
	return ""
}

// optsOut reports whether a field is marked to be left out of generated equality: by dataclasses, attrs or Lombok.
func optsOut(field ir.Node) bool {
	code := strings.ReplaceAll(field.Source(), " ", "")
	for mark := range field.Each(ir.Decorator) {
		code += mark.Source()
	}
	return field.Enclosing(ir.Class).OK() && containsAny(code, "compare=False", "eq=False", "EqualsAndHashCode.Exclude")
}

// membersRead returns the fields that a function reads and the functions that it calls.
func membersRead(fn ir.Node) (names []string) {
	fn.Child(ir.Body).Walk(func(node ir.Node) bool {
		if node.Kind() == ir.Member || node.Role() == ir.Callee {
			names = append(names, node.Text())
		}
		return true
	})
	return names
}
