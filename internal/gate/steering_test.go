package gate

import (
	"strings"
	"testing"

	"github.com/lingflow/lingflow/internal/testenv"
)

func TestALateCallsConstantsStillChooseTheirBranch(t *testing.T) {
	dir := t.TempDir()
	testenv.Write(t, dir, map[string]string{"app.py": "import os\nfrom flask import request\n\ndef act(kind, text):\n" +
		"    if kind == 'run':\n        os.system(text)\n" + strings.Repeat("    text = text + 'x'\n", 1200) + "\ndef view():\n" +
		strings.Repeat("    act('show', request.args['n'])\n", 4) + "    act('run', request.args['n'])\n"})
	verdict, err := Check(t.Context(), Options{Dir: dir, NoCache: true, Only: []string{"security"}})
	if err != nil || verdict.Decision != Reject {
		t.Errorf("got %+v, %v", verdict, err)
	}
}
