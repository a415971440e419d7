package security

import (
	"github.com/lingflow/lingflow/internal/check"
	"github.com/lingflow/lingflow/internal/check/security/construct"
)

var constructRules = construct.Rules

func startConstructs(pass *check.Pass) (judge, error) { return construct.Start(pass) }
