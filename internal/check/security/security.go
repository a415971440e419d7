// Package security finds weaknesses in code: by following data, and by the
// constructs that are unsafe whatever reaches them.
package security

import (
	"slices"

	"github.com/lingflow/lingflow/internal/check"
	"github.com/lingflow/lingflow/internal/project"
)

// Check is the security check.
var Check = check.Check{Name: "security", Rules: slices.Concat(flowRules, constructRules), File: start, Tree: judgeTree, Follows: true}

type judge = func(*project.Source) check.Result

func start(pass *check.Pass) (judge, error) {
	var judges []judge
	for _, layer := range []struct {
		level string
		start func(*check.Pass) (judge, error)
	}{{"policy", startConstructs}, {"semantics", startFlows}} {
		if !pass.Policy.Security.Level(layer.level) {
			continue
		}
		started, err := layer.start(pass)
		if err != nil {
			return nil, err
		}
		judges = append(judges, started)
	}
	return func(file *project.Source) (result check.Result) {
		for _, judge := range judges {
			judged := judge(file)
			result.Add(judged)
			result.Facts = append(result.Facts, judged.Facts...) // only the constructs leave any
		}
		return result
	}, nil
}
