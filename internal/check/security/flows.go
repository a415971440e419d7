package security

import (
	"github.com/lingflow/lingflow/internal/check"
	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/project"
)

var flowRules []*finding.Rule

func startFlows(*check.Pass) (judge, error) {
	return func(*project.Source) check.Result { return check.Result{} }, nil
}
