package security

import (
	"context"

	"github.com/lingflow/lingflow/internal/check"
	"github.com/lingflow/lingflow/internal/check/security/construct"
)

var constructRules = construct.Rules

func startConstructs(pass *check.Pass) (judge, error) { return construct.Start(pass) }

func judgeTree(ctx context.Context, pass *check.Pass) (check.Result, error) {
	return construct.Tree(ctx, pass)
}
