package steps

import (
	"testing"

	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/repo"
)

func projectWith(file, text string) *project.Project {
	return project.New(repo.Memory(map[string]string{file: text}))
}

func TestAddingTestsLosesNoLineButAnImport(t *testing.T) {
	const file, test = "test_a.py", "\n\ndef test_a():\n    assert a() == 1\n"
	for after, want := range map[string]int{
		"from app import a, b\n" + test + "\n\ndef test_b():\n    assert b()\n": 0,
		"from app import a\ndef test_a():\n    assert a() == 1\n":               0,
		"from app import a\n\n\ndef test_a():\n    assert a() >= 1\n":           5,
		"from app import a\n": 4,
	} {
		if got := firstLostLine(projectWith(file, "from app import a\n"+test).Source(file), projectWith(file, after).Source(file)); got != want {
			t.Errorf("%q loses line %d, want %d", after, got, want)
		}
	}
}
