package gate

import (
	"slices"
	"strings"
	"sync"

	"github.com/lingflow/lingflow/internal/check"
)

var registered sync.Map // of check.Check, by name

// Register adds a check to those that are [Registered]. It panics
// if the name is a built-in check's.
func Register(own check.Check) {
	if own.Name == "" || slices.Contains(CheckNames(), own.Name) {
		panic("lingflow: a check cannot be named \"" + own.Name + "\"")
	}
	registered.Store(own.Name, own)
}

// Registered returns the program's own checks, for [Options.Extra].
func Registered() []check.Check {
	var checks []check.Check
	for _, own := range registered.Range {
		checks = append(checks, own.(check.Check))
	}
	slices.SortFunc(checks, func(a, b check.Check) int { return strings.Compare(a.Name, b.Name) })
	return checks
}
