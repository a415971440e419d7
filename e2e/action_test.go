package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/lingflow/lingflow/internal/testenv"
)

// action returns a function that runs the Action's step in dir, on a pull request with one review or none, and the summary's file.
func action(t *testing.T, dir string) (run func(review string, variables ...string) (int, string), summary string) {
	t.Helper()
	bin, scratch := t.TempDir(), t.TempDir()
	if output, err := exec.Command("go", "build", "-o", bin, "../action/accepted").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	var reviews atomic.Value
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var asked struct{ Variables struct{ Number int } }
		if json.NewDecoder(r.Body).Decode(&asked) != nil || asked.Variables.Number != 7 || r.Header.Get("Authorization") != "Bearer dummy" {
			w.WriteHeader(http.StatusUnauthorized)
		}
		fmt.Fprintf(w, `{"data":{"repository":{"pullRequest":{"author":{"login":"author"},"latestOpinionatedReviews":{"nodes":[%s]}}}}}`, reviews.Load())
	}))
	t.Cleanup(api.Close)
	script, _ := filepath.Abs("../action/check.sh")
	summary = filepath.Join(scratch, "summary.md")
	return func(review string, variables ...string) (int, string) {
		reviews.Store(review)
		step := exec.Command("bash", script)
		step.Dir, step.Env = dir, append(testenv.Environment(t.TempDir()), "PATH="+bin+":"+os.Getenv("PATH"),
			"RUNNER_TEMP="+scratch, "GITHUB_STEP_SUMMARY="+summary, "GITHUB_GRAPHQL_URL="+api.URL, "GITHUB_REPOSITORY=team/shop",
			"PULL_REQUEST=7", "INPUT_TOKEN=dummy", "INPUT_BASE=main", "INPUT_TESTS=false", "INPUT_MUTATE=false", "INPUT_FAIL_ON=review",
			"PULL_REQUEST_BASE=main", "PULL_REQUEST_HEAD=main", "MERGE_GROUP_REF=")
		step.Env = append(step.Env, variables...)
		output, _ := step.CombinedOutput()
		return step.ProcessState.ExitCode(), string(output)
	}, summary
}

func TestTheActionLeavesOutWhatTheBaseBranchGainedSince(t *testing.T) {
	t.Parallel()
	dir := testenv.Repository(t, map[string]string{"app.py": "print(1)\n"})
	git := func(args ...string) string { return strings.TrimSpace(testenv.Git(t, dir, args...)) }
	commit := func(branch, file string) string {
		git("checkout", "-q", "-b", branch, "main")
		testenv.Write(t, dir, map[string]string{file: "pass\n"})
		git("add", file)
		git("commit", "-m", branch)
		return git("rev-parse", "HEAD")
	}
	run, _ := action(t, dir)
	code, script := commit("code", "new.py"), commit("script", "deploy.sh")
	for _, test := range []struct {
		first, second, head, base string
		want                      int
	}{
		{script, code, code, "main", 0},
		{code, script, script, "main", 3},
		{script, code, "HEAD", "main", 3},          // the author's own merge
		{script, code, code, "refs/heads/main", 3}, // a base that the workflow chose
	} {
		git("checkout", "-q", "--detach", test.first)
		git("merge", "--no-edit", test.second)
		if status, log := run("", "PULL_REQUEST_HEAD="+git("rev-parse", test.head), "INPUT_BASE="+test.base); status != test.want {
			t.Errorf("%+v: exit status %d\n%s", test, status, log)
		}
	}
}

func TestOnlyAnotherMaintainerAcceptsAReviewInTheAction(t *testing.T) {
	t.Parallel()
	dir := testenv.Repository(t, map[string]string{"app.py": "print(1)\n"})
	testenv.Write(t, dir, map[string]string{"deploy.sh": "true\n"})
	run, summary := action(t, dir)

	status, log := run("")
	written, _ := os.ReadFile(summary)
	id := regexp.MustCompile(`r-[0-9a-f]{32}`).Find(written)
	if status != 3 || id == nil || !strings.Contains(log, "\n::warning file=deploy.sh,line=1,") {
		t.Fatalf("exit status %d\n%s\n%s", status, log, written)
	}
	const approval = `"state":"APPROVED","author":{"login":"lead","__typename":"User"}`
	for review, want := range map[string]int{
		approval + `,"editor":null`:                                   0,
		approval + `,"editor":{"login":"lead"}`:                       0,
		approval + `,"editor":{"login":"author"}`:                     3,
		strings.Replace(approval, "lead", "author", 1):                3,
		strings.Replace(approval, "User", "Bot", 1):                   3,
		strings.Replace(approval, "APPROVED", "CHANGES_REQUESTED", 1): 3,
	} {
		if status, log := run(fmt.Sprintf(`{%s,"body":"Fine: %s"}`, review, id)); status != want {
			t.Errorf("%s: exit status %d, want %d\n%s", review, status, want, log)
		}
	}
	unmerged := strings.TrimSpace(testenv.Git(t, dir, "commit-tree", "-p", "main", "-m", "Work", "main^{tree}"))
	for variables, want := range map[string]int{
		"PULL_REQUEST= PULL_REQUEST_HEAD= MERGE_GROUP_REF=refs/heads/gh-readonly-queue/main/pr-7-" + unmerged: 0,
		"PULL_REQUEST_HEAD=" + unmerged: 2,
		"INPUT_TESTS=yes":               2,
	} {
		if status, log := run(fmt.Sprintf(`{%s,"body":"%s"}`, approval, id), strings.Fields(variables)...); status != want {
			t.Errorf("%s: exit status %d, want %d\n%s", variables, status, want, log)
		}
	}
}
