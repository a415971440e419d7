package e2e

import (
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/lingflow/lingflow/internal/testenv"
	"github.com/lingflow/lingflow/internal/workflow"
)

func TestAPersonDecidesInABrowser(t *testing.T) {
	t.Parallel()
	b := newBrowser(t, "--window-size=1180,1340")
	u, script := newStory(t, "python")
	named := filepath.Join(t.TempDir(), "accounts")
	if err := os.Rename(u.dir, named); err != nil {
		t.Fatal(err)
	}
	u.dir = named
	// This coder also leaves a lesser finding, and markup in a comment.
	testenv.Write(t, u.home, map[string]string{"agent.sh": testenv.Read(t, script) + `
[ "$LINGFLOW_ROLE" != coder ] || printf '\n\nimport hashlib  # <img src=x>\nSCHEMA = hashlib.md5(b"accounts").hexdigest()\n' >> accounts/__init__.py
`})
	status := u.status(3, "run", "Let users sign up by e-mail and password", "--agent", "cmd:"+filepath.Join(u.home, "agent.sh"))
	root := startAndRead(t, u.command("serve", "--format", "json"), `"(http://[^"]+)"`)
	atSpec := url.Values{"action": {"approve"}, "stop": {strconv.Itoa(status.Stop.Number)}, "tree": {status.Stop.Tree}}
	refusesStrangers(t, u, root, atSpec)

	b.open(root)
	b.await(".run", "waiting: spec")
	b.act(".run", "click", "")
	b.await("#spec pre", "AC-1")
	b.act("#approve", "click", "")
	b.await("form", "Every gate has passed") // with no reload
	b.await("#steps", "CWE-916")
	b.await(".file .finding", "weak-hash")
	b.await(".line.added", "# <img src=x>")
	b.await(".tiles", "4 of 4")
	b.picture("run")
	b.act(`.tiles a[href="#change"]`, "click", "")
	b.picture("diff")
	if code := post(t, root+"runs/"+status.Run, atSpec, nil); code != http.StatusConflict || u.latestRun().State != workflow.Waiting {
		t.Fatalf("a decision on the earlier stop got status %d", code)
	}
	b.act("textarea", "value", "看过了")
	b.act("#approve", "value", "\ue007") // Enter
	b.await("#outcome", "git merge "+status.Branch)
	b.await("#steps", "看过了")

	testenv.Git(t, u.dir, "merge", "--ff-only", status.Branch)
	b.act(`nav a[href$="trace"]`, "click", "")
	b.await("table", "AC-1")
	b.picture("trace")
}

func TestATeamIsLedInABrowser(t *testing.T) {
	t.Parallel()
	b := newBrowser(t, "--window-size=1180,1340")
	u := newUser(t, testenv.Repository(t, map[string]string{"README.md": "A shop\n"}))
	testenv.Write(t, u.home, map[string]string{"tasks.yaml": `tasks:
- {id: cart, description: "Add the <b>cart</b>"}
- {id: pay, description: Add payment, needs: [cart]}
- {id: mail, description: Send receipts}`})
	u.play(`coder() { [ $task != mail ] || { echo '<b>outage</b>' >&2; exit 75; }; echo one >$task.txt; }`)
	u.run(2, "run", "--tasks", filepath.Join(u.home, "tasks.yaml"), "--workflow", "quick", "--agent", scriptedAgent("team")) // a task fails
	root := startAndRead(t, u.command("serve", "--format", "json"), `"(http://[^"]+)"`)
	openTask := func(row int) {
		b.open(root)
		b.follow(".team")
		b.await("#tasks", "Add the <b>cart</b>")
		b.follow(fmt.Sprintf("#tasks tbody tr:nth-child(%d) a", row))
	}
	b.open(root)
	b.await(".run", "<b>outage</b>")
	b.picture("inbox")

	// A revision that never passes the gate ends at the retries stop, where the first verdict must not show.
	u.play(`coder() { echo "def broken($LINGFLOW_ATTEMPT" >broken.py; }`)
	openTask(1)
	b.await(".tiles", "Approve")
	b.act("textarea", "value", "Say two")
	b.act("#revise", "click", "")
	b.await("h1", "waiting: retries")
	b.await("form", "broken.py")
	b.picture("retries")

	// A change that waits before the gate is not shown as judged.
	u.play(`coder() { rm broken.py; echo two >$task.txt; echo left-pad >requirements.txt; }`)
	b.act("textarea", "value", "Once more")
	b.act("#revise", "click", "")
	b.await("h1", "waiting: dependency")
	b.await(".tiles", "Not judged")
	b.await("form", "requirements.txt")
	u.play(`coder() { rm -f requirements.txt; echo two >$task.txt; }`)
	b.act("textarea", "value", "Without it")
	b.act("#revise", "click", "")
	b.await("form", "Every gate has passed")

	// An approval merges the task, starts what needs it, and tries the failed one again.
	b.act("#approve", "click", "")
	b.await("#outcome", "Its task is merged")
	b.follow("#team")
	b.await("#tasks tbody tr:nth-child(2)", "waiting: acceptance")
	b.await("#tasks tbody tr:nth-child(3)", "waiting: acceptance")
	b.picture("team")
	openTask(2)
	b.await("form", "Comment")
	b.act("#reject", "click", "")
	b.await("#outcome", "rejected")
}

func refusesStrangers(t *testing.T, u *user, root string, form url.Values) {
	t.Helper()
	origin, page := root[:strings.LastIndex(root[:len(root)-1], "/")], "runs/"+u.latestRun().Run
	for name, code := range map[string]int{
		"no token":       post(t, origin+"/"+page, form, nil),
		"another token":  post(t, origin+"/"+strings.Repeat("A", 26)+"/"+page, form, nil),
		"another origin": post(t, root+page, form, http.Header{"Origin": {"http://127.0.0.1:1"}}),
		"another site":   post(t, root+page, form, http.Header{"Sec-Fetch-Site": {"same-site"}}),
		"another name":   post(t, root+page, form, http.Header{"Host": {"pages.example"}}),
		"nothing seen":   post(t, root+page, url.Values{"action": {"approve"}}, nil),
	} {
		if status := u.latestRun(); code < http.StatusBadRequest || status.WaitingFor != workflow.ForSpec || status.Stalled {
			t.Errorf("%s: got status %d, and the run is %s", name, code, status.State)
		}
	}
}

func post(t *testing.T, address string, form url.Values, header http.Header) int {
	t.Helper()
	request, _ := http.NewRequest(http.MethodPost, address, strings.NewReader(form.Encode()))
	for name := range header {
		request.Header.Set(name, header.Get(name))
	}
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	request.Host = header.Get("Host")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	return response.StatusCode
}
