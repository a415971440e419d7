package papertest_test

import (
	"errors"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/lingflow/lingflow/internal/check"
	"github.com/lingflow/lingflow/internal/check/checktest"
	"github.com/lingflow/lingflow/internal/check/papertest"
	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/repo"
)

func TestFixtures(t *testing.T) { checktest.Run(t, papertest.Check, "testdata/*.txtar") }

type unlisted struct {
	repo.Tree
	t *testing.T
}

func (u unlisted) List() ([]string, error) {
	u.t.Error("a partial project was listed")
	return nil, errors.ErrUnsupported
}

func TestPartialProjectGivesTheSameFindings(t *testing.T) {
	fixtures, _ := filepath.Glob("testdata/shop-*.txtar")
	for _, fixture := range fixtures {
		files := checktest.Load(t, fixture)
		whole := checktest.NewPass(t, files)
		partial := &check.Pass{Project: project.New(unlisted{repo.Memory(files), t}), Policy: whole.Policy}
		partial.Project.Partial = true
		judge, err := papertest.Check.File(partial)
		if err != nil {
			t.Fatal(err)
		}
		var got check.Result
		for _, file := range whole.Files {
			got.Add(judge(partial.Project.Source(file.Path)))
		}
		if want := checktest.Judge(t, papertest.Check, files); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: %d findings on a partial project, %d on a whole one", fixture, len(got.Findings), len(want.Findings))
		}
	}
}

func TestWorkPastTheLimitsIsUnknown(t *testing.T) {
	loops := "def test_x():\n"
	for depth := range 8 {
		loops += strings.Repeat("    ", depth+1) + "for i in range(30):\n"
	}
	loops += strings.Repeat("    ", 9) + "print(i)\n"
	recursion := "def spin(n):\n    spin(n)\n    spin(n)\n\ndef test_x():\n    spin(1)\n"
	for _, source := range []string{loops, recursion} {
		if found := checktest.Judge(t, papertest.Check, map[string]string{"test_a.py": source}).Findings; len(found) > 0 {
			t.Errorf("got %v, want no finding on:\n%s", found, source)
		}
	}
}

// Files are judged while they are being written, so every prefix of one must be survived.
func TestTruncatedFilesKeepFindingsInRange(t *testing.T) {
	fixtures, _ := filepath.Glob("testdata/forms-*.txtar")
	for _, fixture := range fixtures {
		whole := checktest.Load(t, fixture)
		for tenth := 1; tenth < 10; tenth++ {
			files := map[string]string{}
			for path, text := range whole {
				files[path] = text[:len(text)*tenth/10]
			}
			for _, found := range checktest.Judge(t, papertest.Check, files).Findings {
				if lines := strings.Count(files[found.Path], "\n") + 1; found.Line < 1 || found.Line > lines {
					t.Errorf("%s: finding at line %d of %d", found.Path, found.Line, lines)
				}
			}
		}
	}
}
