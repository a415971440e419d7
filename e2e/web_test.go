package e2e

import (
	"flag"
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

var screenshots = flag.String("web.screenshots", "", "keep pictures of the web page in this folder")

func TestAPersonDecidesInABrowser(t *testing.T) {
	t.Parallel()
	b := newBrowser(t, "--window-size=1180,1340")
	picture := func(name string) {
		if *screenshots != "" {
			b.screenshot(filepath.Join(*screenshots, name+".png"))
		}
	}
	r, script := newStory(t, "python")
	named := filepath.Join(t.TempDir(), "accounts")
	if err := os.Rename(r.dir, named); err != nil {
		t.Fatal(err)
	}
	r.dir = named
	// This coder also leaves a lesser finding, and markup in a comment.
	story, _ := os.ReadFile(script)
	testenv.Write(t, r.home, map[string]string{"agent.sh": string(story) + `
[ "$LINGFLOW_ROLE" != coder ] || printf '\n\nimport hashlib  # <img src=x>\nSCHEMA = hashlib.md5(b"accounts").hexdigest()\n' >> accounts/__init__.py
`})
	status := r.expect(3, "run", "Let users sign up by e-mail and password", "--agent", "cmd:"+filepath.Join(r.home, "agent.sh"))
	root := startAndRead(t, r.command("serve"), `"(http://[^"]+)"`)
	atSpec := url.Values{"action": {"approve"}, "stop": {strconv.Itoa(status.Stop.Number)}, "tree": {status.Stop.Tree}}
	refusesStrangers(t, r, root, atSpec)

	b.open(root)
	b.await(".run", "waiting: spec")
	picture("inbox")
	b.act(".run", "click", "")
	b.await("#spec pre", "AC-1")
	b.act("#approve", "click", "")
	b.await("h1", "waiting: acceptance") // with no reload
	b.await("#steps", "CWE-916")
	b.await(".file .finding", "weak-hash")
	b.await(".line.added", "# <img src=x>")
	picture("run")
	if code := post(t, root+"runs/"+status.Run, atSpec, nil); code != http.StatusConflict || r.status().State != workflow.Waiting {
		t.Fatalf("a decision on the earlier stop got status %d", code)
	}
	b.act("textarea", "value", "看过了")
	b.act("#approve", "value", "\ue007") // Enter
	b.await("#outcome", "git merge "+status.Branch)
	b.await("#steps", "看过了")

	testenv.Git(t, r.dir, "merge", "--ff-only", status.Branch)
	b.act(`nav a[href$="trace"]`, "click", "")
	b.await("table", "AC-1")
	picture("trace")
}

func refusesStrangers(t *testing.T, r *runner, root string, form url.Values) {
	t.Helper()
	origin, page := root[:strings.LastIndex(root[:len(root)-1], "/")], "runs/"+r.status().Run
	for name, code := range map[string]int{
		"no token":       post(t, origin+"/"+page, form, nil),
		"another token":  post(t, origin+"/"+strings.Repeat("A", 26)+"/"+page, form, nil),
		"another origin": post(t, root+page, form, http.Header{"Origin": {"http://127.0.0.1:1"}}),
		"another site":   post(t, root+page, form, http.Header{"Sec-Fetch-Site": {"same-site"}}),
		"another name":   post(t, root+page, form, http.Header{"Host": {"pages.example"}}),
		"nothing seen":   post(t, root+page, url.Values{"action": {"approve"}}, nil),
	} {
		if status := r.status(); code < http.StatusBadRequest || status.WaitingFor != workflow.ForSpec || status.Stalled {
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
