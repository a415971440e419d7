package gate

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/testmodel"
)

var containedPatterns = sync.OnceValue(func() (patterns struct{ assertion, inert, outward *regexp.Regexp }) {
	patterns.assertion = regexp.MustCompile(`^assert |Assertion|expect\(|expected|^\S+_test\.go:`)
	// Libraries that only compute or assert. A name without a dot is a built-in.
	patterns.inert = regexp.MustCompile(`^(\w+$|(str|list|dict|math|re|decimal|pytest|unittest|String|Array|Object|Math|JSON|assert|expect|test|node:test|vitest|chai|` +
		`testing|fmt|strings|strconv|errors|slices|reflect|github\.com/stretchr/testify|java\.lang|java\.util|java\.math|org\.junit|org\.assertj)[.(/])`)
	patterns.outward = regexp.MustCompile(`^(open|eval|exec|__import__|fetch|require|import|process|java\.lang\.(System|Process|Runtime|Class).*)$`)
	return patterns
})

// isTrulyRed reports whether a test fails for no reason that the sandbox could give it:
// an assertion is false, and all that the test uses is known to only compute.
func (e *edits) isTrulyRed(test testmodel.Test, message string) bool {
	if !test.Func.OK() || !containedPatterns().assertion.MatchString(firstLine(message)) {
		return false
	}
	for param := range test.Func.Find(ir.Param) {
		if test.Func.File().Language != ir.Go && param.Text() != "self" { // a fixture
			return false
		}
	}
	seen := map[ir.Node]bool{test.Func: true}
	for queue := []ir.Node{test.Func}; len(queue) > 0; queue = queue[1:] {
		contained := true
		queue[0].Walk(func(node ir.Node) bool {
			contained = contained && e.isContained(node)
			return contained && node.Kind() != ir.TypeName
		})
		if !contained {
			return false
		}
		for _, used := range e.usedBy(queue[0]) {
			if !seen[used] {
				seen[used], queue = true, append(queue, used)
			}
		}
	}
	return true
}

// isContained reports whether a node is known to bring in nothing from outside the code.
func (e *edits) isContained(node ir.Node) bool {
	if node.Kind() == ir.Call {
		return areInert(e.index.Callees(node))
	} else if node.Kind() != ir.Name && node.Kind() != ir.Member {
		return true
	}
	if variable := e.index.Variable(node); node.Kind() == ir.Name && variable != nil && variable.Local() {
		return true
	} else if _, constant := e.index.Constant(node); constant {
		return true
	}
	// A field or global may have been filled by a set-up that the test does not name.
	isFilled := slices.ContainsFunc(e.index.Definitions(node), func(variable *resolve.Variable) bool {
		return variable.Defs[0].Kind() == ir.Name || variable.Defs[0].Kind() == ir.Member
	})
	return !isFilled && areInert(e.index.Resolve(node))
}

func areInert(refs resolve.Refs) bool {
	patterns := containedPatterns()
	return len(refs) > 0 && !slices.ContainsFunc(refs, func(ref resolve.Ref) bool {
		return ref.Kind == resolve.Unknown || (ref.Kind == resolve.External && (!patterns.inert.MatchString(ref.Name) || patterns.outward.MatchString(ref.Name)))
	})
}

func firstLine(text string) string {
	first, _, _ := strings.Cut(text, "\n")
	return first
}
