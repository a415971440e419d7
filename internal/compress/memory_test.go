package compress

import (
	"slices"
	"strings"
	"testing"

	"github.com/lingflow/lingflow/internal/policy"
)

func loadMemory(t *testing.T, text string) (Memory, error) {
	t.Helper()
	rules, err := policy.New(map[string]string{"context/memory.yaml": text})
	if err != nil {
		t.Fatal(err)
	}
	return LoadMemory(rules)
}

func TestMemoryFit(t *testing.T) {
	text := numbered("value_%d = compute()", 100)
	given := []Section{{"", text}, {Principles, text}, {TestSpec, text}, {Implementation, text}, {ToolOutput, text}}
	states := func(fitted Fitted) (states string) {
		for _, section := range fitted.Sections {
			states += map[bool]string{true: "whole ", false: "cut "}[section.Text == text]
		}
		return states
	}
	standard, _ := loadMemory(t, "")
	size := standard.Fit(given, 1<<30, Working).Before
	if fitted := standard.Fit(given, size, Working); !slices.Equal(fitted.Sections, given) {
		t.Error("a prompt within its budget was changed")
	}
	if fitted := standard.Fit(given, size-1, Working); states(fitted) != "whole whole whole whole cut " || fitted.Shortfall == 0 {
		t.Errorf("retention must win over the target: %s, short by %d", states(fitted), fitted.Shortfall)
	}
	if fitted := standard.Fit(given, size*7/10, Working); states(fitted) != "whole whole whole cut cut " || fitted.After > size*7/10 {
		t.Errorf("%s, %d of %d tokens", states(fitted), fitted.After, size)
	}
	if fitted := standard.Fit(given, size-1, CleanedUp); fitted.Sections[3].Text != "" {
		t.Error("obsolete code was kept")
	}
	own, err := loadMemory(t, "version: '1.0.0'\npriority_items:\n  - {type: implementation_code, priority: 90, retention: until_cleanup}\n")
	if fitted := own.Fit(given, 10, Working); err != nil || states(fitted) != "whole whole cut whole cut " || fitted.Shortfall == 0 {
		t.Errorf("%s, %v", states(fitted), err)
	}
}

func TestMemoryErrorsNameTheLine(t *testing.T) {
	for text, want := range map[string]string{
		"priority_items:\n  - {type: code, priority: 1}":        "implementation_code",
		"priority_items:\n  - {type: findings, priority: 101}":  "0 to 100",
		"compression_settings:\n  target_token_reduction: 40\n": "such as 0.4",
	} {
		if _, err := loadMemory(t, text); err == nil || !strings.Contains(err.Error(), "memory.yaml:2") || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v", text, err)
		}
	}
}
