package architecture

import (
	"strings"
	"testing"

	"github.com/lingflow/lingflow/internal/check/checktest"
)

func TestFiles(t *testing.T) { checktest.Run(t, Check, "testdata/files/*.txtar") }

func TestChanges(t *testing.T) { checktest.Run(t, Check, "testdata/changes/*.txtar") }

func TestDataFlowRunsFromRouteToStore(t *testing.T) {
	before := map[string]string{
		"api.py":   "from flask import Flask\nfrom store import load\napp = Flask(__name__)\n@app.get('/a\"/<id>')\ndef show(id):\n    return load(app.db, id)\n",
		"store.py": "def load(db, id):\n    return None\n",
	}
	after := map[string]string{
		"api.py": before["api.py"], "1.sql": "CREATE TABLE a (id int);",
		"store.py": "def load(db, id):\n    return db.execute('SELECT * FROM a WHERE id = ?', id)\n",
	}
	got := checktest.JudgeChange(t, Check, before, after).Details.(*Report).DataFlow
	want := `flowchart LR
  classDef changed stroke-width:3px
  n0["load in store.py"]
  class n0 changed
  n1[("the database")]
  n0 --> n1
  n2["show in api.py"]
  n2 --> n0
  n3(["GET /a#34;/#60;id#62;"])
  n3 --> n2
`
	if got != want {
		t.Errorf("the chart is:\n%s", got)
	}
}

func TestMigrationsWithAnyLineEnding(t *testing.T) {
	for _, ending := range []string{"\n", "\r\n", "\r"} {
		got := alterationsIn("-- A comment"+ending+"ALTER TABLE users"+ending+"DROP COLUMN phone;", 1)
		if want := (alteration{removedColumn, "drops the column users.phone", 3}); len(got) != 1 || got[0] != want {
			t.Errorf("with %q: %v", ending, got)
		}
	}
}

func FuzzSQL(f *testing.F) {
	f.Add("CREATE TABLE a (b int, c decimal(1, 2));\nALTER TABLE a DROP COLUMN b, RENAME c TO d;\nDROP TABLE `e`;")
	f.Add("create table a ( ,) alter table ) (")
	f.Fuzz(func(t *testing.T, script string) {
		lines := strings.Count(script, "\n") + strings.Count(script, "\r") + 1
		for _, c := range createdColumns(script, 1) {
			if c.line < 1 || c.line > lines {
				t.Errorf("%v is outside the script", c)
			}
		}
		for _, a := range alterationsIn(script, 1) {
			if a.line < 1 || a.line > lines {
				t.Errorf("%v is outside the script", a)
			}
		}
	})
}

func TestStatementsNeedNoSemicolon(t *testing.T) {
	got := alterationsIn("ALTER TABLE users ADD email int\nGO\nALTER TABLE users DROP COLUMN phone\nGO\n", 1)
	if want := (alteration{removedColumn, "drops the column users.phone", 3}); len(got) != 1 || got[0] != want {
		t.Errorf("got %v", got)
	}
}

func TestNamesAddedToAllStayPublic(t *testing.T) {
	const head = "__all__ = ['load']\n__all__ += ['save']\ndef save(): pass\n"
	found := checktest.JudgeChange(t, Check, map[string]string{"store.py": head + "def load(): pass\n"}, map[string]string{"store.py": head}).Findings
	if len(found) != 1 || found[0].Rule != removedExport.ID {
		t.Errorf("got %+v", found)
	}
}
