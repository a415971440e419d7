package gate

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/lingflow/lingflow/internal/check"
	"github.com/lingflow/lingflow/internal/check/architecture"
	"github.com/lingflow/lingflow/internal/check/cleanup"
	"github.com/lingflow/lingflow/internal/check/design"
	"github.com/lingflow/lingflow/internal/check/papertest"
	"github.com/lingflow/lingflow/internal/check/secrets"
	"github.com/lingflow/lingflow/internal/check/security"
	"github.com/lingflow/lingflow/internal/check/syntax"
	"github.com/lingflow/lingflow/internal/check/tamper"
	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/lists"
)

// Checks returns the built-in checks.
func Checks() []check.Check {
	return []check.Check{
		syntax.Check, secrets.Check, security.Check, papertest.Check, tamper.Check,
		cleanup.Check, architecture.Check, design.Check,
	}
}

// CheckNames returns the names that Options.Only takes.
func CheckNames() []string { return namesOf(Checks()) }

func namesOf(checks []check.Check) []string {
	return lists.Map(checks, func(c check.Check) string { return c.Name })
}

// Rule is a rule with the name of its check.
type Rule struct {
	*finding.Rule
	Check string
}

// Rules returns every built-in rule.
func Rules() []Rule { return rulesOf(append(Checks(), suppressionCheck)) }

func rulesOf(checks []check.Check) []Rule {
	var rules []Rule
	for _, c := range checks {
		for _, rule := range c.Rules {
			rules = append(rules, Rule{rule, c.Name})
		}
	}
	return rules
}

// Informs reports whether a check's findings stop nothing unless the policy says so.
func Informs(name string) bool {
	return name == cleanup.Check.Name || name == architecture.Check.Name
}

func carriesRisk(name string) bool { return name == security.Check.Name || name == secrets.Check.Name }

func (s *Subject) chosenChecks() ([]check.Check, error) {
	all := append(Checks(), s.Options.Extra...)
	for _, name := range s.Options.Only {
		if !slices.Contains(namesOf(all), name) {
			return nil, fmt.Errorf("there is no check %q; choose from %s", name, strings.Join(namesOf(all), ", "))
		}
	}
	if s.Before == nil && slices.Equal(s.Options.Only, []string{tamper.Check.Name}) {
		return nil, fmt.Errorf("%s compares two versions; add --base REF", tamper.Check.Name)
	}
	return slices.DeleteFunc(all, func(c check.Check) bool {
		return !s.asksFor(c.Name) ||
			(c.Name == syntax.Check.Name && !s.Policy.Security.Level("syntax")) ||
			(c.Name == secrets.Check.Name && !s.Policy.Security.Level("policy"))
	}), nil
}

func (s *Subject) asksFor(name string) bool {
	return len(s.Options.Only) == 0 || slices.Contains(s.Options.Only, name)
}

// parses reports whether any of the checks relies on every source file having been understood.
func parses(checks []check.Check) bool {
	return slices.ContainsFunc(checks, func(c check.Check) bool {
		return c.Name != secrets.Check.Name && c.Name != design.Check.Name
	})
}

// RuleByID finds a built-in rule.
func RuleByID(id string) (Rule, bool) {
	rule, known := rulesByID()[id]
	return rule, known
}

var rulesByID = sync.OnceValue(func() map[string]Rule {
	byID := map[string]Rule{}
	for _, rule := range Rules() {
		byID[rule.ID] = rule
	}
	return byID
})
