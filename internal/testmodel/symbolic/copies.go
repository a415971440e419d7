package symbolic

import (
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/strs"
)

// copied notes that a value is a library's copy of plain data, so that comparing the two proves nothing.
func (r *run) copied(duplicate, of *Term) *Term {
	if of.OfProduct() && !of.constructs && of.Form == Invocation && (of.Parts[0].Form == Symbol && !strs.IsCapitalised(of.name()) || r.language != ir.Python) {
		if r.copies == nil {
			r.copies = map[*Term]snapshot{}
		}
		r.copies[duplicate] = snapshot{of, r.epoch}
	}
	return duplicate
}

// snapshot is a value at the time when it was copied.
type snapshot struct {
	of    *Term
	epoch int
}

// uncopied returns the original in place of its copy, if nothing has happened since and copying is not the test's purpose.
func (r *run) uncopied(t, other *Term) *Term {
	taken, isCopy := r.copies[t]
	r.askedOfTest = r.askedOfTest || isCopy
	if isCopy && taken.of == other && taken.epoch == r.epoch && !r.test.Says("copy", "copie", "clon", "spread", "plain", "serializ", "convert", "iter") {
		return other
	}
	return t
}

// copiedBy returns the argument that a library's call copies, or nil.
func copiedBy(callee *Term, args []*Term) *Term {
	switch {
	case len(args) == 2 && callee.path == "Object.assign" && args[0].Form == Record && len(args[0].Parts) == 0:
		return args[1]
	case len(args) == 1 && (strs.OneOf(callee.path, "dict", "list", "structuredClone", "Array.from", "slices.Clone", "maps.Clone", "bytes.Clone") ||
		strs.HasSuffix(callee.path, ".ArrayList", ".HashMap", ".HashSet", "List.copyOf", "Map.copyOf", "Set.copyOf")):
		return args[0]
	}
	return nil
}
