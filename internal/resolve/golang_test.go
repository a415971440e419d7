package resolve

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/lang"
)

func TestTextSearchMissesNoDeclaration(t *testing.T) {
	root, _ := exec.Command("go", "env", "GOROOT").Output()
	paths, _ := filepath.Glob(filepath.Join(strings.TrimSpace(string(root)), "src/net/http/*.go"))
	if len(paths) == 0 {
		t.Fatal("the standard library's source is missing")
	}
	for _, path := range paths {
		source, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		file := lang.Parse(path, ir.Go, ir.NewText(string(source)))
		goNames(file.Root(), func(name string) {
			if name != "_" && !mayDeclare(file.Source, name) {
				t.Errorf("%s declares %s", path, name)
			}
		})
	}
}
