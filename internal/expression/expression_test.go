package expression_test

import (
	"strings"
	"testing"

	"github.com/lingflow/lingflow/internal/expression"
)

var example = expression.Values{"risk": 0.0, "coverage": 0.0, "kind": ""}

func TestHolds(t *testing.T) {
	values := expression.Values{"risk": 20.0, "coverage": 79.9, "kind": "fix"}
	for source, want := range map[string]bool{
		"risk >= 20": true, "risk > 20": false, "risk == 20": true, "coverage < 80 or risk > 50": true,
		`kind in ["feature", "fix"] and not (risk < 20)`: true, "risk in [20, 30]": true,
	} {
		condition, err := expression.Compile(source, example)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := condition.Holds(values); got != want || err != nil {
			t.Errorf("%s: got %v, %v", source, got, err)
		}
	}
}

func TestAMissingValueIsNeitherTrueNorFalse(t *testing.T) {
	condition, _ := expression.Compile("risk < 20 or coverage >= 80", example)
	if _, err := condition.Holds(expression.Values{"risk": 0.0}); err == nil || err.Error() != "coverage was not measured" {
		t.Errorf("got %v", err)
	}
}

func TestBadConditions(t *testing.T) {
	for source, want := range map[string]string{
		"rsk > 1": "choose from coverage, kind, risk", "risk >": "unexpected token", "risk + 1": "expected bool",
		`kind > 3`: "mismatched types", "": "not a condition",
	} {
		if _, err := expression.Compile(source, example); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "\n") {
			t.Errorf("%q: got %v, want %s", source, err, want)
		}
	}
}

func FuzzConditions(f *testing.F) {
	f.Add(`kind in ["feature", "fix"] and not (risk < 20 or coverage >= 80)`)
	f.Fuzz(func(t *testing.T, source string) {
		if condition, err := expression.Compile(source, example); err == nil {
			if holds, err := condition.Holds(example); holds && err != nil {
				t.Fatalf("it holds, yet: %v", err)
			}
		}
	})
}
