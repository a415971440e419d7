package agent_test

import (
	"testing"

	"github.com/lingflow/lingflow/internal/agent"
)

func TestAShareOfALimitIsALimit(t *testing.T) {
	for whole, want := range map[agent.Budget]agent.Budget{
		{USD: 6, Tokens: 2}: {USD: 2, Tokens: 1},
		{Tokens: -1}:        {Tokens: -1},
		{}:                  {},
	} {
		if got := whole.Split(3); got != want {
			t.Errorf("a third of %+v is %+v", whole, got)
		}
	}
}
