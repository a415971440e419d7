package testrun

import (
	"path/filepath"
	"testing"

	"github.com/lingflow/lingflow/internal/testenv"
)

func TestEnvironmentsOutsideTheProject(t *testing.T) {
	store := t.TempDir()
	t.Setenv("POETRY_VIRTUALENVS_PATH", store)
	t.Setenv("WORKON_HOME", store)
	testenv.Write(t, store, files{"shop-58fqC6Q1-py3.11/bin/python": "", "shop-AAAAAAAA-py3.13/bin/python": "",
		"shop-1/.project": "/srv/shop\n", "shop-2/.project": "/srv/shop2\n"})
	for got, want := range map[string]string{poetryEnvironment("/srv/shop"): "shop-58fqC6Q1-py3.11", pipenvEnvironment("/srv/shop"): "shop-1"} {
		if got != filepath.Join(store, want) {
			t.Errorf("got %q, want %s", got, want)
		}
	}
}
