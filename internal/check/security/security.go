// Package security finds weaknesses in code: by following data, and by the
// constructs that are unsafe whatever reaches them.
//
// Package flow follows the data; flow_rules.go has a rule for each class of sink, and flows.go
// words the findings. pages.go takes the code out of pages. Package construct has the other rules.
package security

import (
	"slices"

	"github.com/lingflow/lingflow/internal/check"
	"github.com/lingflow/lingflow/internal/check/security/construct"
	"github.com/lingflow/lingflow/internal/project"
)

// Check is the security check.
var Check = check.Check{
	Name: "security", Rules: slices.Concat(flowRules, construct.Rules), Tree: construct.Tree, Follows: true,
	File: atLevel("policy", construct.Start), Also: atLevel("semantics", startFlows),
}

type judge = func(*project.Source) check.Result

// atLevel starts a judge only if the policy has its level on.
func atLevel(level string, start func(*check.Pass) (judge, error)) func(*check.Pass) (judge, error) {
	return func(pass *check.Pass) (judge, error) {
		if !pass.Policy.Security.Level(level) {
			return func(*project.Source) check.Result { return check.Result{} }, nil
		}
		return start(pass)
	}
}
