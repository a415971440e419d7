package e2e

import (
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/lingflow/lingflow/internal/database"
	"github.com/lingflow/lingflow/internal/testenv"
	"github.com/lingflow/lingflow/internal/workflow"
)

// coderWrites returns a play whose coder adds a line to calc.py, unless it can see the database's password.
func coderWrites(line string) string {
	return `coder() { if env | grep -q ` + testenv.PostgresPassword + `; then exit 1; fi; printf '\n\n%s\n' "` + line + `" >>calc.py; }`
}

func TestScaleDecisionsFromAnywhere(t *testing.T) {
	c := newCluster(t)
	ann, bob, farm := c.machine(""), c.machine(""), c.machine(coderWrites("BY = 'worker'"))
	farm.startWorker().await("serving")
	testenv.Write(t, ann.dir, map[string]string{"notes.txt": "not committed\n"})

	// Ann has no agent, and her base is nowhere but in her checkout.
	first := ann.status(3, "run", "记下作者", "--workflow", "quick", "--include-uncommitted")
	if branches := testenv.Git(t, c.remote, "branch", "--list", "lingflow/*"); branches != "" {
		t.Fatalf("work that nobody approved is on %s", branches)
	}
	if listed, _ := bob.run(0, "status"); !strings.Contains(listed, first.Run) || !strings.Contains(listed, "记下作者") {
		t.Fatalf("Bob sees:\n%s", listed)
	}
	testenv.Write(t, first.Workspace, map[string]string{"ann.txt": "too late\n"})
	testenv.Write(t, bob.status(3, "resume", first.Run).Workspace, map[string]string{"bob.txt": "in time\n"})
	second := bob.status(3, "approve", first.Run)

	_, refusal := ann.run(2, "approve", first.Run)
	mustHold(t, refusal, "your edits to ann.txt are not in the run")
	if kept, _ := filepath.Glob(filepath.Join(ann.home, ".local/state/lingflow/workspaces/*-kept-*/ann.txt")); len(kept) != 1 {
		t.Fatal("Ann's edit is lost")
	}

	cloneless := c.machine("")
	cloneless.dir = t.TempDir()
	cloneless.run(2, "approve", first.Run, "--tree", first.Tree)
	done := cloneless.status(0, "approve", first.Run, "--tree", second.Tree)
	cloneless.run(0, "log", first.Run, "--verify")
	ann.run(0, "resume", first.Run)
	for _, dir := range []string{c.remote, ann.dir} {
		mustHold(t, testenv.Git(t, dir, "show", done.Branch+":calc.py", done.Branch+":bob.txt"), "BY = 'worker'\nin time")
	}
	awaitThat(t, "the run's other refs are gone", func() bool { return testenv.Git(t, c.remote, "for-each-ref", "refs/lingflow") == "" })

	c.db.Query(`update lingflow.journal set entry = convert_to(replace(convert_from(entry, 'UTF8'), 'approve', 'revised'), 'UTF8')`)
	bob.run(1, "log", first.Run, "--verify")
}

func TestScaleRunsOnlyWhatItsUserChose(t *testing.T) {
	c := newCluster(t)
	ann, bob := c.machine(coderWrites("BY = 'ann'")), c.machine(coderWrites("BY = 'bob'"))
	testenv.Write(t, ann.home, map[string]string{"own.sh": "#!/bin/sh\nprintf '\\n\\nBY = 0\\n' >>calc.py\n"})
	farm := bob.startWorker().await("serving")
	own := ann.status(0, "run", "Sign", "--workflow", "quick", "--unattended", "--detach", "--agent", "cmd:"+filepath.Join(ann.home, "own.sh"))
	loose := ann.status(0, "run", "Sign", "--workflow", "quick", "--unattended", "--detach", "--no-sandbox", "--agent", scriptedAgent("run"))

	for run, flag := range map[string]string{own.Run: "own.sh", loose.Run: "--no-sandbox"} {
		_, refusal := bob.run(2, "resume", run)
		mustHold(t, refusal, flag+", which neither you nor a live worker chose")
		if status := bob.status(0, "status", run); !status.Stalled || len(status.Steps) > 0 {
			t.Fatalf("it ran, or is not shown as stalled: %+v", status)
		}
	}
	// With no worker for it, the run goes on where its flags were given.
	done := ann.status(0, "resume", own.Run)
	mustHold(t, testenv.Git(t, ann.dir, "show", done.Branch+":calc.py"), "BY = 0")
	if strings.Contains(farm.log(), "taken") {
		t.Fatal("the worker took a run")
	}
	if cancelled := bob.status(0, "cancel", loose.Run); cancelled.State != workflow.Cancelled {
		t.Fatal(cancelled.State)
	}
}

// slowReceiver holds back each push after the claim until the file "go" exists, and then notes that it is over.
const slowReceiver = `#!/bin/sh

cd "$(dirname "$0")"
mkdir claimed 2>/dev/null && exec git-receive-pack "$@"
touch pushing
until [ -e go ] || [ ! -e pushing ]; do sleep 0.1; done
git-receive-pack "$@"
touch pushed
`

func TestScalePausedWorkerCannotWrite(t *testing.T) {
	c := newCluster(t)
	ann, slow := c.machine(""), c.machine(coderWrites("BY = 'paused'"))
	testenv.Write(t, slow.home, map[string]string{"receive": slowReceiver})
	testenv.Git(t, slow.dir, "config", "remote.origin.receivepack", filepath.Join(slow.home, "receive"))
	paused := slow.startWorker().await("serving")
	run := ann.status(0, "run", "Sign", "--workflow", "quick", "--unattended", "--detach")
	awaitThat(t, "the worker pushes its coder's work", exists(filepath.Join(slow.home, "pushing")))
	paused.signal(syscall.SIGSTOP)

	// The second worker is asked to stop in the middle of the same step.
	leaving := c.machine(`coder() { sleep 600; }`).startWorker().await("taken")
	if leaving.end(syscall.SIGTERM); !leaving.ProcessState.Success() {
		t.Fatal(leaving.ProcessState)
	}
	c.machine(coderWrites("BY = 'successor'")).startWorker().await(run.Run + ": approved")
	everything := func() string {
		return testenv.Git(t, c.remote, "for-each-ref") + c.db.Query(`select version, document from lingflow.runs
			union all select sequence, entry from lingflow.journal union all select 0, null from lingflow_steps.operation_outputs order by 1, 2`)
	}
	before := everything()
	testenv.Write(t, slow.home, map[string]string{"go": ""})
	awaitThat(t, "the late push has ended", exists(filepath.Join(slow.home, "pushed")))
	paused.signal(syscall.SIGCONT)
	paused.await("the lease has passed to another process")
	if after := everything(); after != before {
		t.Fatalf("the paused worker changed\n%s\nto\n%s", before, after)
	}
	mustHold(t, testenv.Git(t, c.remote, "show", run.Branch+":calc.py"), "BY = 'successor'")
}

func TestScaleTeam(t *testing.T) {
	c := newCluster(t)
	ann := c.machine("")
	farm := c.machine(`coder() { if told Left; then echo a >left.txt; else echo b >right.txt; fi; }`).startWorker().await("serving")
	testenv.Write(t, ann.home, map[string]string{"tasks.yaml": "tasks:\n- {id: a, description: Left}\n- {id: b, description: Right}\n"})
	var team struct{ Branch string }
	ann.read(0, &team, "run", "--tasks", filepath.Join(ann.home, "tasks.yaml"), "--workers", "2", "--workflow", "quick", "--unattended")
	mustHold(t, testenv.Git(t, ann.dir, "show", team.Branch+":left.txt", team.Branch+":right.txt"), "a\nb")
	mustHold(t, farm.log(), "taken")
}

func TestScaleWholeWorkflow(t *testing.T) {
	c := newCluster(t)
	ann, first := c.machine(""), c.machine("").startWorker().await("serving")
	run := ann.status(3, "run", "Add double")
	testenv.Write(t, run.Workspace, map[string]string{run.SpecPath: testenv.Read(t, run.Workspace, run.SpecPath) + "\nAsked for by Ann.\n"})
	testenv.Git(t, run.Workspace, "commit", "-qam", "Say who asked")

	first.end(syscall.SIGTERM)
	c.machine("").startWorker().await("serving")
	if run = ann.status(3, "approve", run.Run); run.WaitingFor != workflow.ForAcceptance {
		t.Fatalf("it waits for %s after %v", run.WaitingFor, outcomes(run))
	}
	ann.run(0, "approve", run.Run)
	mustHold(t, testenv.Git(t, c.remote, "show", run.Branch+":"+run.SpecPath), "Asked for by Ann.")
}

func TestScaleFailures(t *testing.T) {
	c := newCluster(t)
	ann, farm := c.machine(""), c.machine(`coder() { sleep 600; }`)
	for url, cause := range map[string]string{"": "workers need a Postgres database", strings.Replace(c.db.URL, "@", "-wrong@", 1): "password authentication failed"} {
		stranger := c.machine("")
		stranger.env = append(stranger.env, database.URLVariable+"="+url)
		_, refusal := stranger.run(2, "worker", "--agent", scriptedAgent("run"))
		mustHold(t, refusal, cause)
	}

	w := farm.startWorker().await("serving")
	testenv.Git(t, farm.dir, "config", "remote.origin.pushurl", filepath.Join(farm.home, "gone.git"))
	run := ann.status(0, "run", "Wait", "--workflow", "quick", "--detach")
	_, refusal := ann.run(2, "resume", run.Run)
	mustHold(t, refusal, "the workers could not carry run "+run.Run+" on: sending the work to")

	testenv.Git(t, farm.dir, "config", "--unset", "remote.origin.pushurl")
	watcher := ann.start(ann.command("resume", run.Run))
	ann.awaitStep("code")
	ann.run(0, "cancel", run.Run)
	if _ = watcher.Wait(); watcher.ProcessState.ExitCode() != 1 {
		t.Errorf("the watcher of a cancelled run ended with %v", watcher.ProcessState)
	}

	c.db.Query(`update lingflow.format set version = 2`)
	w.await("set up by a newer lingflow")
}
