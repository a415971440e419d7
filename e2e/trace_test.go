package e2e

import (
	"strings"
	"testing"

	"github.com/lingflow/lingflow/internal/testenv"
	"github.com/lingflow/lingflow/internal/trace"
)

func TestTrace(t *testing.T) { runScripts(t, "trace", teamCommands) }

// checkTraceOfStory demands, with each language's own runner, that a merged run is verified until a line that it covers changes.
func checkTraceOfStory(t *testing.T, u *user) {
	var matrix trace.Matrix
	u.read(0, &matrix, "trace")
	if len(matrix.Requirements) != 1 || !matrix.Requirements[0].Verified || len(matrix.Requirements[0].Criteria[0].Code) == 0 {
		t.Fatalf("once merged, the trace has the gaps %+v", matrix.Gaps)
	}
	code := matrix.Requirements[0].Criteria[0].Code[0]
	lines := strings.Split(testenv.Read(t, u.dir, code.Path), "\n")
	lines[code.Lines[len(code.Lines)-1]-1] += " // edited"
	testenv.Write(t, u.dir, map[string]string{code.Path: strings.Join(lines, "\n")})
	if u.read(0, &matrix, "trace"); matrix.Requirements[0].Criteria[0].State != trace.Lapsed {
		t.Errorf("after an edit to the last of %s, the criterion is %+v", code, matrix.Requirements[0].Criteria[0])
	}
}
