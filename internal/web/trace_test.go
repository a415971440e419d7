package web

import (
	"strings"
	"testing"

	"github.com/lingflow/lingflow/internal/testenv"
	"github.com/lingflow/lingflow/internal/trace"
)

func TestAReleaseWithoutProofIsNotGreen(t *testing.T) {
	testenv.Isolate(t)
	matrix, err := trace.Build(t.Context(), trace.Options{Dir: testenv.Repository(t, map[string]string{
		"specs/pay.md": "# Pay\n- AC-1 It pays.\n", "specs/trace/pay.yaml": "- format: 1\n- status: released\n",
	})})
	var shown strings.Builder
	if err == nil {
		err = templates().ExecuteTemplate(&shown, "trace", &page{Data: matrix})
	}
	if err != nil || !strings.Contains(shown.String(), `"badge lapsed">released, not verified`) {
		t.Errorf("%v\n%s", err, &shown)
	}
}
