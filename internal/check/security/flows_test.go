package security

import (
	"strings"
	"testing"

	"github.com/lingflow/lingflow/internal/check"
	"github.com/lingflow/lingflow/internal/check/checktest"
)

var flowsAlone = check.Check{Name: "security", Rules: flowRules, File: startFlows}

func TestFlows(t *testing.T) { checktest.Run(t, flowsAlone, "testdata/flows/*.txtar") }

func TestALargePageIsReadUnlessItIsABundle(t *testing.T) {
	const script = "<script>document.write(location.hash)</script>\n"
	for filler, want := range map[string]int{"<p>text</p>\n": 1, "<p>text</p>": 0} {
		result := checktest.Judge(t, flowsAlone, map[string]string{"a.html": script + strings.Repeat(filler, 60_000)})
		if len(result.Findings) != want {
			t.Errorf("with %q: got %d findings, want %d", filler, len(result.Findings), want)
		}
	}
}
