package gate

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/lingflow/lingflow/docs"
	"github.com/lingflow/lingflow/internal/finding"
)

func TestEveryRuleIsNamedOnceAndHasAPage(t *testing.T) {
	kebab := regexp.MustCompile(`^[a-z][a-z0-9]*(-[a-z0-9]+)*$`)
	seen := map[string]bool{}
	for _, rule := range Rules() {
		if !kebab.MatchString(rule.ID) || seen[rule.ID] || rule.Title == "" || rule.Why == "" || rule.Fix == "" {
			t.Errorf("%s: needs an id of its own in kebab case, a title, a why and a fix", rule.ID)
		}
		if carriesRisk(rule.Check) && len(rule.CWE) == 0 && rule.ID != "team-principle" {
			t.Errorf("%s: needs a CWE", rule.ID)
		}
		seen[rule.ID] = true
		page, _ := docs.RulePage(rule.ID)
		if !strings.HasPrefix(page, "# "+rule.ID+"\n") || !strings.Contains(page, "## Wrong") || !strings.Contains(page, "## Right") {
			t.Errorf("%s: needs docs/rules/%[1]s.md, with wrong and right code", rule.ID)
		}
	}
	pages, err := os.ReadDir("../../docs/rules")
	if err != nil {
		t.Fatal(err)
	}
	for _, page := range pages {
		if !seen[strings.TrimSuffix(page.Name(), ".md")] {
			t.Errorf("docs/rules/%s has no rule", page.Name())
		}
	}
}

func TestRisk(t *testing.T) {
	const low, medium, high, critical = finding.Low, finding.Medium, finding.High, finding.Critical
	for want, severities := range map[int][]finding.Severity{
		0: {}, 6: {low, medium}, 19: {medium, medium, medium, medium, low}, 20: {high},
		39: {high, medium, medium, medium, medium}, 50: {critical}, 100: {critical, critical, high},
	} {
		var found []finding.Finding
		for _, severity := range severities {
			found = append(found, finding.Finding{Severity: severity})
		}
		if got := Risk(found); got != want {
			t.Errorf("risk of %v = %d, want %d", severities, got, want)
		}
	}
}
