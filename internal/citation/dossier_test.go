package citation

import (
	"strings"
	"testing"

	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/repo"
)

// A removed line is shown with no number, so a model cites that of its neighbour in the new file.
func TestARemovedLineIsCitedWhereItWasShown(t *testing.T) {
	version := func(text string) *project.Project { return project.New(repo.Memory(map[string]string{"a.py": text})) }
	var d Dossier
	d.ShowChange(
		version("def delete(user):\n    require_admin(user)\n    remove(user)\n"),
		version(strings.Repeat("import more\n", 30)+"def delete(user):\n    remove(user)\n"),
		repo.Change{{Old: "a.py", New: "a.py"}},
	)
	for cited, want := range map[Citation]int{
		{"a.py", 31, "require_admin(user)"}: 32, {"a.py", 30, "remove(user)"}: 32,
		{"a.py", 15, "require_admin(user)"}: 0, {"a.py", 31, "require_owner(user)"}: 0, {"b.py", 32, "remove(user)"}: 0,
	} {
		if err := d.Verify(&cited); (err != nil) != (want == 0) || err == nil && cited.Line != want {
			t.Errorf("%+v: %v, want line %d", cited, err, want)
		}
	}
}
