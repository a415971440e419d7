package e2e

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/lingflow/lingflow/internal/testenv"
	"github.com/lingflow/lingflow/internal/workflow"
)

var (
	soakRuns = flag.Int("scale.runs", 4, "how many runs TestScaleSoak starts")
	soakSeed = flag.Uint64("scale.seed", 1, "the seed of TestScaleSoak's faults")
)

// soakCoder writes its task's number, and something that differs each time that it runs.
const soakCoder = `coder() { n=${prompt#*Number-}; printf '\n\nTASK = %s  # %s\n' "${n%%[!0-9]*}" "$(date +%N)" >>calc.py; }`

// soak is three workers, and what has been done to them.
type soak struct {
	*cluster
	machines      []*user
	workers, ever []*worker
	kills, pauses int
}

// TestScaleSoak kills and pauses workers, and crashes the database once, while they work off a queue.
func TestScaleSoak(t *testing.T) {
	s := &soak{cluster: newCluster(t)}
	ann := s.machine("")
	var runs []string
	for number := range *soakRuns {
		runs = append(runs, ann.status(0, "run", fmt.Sprintf("Number-%d", number), "--workflow", "quick", "--unattended", "--detach", "--agent", scriptedAgent("run")).Run)
	}
	for range 3 {
		m := s.machine(soakCoder)
		s.machines, s.workers = append(s.machines, m), append(s.workers, m.startWorker())
	}
	s.ever = slices.Clone(s.workers)
	started := time.Now()
	s.disturb(rand.New(rand.NewPCG(*soakSeed, 0)), len(runs))
	var logs string
	for _, w := range s.ever {
		logs += w.log()
	}
	t.Logf("%d runs in %s: %d kills, %d pauses, %d turns, %d leases found lost", len(runs), time.Since(started).Round(time.Second),
		s.kills, s.pauses, strings.Count(logs, ": taken"), strings.Count(logs, "the lease has passed"))
	for number, run := range runs {
		s.verify(ann, run, number)
	}
	if left := s.db.Query(`select count(*) from lingflow_steps.operation_outputs`); left != "0" {
		t.Errorf("%s checkpoints are left", left)
	}
}

// disturb makes one fault for each two runs. Each comes at a random moment after its share of
// the runs has ended, so that a slow machine meets as many as a fast one.
func (s *soak) disturb(random *rand.Rand, runs int) {
	faults := max(runs/2, 2)
	for fault := range faults {
		s.awaitEnded(fault * runs / faults)
		awaitThat(s.t, "a run is held or all have ended", func() bool {
			return s.db.Query(`select bool_or(holder is not null) or bool_and(phase = 'ended') from lingflow.runs`) == "t"
		})
		time.Sleep(time.Duration(random.IntN(1500)) * time.Millisecond)
		if victim := random.IntN(len(s.workers)); fault%2 == 0 {
			s.workers[victim].end(syscall.SIGKILL)
			s.workers[victim] = s.machines[victim].startWorker()
			s.ever, s.kills = append(s.ever, s.workers[victim]), s.kills+1
		} else {
			w := s.workers[victim]
			w.signal(syscall.SIGSTOP)
			time.AfterFunc(time.Duration(2000+random.IntN(8000))*time.Millisecond, func() { w.signal(syscall.SIGCONT) })
			s.pauses++
		}
		if fault == (faults-1)/2 {
			s.db.Crash()
			s.db.Start()
		}
	}
	s.awaitEnded(runs)
}

func (s *soak) awaitEnded(runs int) {
	awaitThat(s.t, fmt.Sprint(runs, " runs have ended"), func() bool {
		if stuck := s.db.Query(`select id, phase, failure from lingflow.runs where phase in ('waiting', 'failed') limit 1`); stuck != "" {
			s.t.Fatal(stuck, s.db.Query(`select convert_from(document, 'UTF8') from lingflow.runs where phase in ('waiting', 'failed') limit 1`))
		}
		time.Sleep(400 * time.Millisecond) // each look starts a process and a session
		return s.db.Query(fmt.Sprintf(`select count(*) >= %d from lingflow.runs where phase = 'ended'`, runs)) == "t"
	})
}

// verify demands that a run ended once, and that the remote has the very tree that its gate judged.
func (s *soak) verify(u *user, run string, number int) {
	t := s.t
	status := u.status(0, "status", run)
	if got := strings.Join(outcomes(status), " "); status.State != workflow.Approved || got != "base:passed code:passed gate:passed" {
		t.Fatalf("run %s is %s after %s", run, status.State, got)
	}
	kinds := u.journalKinds(run)
	if want := slices.Concat([]string{"start"}, slices.Repeat([]string{"step"}, len(status.Steps)), []string{"end"}); !slices.Equal(kinds, want) {
		t.Errorf("the journal of %s has %v", run, kinds)
	}
	judged := status.Steps[slices.IndexFunc(status.Steps, func(step workflow.Record) bool { return step.Name == "gate" })].Tree
	if got, want := testenv.Git(t, s.remote, "log", "--walk-reflogs", "--format=%H %T %P", status.Branch), status.Commit+" "+judged+" "+status.Base; got != want {
		t.Errorf("%s has been at\n%s\nwant only\n%s", status.Branch, got, want)
	}
	if code := testenv.Git(t, s.remote, "show", status.Branch+":calc.py"); strings.Count(code, "TASK") != 1 || !strings.Contains(code, fmt.Sprintf("TASK = %d ", number)) {
		t.Errorf("run %d wrote:\n%s", number, code)
	}
}
