package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lingflow/lingflow/internal/trace"
)

func TestTrace(t *testing.T) { runScripts(t, "trace", teamCommands) }

// checkTraceOfStory demands, with each language's own runner, that a merged run is verified until a line that it covers changes.
func checkTraceOfStory(t *testing.T, r *runner) {
	var matrix trace.Matrix
	r.read(&matrix, "trace")
	if len(matrix.Requirements) != 1 || !matrix.Requirements[0].Verified || len(matrix.Requirements[0].Criteria[0].Code) == 0 {
		t.Fatalf("once merged, the trace has the gaps %+v", matrix.Gaps)
	}
	code := matrix.Requirements[0].Criteria[0].Code[0]
	file := filepath.Join(r.dir, code.Path)
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	lines := strings.Split(string(text), "\n")
	lines[code.Lines[len(code.Lines)-1]-1] += " // edited"
	if err := os.WriteFile(file, []byte(strings.Join(lines, "\n")), 0o644); err != nil {
		t.Fatal(err)
	}
	if r.read(&matrix, "trace"); matrix.Requirements[0].Criteria[0].State != trace.Lapsed {
		t.Errorf("after an edit to the last of %s, the criterion is %+v", code, matrix.Requirements[0].Criteria[0])
	}
}
