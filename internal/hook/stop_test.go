package hook

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/lingflow/lingflow/internal/hook/tasklist"
	"github.com/lingflow/lingflow/internal/testenv"
)

var again = object{"stop_hook_active": true}

func TestStopGatesOnlyTheConversationsWork(t *testing.T) {
	type files = map[string]string
	// upstream returns a clone that has gained a flaw since the conversation began.
	upstream := func(c conversation) string {
		other := conversation{c.T, c.TempDir()}
		other.git("clone", "-q", c.dir, ".")
		other.git("reset", "-q", "--hard", "start")
		other.commit(files{"theirs.py": unsafeView, "test_cart.py": "def test_nothing():\n    pass\n"})
		return other.dir
	}
	for name, test := range map[string]struct {
		work   func(c conversation)
		blocks bool
	}{
		"nothing": {func(conversation) {}, false},
		"safe work, litter": {func(c conversation) {
			c.write(files{"mine.py": safeView, "__pycache__/a.pyc": "\x00", ".claude/settings.local.json": "{}"})
		}, false},
		"shell write":         {func(c conversation) { c.write(files{"mine.py": unsafeView}) }, true},
		"own commit":          {func(c conversation) { c.commit(files{"mine.py": unsafeView}) }, true},
		"commit of old work":  {func(c conversation) { os.RemoveAll(c.dir + "/nested/.git"); c.commit(files{"mine.py": safeView}) }, false},
		"amended old commit":  {func(c conversation) { c.git("commit", "-q", "--amend", "-m", "Reworded") }, false},
		"pull":                {func(c conversation) { c.git("pull", "-q", upstream(c), "main") }, false},
		"branch from earlier": {func(c conversation) { c.git("checkout", "-qb", "side", "HEAD~") }, false},
		"safe commit, then merge": {func(c conversation) {
			c.write(files{"mine.py": safeView})
			c.git("add", "mine.py")
			c.git("commit", "-qm", "Mine")
			c.git("pull", "-q", "--no-rebase", "--no-edit", upstream(c), "main")
		}, false},
		"own commit, then rebase": {func(c conversation) {
			c.commit(files{"mine.py": unsafeView})
			c.git("pull", "-q", "--rebase", upstream(c), "main")
		}, true},
	} {
		t.Run(name, func(t *testing.T) {
			c := converse(t, files{"cart.py": cart, "test_cart.py": goodTest})
			c.commit(files{"old.py": unsafeView}, "--date", "2020-01-01T00:00:00Z")
			c.git("tag", "start")
			c.write(files{"draft.py": unsafeView, "deploy.sh": "echo\n", "nested/a.py": unsafeView})
			testenv.Git(t, filepath.Join(c.dir, "nested"), "init", "-q")
			expectSilence(t, c.send("SessionStart", object{"source": "startup"}))
			if test.blocks {
				os.RemoveAll(c.dir + "/nested/.git")
			}
			test.work(c)
			c.send("SessionStart", object{"source": "resume"})
			if got := c.send("Stop", nil); test.blocks {
				expect(t, got, "reason", "mine.py:6", "CWE-89", "risk 50 ")
			} else {
				expectSilence(t, got)
			}
		})
	}
}

func TestStopInAnEmptyRepository(t *testing.T) {
	c := converse(t, nil)
	c.dir = t.TempDir()
	expect(t, c.send("Stop", nil), "systemMessage", "not in a git repository")
	expectSilence(t, c.send("Stop", nil))
	c.git("init", "-q")
	expectSilence(t, c.send("SessionStart", nil))
	c.commit(map[string]string{"mine.py": unsafeView})
	expect(t, c.send("Stop", nil), "reason", "mine.py:6")
}

func TestStopNeverLoops(t *testing.T) {
	c := converse(t, nil)
	c.write(map[string]string{"a.py": unsafeView})
	expectSilence(t, c.send("Stop", object{"background_tasks": []object{{"type": "subagent", "status": "running"}}}))
	expect(t, c.send("Stop", nil), "decision", "block")
	if got := c.send("Stop", again); got.Get("decision").Exists() || !got.Get("systemMessage").Exists() {
		t.Errorf("unchanged work goes to the person, got %s", got.Raw)
	}
	blocks := 0
	for turn := range 7 {
		c.write(map[string]string{"a.py": unsafeView + fmt.Sprintf("# try %d\n", turn)})
		if c.send("Stop", object{"stop_hook_active": turn > 0}).Get("decision").Exists() {
			blocks++
		}
	}
	if blocks != maxReturns {
		t.Errorf("sent back %d times", blocks)
	}
}

func TestReviewIsReportedOnce(t *testing.T) {
	c := converse(t, nil)
	c.write(map[string]string{"deploy.sh": "echo 1\n"})
	expect(t, c.send("Stop", nil), "@this", `"block"`, "deploy.sh", "lingflow approve r-")
	c.write(map[string]string{"deploy.sh": "echo 2\n"})
	expectSilence(t, c.send("Stop", again))
	expectSilence(t, c.send("Stop", nil))
	c.write(map[string]string{"other.sh": "echo\n"})
	expect(t, c.send("Stop", nil), "reason", "other.sh")
}

func TestNewerSessionIsLeftUntouched(t *testing.T) {
	c := converse(t, nil)
	s, _ := (&event{session: "../one"}).openSession()
	sample, err := os.ReadFile("testdata/baseline.json")
	if err != nil {
		t.Fatal(err)
	}
	testenv.Write(t, string(s), map[string]string{"baseline.json": string(sample)})
	if start, err := load[baseline](s, baselineRecord); err != nil || start.Root != "/home/user/project" || start.Time == 0 {
		t.Errorf("the sample reads as %+v, %v", start, err)
	}
	testenv.Write(t, string(s), map[string]string{"baseline.json": `{"format": 2}`})
	expect(t, c.send("SessionStart", nil), "systemMessage", "newer lingflow")
	if raw, _ := os.ReadFile(filepath.Join(string(s), "baseline.json")); string(raw) != `{"format": 2}` {
		t.Errorf("it became %s", raw)
	}
}

func TestTaskStaysOpenWhileTheGateFails(t *testing.T) {
	c := converse(t, nil)
	c.write(map[string]string{"a.py": unsafeView})
	for range 2 {
		expect(t, c.send("TaskCompleted", object{"task_id": "4"}), "veto", "task 4", "CWE-89")
	}
	c.write(map[string]string{"a.py": safeView})
	expectSilence(t, c.send("TaskCompleted", object{"task_id": "4"}))
}

func TestIdleTeammateIsOfferedEachReadyTaskOnce(t *testing.T) {
	c := converse(t, nil)
	if _, err := tasklist.Write("session-1", []tasklist.Task{
		{ID: "1", Status: "completed"},
		{ID: "2", Status: "pending", Subject: "Free"},
		{ID: "3", Status: "pending", Owner: "front"},
		{ID: "4", Status: "pending", Owner: "back", BlockedBy: []string{"3"}},
		{ID: "10", Status: "pending", Owner: "back", BlockedBy: []string{"1"}, Subject: "Own"},
	}); err != nil {
		t.Fatal(err)
	}
	idle := object{"team_name": "session-1", "teammate_name": "back"}
	expect(t, c.send("TeammateIdle", idle), "veto", "task 10", "Own")
	expect(t, c.send("TeammateIdle", idle), "veto", "task 2", "Free")
	expectSilence(t, c.send("TeammateIdle", idle))
}
