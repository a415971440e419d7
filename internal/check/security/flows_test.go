package security

import (
	"testing"

	"github.com/lingflow/lingflow/internal/check"
	"github.com/lingflow/lingflow/internal/check/checktest"
)

var flowsAlone = check.Check{Name: "security", Rules: flowRules, File: startFlows}

func TestFlows(t *testing.T) { checktest.Run(t, flowsAlone, "testdata/flows/*.txtar") }
