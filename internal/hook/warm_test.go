package hook

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestLargeProjectIsWarmedForStop(t *testing.T) {
	for sources, wantEntries := range map[int]int{3: 0, fewSources: 1} {
		files := map[string]string{"old.py": unsafeView}
		for index := range sources {
			files[fmt.Sprintf("m%d.py", index)] = cart
		}
		c := converse(t, files)
		entries := func() int {
			found, _ := filepath.Glob(filepath.Join(os.Getenv("HOME"), ".cache", "lingflow", "checks", "*"))
			return len(found)
		}
		options := Options{Background: func(event []byte) error {
			return Run(t.Context(), Options{}, strings.NewReader(string(event)), io.Discard, io.Discard)
		}}
		start := fmt.Sprintf(`{"hook_event_name": "SessionStart", "session_id": "../one", "cwd": %q}`, c.dir)
		if err := Run(t.Context(), options, strings.NewReader(start), io.Discard, io.Discard); err != nil || entries() != wantEntries {
			t.Fatalf("%d sources left %d cache entries: %v", sources, entries(), err)
		}
		c.write(map[string]string{"m0.py": unsafeView})
		if expect(t, c.send("Stop", nil), "reason", "m0.py:6", "risk 50 "); entries() != 1 {
			t.Errorf("Stop has a cache entry of its own, of %d", entries())
		}
	}
}

var deepHelpers = map[string]string{
	"cart.py": cart, "tests/helpers.py": "def near(x):\n    middle(x)\n\ndef middle(x):\n    far(x)\n\ndef far(x):\n    pass\n",
}

func TestHelpersOutOfReachAreNeverPaper(t *testing.T) {
	c := converse(t, deepHelpers)
	const test = "from cart import total\nfrom helpers import %[1]s\n\ndef test_it():\n    %[1]s(total([]))\n"
	expect(t, c.send(preToolUse, write("tests/test_a.py", fmt.Sprintf(test, "middle"))), "hookSpecificOutput", "cannot fail")
	expectSilence(t, c.send(preToolUse, write("tests/test_a.py", fmt.Sprintf(test, "near"))))
	c.write(map[string]string{"tests/test_a.py": fmt.Sprintf(test, "near")})
	expect(t, c.send("Stop", nil), "reason", "cannot fail")
}

func TestStopFollowsALongTestNoFurther(t *testing.T) {
	c := converse(t, deepHelpers)
	c.write(map[string]string{"tests/test_a.py": "from cart import total\nfrom helpers import near\n\ndef test_it():\n" + strings.Repeat("    near(total([]))\n", 200)})
	expectSilence(t, c.send("Stop", nil))
}
