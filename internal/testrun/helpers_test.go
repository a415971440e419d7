package testrun

import (
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/lingflow/lingflow/internal/testenv"
)

type files = map[string]string

func TestMain(m *testing.M) { testenv.Main(m) }

// workspace returns a workspace of the files, beside an empty checkout.
func workspace(t *testing.T, content files) Workspace {
	t.Helper()
	t.Parallel()
	w := Workspace{Dir: filepath.Join(t.TempDir(), "工作 区"), Installed: t.TempDir()}
	testenv.Write(t, w.Dir, content)
	return w
}

func run(t *testing.T, w Workspace, options Options) *Result {
	t.Helper()
	result, err := w.Run(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// wantResults compares the outcome of each test, and the kind of the fault of each scope.
func wantResults(t *testing.T, result *Result, want map[string]string) {
	t.Helper()
	got := map[string]string{}
	for _, test := range result.Tests {
		if got[test.ID] = string(test.Outcome); test.Broken {
			got[test.ID] = "broken"
		}
	}
	for _, fault := range result.Faults {
		got[fault.Scope] = string(fault.Kind)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("results (-want +got):\n%s\nfaults: %s", diff, result.Faults)
	}
}

func wantLines(t *testing.T, result *Result, file string, want Lines) {
	t.Helper()
	if diff := cmp.Diff(want, result.Coverage[file]); diff != "" {
		t.Errorf("coverage of %s (-want +got):\n%s\nunmeasured: %v", file, diff, result.Unmeasured)
	}
}

func wantEnvironmentError(t *testing.T, w Workspace, text string) {
	t.Helper()
	result, err := w.Run(t.Context(), Options{})
	if _, typed := errors.AsType[*EnvironmentError](err); !typed || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v and %+v, want an EnvironmentError with %q", err, result, text)
	}
}
