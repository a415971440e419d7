package steps

import (
	"testing"

	"github.com/lingflow/lingflow/internal/mutate"
)

func TestOnlyASurvivorThatDiesIsANewKill(t *testing.T) {
	for _, c := range []struct {
		before, after mutate.Report
		want          bool
	}{
		{mutate.Report{Killed: 3, Survived: 1}, mutate.Report{Killed: 4}, true},
		{mutate.Report{Killed: 3, Survived: 1, TimedOut: 1}, mutate.Report{Killed: 4, TimedOut: 1}, true},
		{mutate.Report{Killed: 3, TimedOut: 1}, mutate.Report{Killed: 4}, false},
		{mutate.Report{Killed: 3, Untried: 1}, mutate.Report{Killed: 4}, false},
	} {
		if got := killsMore(&c.before, &c.after); got != c.want {
			t.Errorf("from %+v to %+v: got %v", c.before, c.after, got)
		}
	}
}
