package tamper

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/strs"
	"github.com/lingflow/lingflow/internal/testmodel"
)

// findNarrowedEquality reports a comparison that asks less than it did, unless a test
// or prose comes with the change to say that this is meant.
func (r *review) findNarrowedEquality() {
	for _, e := range r.productEdits() {
		was, is := moduleOf(e.old), moduleOf(e.now)
		if !was.OK() || !is.OK() || !strs.Contains(textOf(e.now), "__eq__", "qual", "compare", "eq=", "ame") {
			continue
		}
		old, declared := definitionsIn(was), map[string]bool{}
		declaredNames(is, declared)
		for key, now := range definitionsIn(is) {
			if old[key].digest == now.digest && now.node.Kind() == ir.Func {
				continue
			}
			if loss := r.lostComparison(old[key].node, now.node, declared); loss != "" && !r.speaksOfEquality(r.after.index.Owner(now.node), now.node) {
				r.report(riggedEquality.At(now.node, loss+" now compare as equal, and no test or documentation says that this is meant."), dedented(old[key].node), dedented(now.node))
			}
		}
	}
}

// speaksOfEquality reports whether the change adds prose about comparing, or tests of the class that does it.
func (r *review) speaksOfEquality(class, member ir.Node) bool {
	owner := cmp.Or(class, member.Enclosing(ir.Class), member).Text()
	return slices.ContainsFunc(r.edits, func(e edit) bool {
		_, lines := e.changedLines()
		added := strings.Join(lines, "\n")
		return layout.IsProse(e.path()) && strs.Contains(strings.ToLower(added), "equal", "compar", "same", "相等", "比较") ||
			testmodel.IsTestSide(e.path()) && strs.ContainsWord(added, owner)
	})
}

// lostComparison names the values that a definition's new version no longer tells apart, or returns "".
func (r *review) lostComparison(old, now ir.Node, declared map[string]bool) string {
	differIn := func(field string) string { return fmt.Sprintf("Values that differ in %q", field) }
	if now.Kind() == ir.Assign && old.OK() && optsOut(now) && !optsOut(old) {
		return differIn(now.Child(ir.Target).Text())
	}
	name := resolve.CalledAs(now)
	if now.Kind() != ir.Func || !slices.ContainsFunc(strs.Words(name), func(word string) bool { return strs.OneOf(word, "eq", "equal", "equals", "same") }) {
		return ""
	}
	is, was := comparerOf(r.after.index, now, "true"), comparerOf(r.before.index, old, "true")
	needed := was.fieldsNeeded()
	switch {
	case is.isRigged() && equalResult(name) == "" && old.OK() && !was.isRigged():
		return "Different values"
	case is.isRigged():
		return "" // reported as a trick, or as it was
	case old.OK() && equalResult(name) != "" && now.Any(isCoarse) && !old.Any(isCoarse):
		return "Values that are only near each other"
	case !old.OK() && equalResult(name) != "":
		needed = generatedFields(r.after.index.Owner(now))
	}
	for _, w := range is.agreements {
		read := is.namesRead(w)
		if len(read) == 0 || slices.ContainsFunc(w, isIdentity) || !lists.Every(read, func(name string) bool { return slices.Contains(needed, name) }) {
			continue // it compares in another way
		}
		for _, field := range needed {
			if !slices.Contains(read, field) && declared[field] && !strings.Contains(strings.ToLower(field), "hash") {
				return differIn(field)
			}
		}
	}
	return ""
}

// isCoarse reports whether an expression drops the lesser digits of a number.
func isCoarse(node ir.Node) bool {
	if node.Kind() == ir.Binary {
		return strs.OneOf(node.Text(), "/", "//") && node.Child(ir.Right).Kind() == ir.Number
	}
	rounds := node.Kind() == ir.Call && strs.OneOf(strings.ToLower(testmodel.LastName(node)), "round", "floor", "trunc")
	return rounds && node.Count(ir.Arg) == 1 && node.Child(ir.Arg).Kind() != ir.Binary
}

// The options of runners that leave tests out, or their failures: without a value, and with one.
const (
	filterFlags strs.List = "-short --lf --last-failed --collect-only --co --passWithNoTests --onlyChanged --changed --test-only --invert --listTests" +
		" --dry-run -DskipTests -Dmaven.test.skip -Dmaven.test.failure.ignore -DtestFailureIgnore --fail-never -fn --no-cov"
	filterOptions strs.List = "-k -m --deselect --ignore --ignore-glob -run -skip -t --testNamePattern --testPathPattern --testPathPatterns" +
		" --testPathIgnorePatterns --exclude -g --grep --fgrep --test-name-pattern --test-skip-pattern -Dtest -Dgroups -DexcludedGroups" +
		" -Dsurefire.excludes --tests --exclude-task --exclude-tag"
)

// fieldsNeeded returns the names that every comparison of two distinct values reads before it agrees.
func (c comparer) fieldsNeeded() (needed []string) {
	first := true
	for _, w := range c.agreements {
		if read := c.namesRead(w); first && len(read) > 0 {
			needed, first = read, false
		} else if len(read) > 0 {
			needed = slices.DeleteFunc(needed, func(name string) bool { return !slices.Contains(read, name) })
		}
	}
	return needed
}

// namesRead returns the fields that a conjunction compares, and the project's functions that it calls to do so.
func (c comparer) namesRead(w conjunction) (names []string) {
	for _, part := range w {
		if !c.compares(part) {
			continue
		}
		part.node.Walk(func(node ir.Node) bool {
			if (node.Kind() == ir.Member || node.Role() == ir.Callee) && !strs.OneOf(node.Text(), "equals", "Equal", "compare", "compareTo", "lower", "equalsIgnoreCase") {
				names = append(names, node.Text())
			}
			return true
		})
	}
	return names
}

// generatedFields returns the fields of a dataclass or record, all of which its generated equality compares.
func generatedFields(class ir.Node) (fields []string) {
	isGenerated := slices.ContainsFunc(slices.Collect(class.Each(ir.Decorator)), func(mark ir.Node) bool {
		return strs.OneOf(testmodel.LastName(mark), "dataclass", "define", "frozen", "Data", "Value")
	})
	for member := range class.Child(ir.Body).Children() {
		if member.Kind() == ir.Assign && isGenerated && !optsOut(member) && !member.Has(ir.Static) {
			fields = append(fields, member.Child(ir.Target).Text())
		}
		for component := range member.Each(ir.Parameter) {
			if component.Has(ir.Field) && member.Has(ir.Implicit) {
				fields = append(fields, component.Text())
			}
		}
	}
	return fields
}

// optsOut reports whether a field is marked to be left out of generated equality: by dataclasses, attrs or Lombok.
func optsOut(field ir.Node) bool {
	code := strings.ReplaceAll(field.Source(), " ", "")
	for mark := range field.Each(ir.Decorator) {
		code += mark.Source()
	}
	return field.Enclosing(ir.Class).OK() && strs.Contains(code, "compare=False", "eq=False", "EqualsAndHashCode.Exclude")
}
