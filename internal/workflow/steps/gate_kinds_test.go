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

func TestAChoreChangesOnlyProse(t *testing.T) {
	for _, c := range []struct {
		file, before, after string
		same                bool
	}{
		{"a.py", "def a():\n    return 1\n", "def a():  # one\n    \"Return one.\"\n    return 1\n", true},
		{"a.py", "if a:\n    b()\n    c()\n", "if a:\n    b()\nc()\n", false},
		{"a.py", "a = 'x y'\n", "a = 'x  y'\n", false},
		{"a.go", "package a\n", "//go:build ignore\n\npackage a\n", false},
	} {
		both := versions{before: projectWith(c.file, c.before), after: projectWith(c.file, c.after)}
		if got := both.sameCode(c.file); got != c.same {
			t.Errorf("from %q to %q: got %v", c.before, c.after, got)
		}
	}
}
