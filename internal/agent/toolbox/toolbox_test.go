package toolbox_test

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/lingflow/lingflow/internal/agent"
	"github.com/lingflow/lingflow/internal/agent/toolbox"
	"github.com/lingflow/lingflow/internal/testenv"
)

func TestTools(t *testing.T) {
	dir := t.TempDir()
	testenv.Write(t, dir, map[string]string{
		"outside": "SECRET", "w/tests/t.py": "frozen", "w/源.py": "a = 1\r\nb = 1\r\n", "w/long": strings.Repeat("0123456789\n", 5000),
	})
	if err := errors.Join(os.Symlink("tests", dir+"/w/alias"), os.Symlink("../outside", dir+"/w/out"), syscall.Mkfifo(dir+"/w/pipe", 0o600)); err != nil {
		t.Fatal(err)
	}
	request := agent.Request{Workspace: dir + "/w", CanWrite: func(path string) error {
		if strings.HasPrefix(path, "tests/") {
			return errors.New("frozen for you")
		}
		return nil
	}}
	for _, c := range [][3]string{
		{"read_file", `{"path": "../outside"}`, "outside the workspace"},
		{"read_file", `{"path": "out"}`, "escapes"},
		{"read_file", `{"path": "."}`, "tests/\n"},
		{"read_file", `{"path": "long"}`, "Read from line 3455"},
		{"read_file", `{"path": "` + dir + `/w/源.py", "line": "2"}`, "<b = 1"},
		{"search", `{"pattern": "SECRET"}`, "Nothing matches"},
		{"search", `{"pattern": "^b.*1$"}`, "源.py:2: b = 1"},
		{"write_file", `{"path": "src/../tests/t.py", "content": ""}`, "frozen for you"},
		{"write_file", `{"path": "alias/t.py", "content": ""}`, "symbolic link"},
		{"write_file", `{"path": "sub/.GIT/config", "content": ""}`, "no role may write"},
		{"write_file", `{"path": "源.py"}`, "content is missing"},
		{"write_file", `{"path": "pipe", "content": ""}`, "not a plain file"},
		{"read_file", `{"path": "pipe"}`, "read pipe"},
		{"delete_file", `{"path": "tests/t.py"}`, "frozen for you"},
		{"edit_file", `{"path": "源.py", "old_text": "1", "new_text": "2"}`, "occurs 2 times"},
		{"edit_file", `{"path": "源.py", "old_text": "1\nb", "new_text": "2\nc"}`, "Edited 源.py> <nil>"},
		{"run_tests", `{}`, "no tool"},
		{"read_file", `{"path`, "not valid"},
	} {
		text, err := toolbox.Call(t.Context(), request, c[0], c[1])
		if got := fmt.Sprintf("<%s> %v", text, err); !strings.Contains(got, c[2]) {
			t.Errorf("%s %s: got %s", c[0], c[1], agent.Shorten(got, 300))
		}
	}
	if text, _ := os.ReadFile(dir + "/w/源.py"); string(text) != "a = 2\r\nc = 1\r\n" {
		t.Errorf("the edit left %q", text)
	}
}
