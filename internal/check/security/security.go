// Package security finds weaknesses in code: by following data, and by the
// constructs that are unsafe whatever reaches them.
package security

import (
	"slices"

	"github.com/lingflow/lingflow/internal/check"
	"github.com/lingflow/lingflow/internal/project"
)

// Check is the security check.
var Check = check.Check{
	Name: "security", Rules: slices.Concat(flowRules, constructRules), Tree: judgeTree, Follows: true,
	File: atLevel("policy", startConstructs), Also: atLevel("semantics", startFlows),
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
