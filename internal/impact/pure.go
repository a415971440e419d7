package impact

import (
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/strs"
	"github.com/lingflow/lingflow/internal/testmodel"
)

// pureLibraries only compute or assert.
const pureLibraries strs.List = "str list dict math re decimal pytest unittest " +
	"String Array Object Math JSON assert expect test node:test vitest chai " +
	"testing fmt strings strconv errors slices reflect github.com/stretchr/testify " +
	"java.lang java.util java.math org.junit org.assertj"

// IsPure reports whether all that a test uses is known only to compute. Its outcome then
// owes nothing to the sandbox: it has no fixture, file, variable or unknown library.
func (a *Analysis) IsPure(test testmodel.Test) bool {
	if !test.Func.OK() || takesFixture(test.Func) {
		return false
	}
	for code := range a.after.reachable([]ir.Node{test.Func}, func(ir.Node) bool { return true }) {
		pure := true
		code.Walk(func(node ir.Node) bool {
			pure = pure && a.after.isPure(node)
			return pure && node.Kind() != ir.TypeName
		})
		if !pure {
			return false
		}
	}
	return true
}

func takesFixture(test ir.Node) bool {
	return test.File().Language != ir.Go && test.Any(func(node ir.Node) bool { return node.Kind() == ir.Param && node.Text() != "self" })
}

// isPure reports whether a node is known to bring in nothing from outside the code.
func (s *side) isPure(node ir.Node) bool {
	if node.Kind() == ir.Call {
		return arePure(s.index.Callees(node))
	} else if node.Kind() != ir.Name && node.Kind() != ir.Member {
		return true
	}
	if variable := s.index.Variable(node); node.Kind() == ir.Name && variable != nil && variable.Local() {
		return true
	} else if _, constant := s.index.Constant(node); constant {
		return true
	}
	// A field or global may have been filled by a set-up that the test does not name.
	isAssigned := slices.ContainsFunc(s.index.Definitions(node), func(variable *resolve.Variable) bool {
		return variable.Defs[0].Kind() == ir.Name || variable.Defs[0].Kind() == ir.Member
	})
	return !isAssigned && arePure(s.index.Resolve(node))
}

func arePure(refs resolve.Refs) bool {
	return refs.Known() && !slices.ContainsFunc(refs.Names(), func(name string) bool { return !isPureLibrary(name) })
}

func isPureLibrary(name string) bool {
	if strs.HasPrefix(name, "java.lang.System", "java.lang.Process", "java.lang.Runtime", "java.lang.Class") {
		return false
	}
	if !strings.ContainsAny(name, ".(/:-") { // a built-in
		return !strs.OneOf(name, "open", "eval", "exec", "__import__", "fetch", "require", "import", "process")
	}
	return pureLibraries.Any(func(library string) bool {
		return strs.HasPrefix(name, library+".", library+"(", library+"/")
	})
}
