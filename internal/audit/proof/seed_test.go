package proof

import (
	"bytes"
	"database/sql"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lingflow/lingflow/internal/sandbox"
	"github.com/lingflow/lingflow/internal/testenv"
)

func TestSeedLeavesReadOnlyFolders(t *testing.T) {
	testenv.Isolate(t)
	own, toolchain := t.TempDir(), t.TempDir()
	for dir, row := range map[string]string{own: "own row", toolchain: "toolchain row"} {
		db, err := sql.Open("sqlite", filepath.Join(dir, "data.db"))
		if err != nil {
			t.Fatal(err)
		}
		if _, err := db.Exec("CREATE TABLE notes AS SELECT ? AS note", row); err != nil {
			t.Fatal(err)
		}
		db.Close()
	}
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	order, err := json.Marshal(relayOrder{Request: []byte("x"), Seed: &seed{Folders: []string{filepath.Dir(own)}, Word: "seeded"}})
	if err != nil {
		t.Fatal(err)
	}
	result, err := sandbox.Run(t.Context(), sandbox.Command{
		Args: []string{self, relayArgument}, Writable: []string{own}, Readable: []string{self, toolchain}, Sealed: true, Stdin: bytes.NewReader(order),
	})
	if err != nil {
		t.Fatal(err)
	}
	if report := string(result.Stdout); !strings.Contains(report, "own row") || strings.Contains(report, "toolchain row") {
		t.Errorf("got %s%s", report, result.Stderr)
	}
}
