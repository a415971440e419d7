package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lingflow/lingflow/internal/testenv"
)

// No time is judged here: a row that its interface refuses is what would go unnoticed.
func TestEveryRowRuns(t *testing.T) {
	t.Setenv("PATH", filepath.Dir(testenv.Tool(t, "python/bin/pytest"))+string(os.PathListSeparator)+os.Getenv("PATH"))
	*runs = 1
	var table strings.Builder
	if err := benchmark("../examples/signup", &table); err != nil {
		t.Fatal(err)
	}
	for _, row := range rows() {
		if row.applies == nil && !strings.Contains(table.String(), "| "+row.feature+" | "+row.face+" |") {
			t.Errorf("%s through %s is not in the table:\n%s", row.feature, row.face, &table)
		}
	}
}
