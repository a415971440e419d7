package testrun

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Harness runs some of a package's tests again and again, on code in which mutants
// can be switched on.
//
// That code reads the file that LINGFLOW_SWITCH names: the number of the mutant
// that is on, and how many steps it may take. With 0 it appends "group TAB number"
// to that name plus ".log" for each mutant that it passes, and "group TAB #steps"
// at each power of two. Past its steps it appends "!" and gives up.
type Harness interface {
	// Sees reports whether the tests can reach a file's code.
	Sees(file string) bool
	// Trace builds the code and runs every test with no mutant on.
	Trace(ctx context.Context) (*Trace, error)
	Try(ctx context.Context, trial Trial) (TrialOutcome, error)
	Close()
}

// Trace says which tests pass which mutants.
type Trace struct {
	// Failure is why the code did not build, or its tests did not run.
	Failure string
	// Groups are the passing tests, in the smallest sets that the harness can pick.
	Groups []Group
	// Shared holds the mutants whose effect may outlast the test that passes
	// them, as in a cache or at import. Only a run of all tests can clear those.
	Shared map[int]bool
	// Took is the time of one run of all tests.
	Took time.Duration
}

// Group is a test, or a file of them.
type Group struct {
	Name    string
	Reaches map[int]bool
	Steps   int64
	Took    time.Duration
}

// Trial is one run with a mutant on. Without Groups, all tests run, and load the code anew.
type Trial struct {
	Mutant int
	Groups []string
	Steps  int64
	Limit  time.Duration
}

// TrialOutcome is how a [Trial] ended.
type TrialOutcome int

// The ways in which a trial ends.
const (
	AllPassed TrialOutcome = iota
	OneFailed
	RanAway
)

// Harnesses returns the harnesses of a package for mutants in some files, the most promising first.
func (s *Session) Harnesses(ctx context.Context, pkg Package, files []string) ([]Harness, error) {
	u := s.units[slices.IndexFunc(s.units, func(u *unit) bool { return u.Package == pkg })]
	plain := &plainHarness{unit: u}
	switch {
	case u.Runner == GoTest && u.config.Command == "":
		return u.goHarnesses(ctx, files)
	case u.Runner == Pytest:
		return []Harness{&pytestHarness{plainHarness: plain}}, nil
	case u.Runner == Jest, u.Runner == Vitest:
		return []Harness{&nodeHarness{plainHarness: plain}}, nil
	}
	return []Harness{plain}, nil
}

func (s *Session) switchFile() string { return filepath.Join(s.scratch, "switch") }

// switchVariables are what code with mutants needs in its environment.
func (u *unit) switchVariables() []string {
	return []string{"LINGFLOW_SWITCH=" + u.session.switchFile(), "PYTHONDONTWRITEBYTECODE=",
		"NODE_OPTIONS=" + u.config.Env["NODE_OPTIONS"] + " --require " + strconv.Quote(u.session.script("switch.cjs"))}
}

// setSwitch turns a mutant on, and empties the log.
func (s *Session) setSwitch(mutant int, steps int64) error {
	root, err := os.OpenRoot(s.scratch) // project code can write here, and so leave a link
	if err != nil {
		return err
	}
	defer root.Close()
	if err := root.WriteFile("switch.log", nil, 0o600); err != nil {
		return err
	}
	return root.WriteFile("switch", []byte(strconv.Itoa(mutant)+" "+strconv.FormatInt(steps, 10)), 0o600)
}

// trialOutcome returns how a trial ended, from its tests and from the log.
func (s *Session) trialOutcome(passed, timedOut bool) TrialOutcome {
	log, _ := readInside(s.scratch, "switch.log") // without one, nothing ran away
	switch {
	case timedOut, slices.Contains(strings.Split(string(log), "\n"), "!"):
		return RanAway
	case passed:
		return AllPassed
	}
	return OneFailed
}

// readLog returns the groups that the log names.
func (s *Session) readLog() map[string]Group {
	log, _ := readInside(s.scratch, "switch.log") // without one, nothing was reached
	groups := map[string]Group{}
	for line := range strings.Lines(string(log)) {
		name, entry, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "\t")
		group, known := groups[name]
		if !known {
			group = Group{Name: name, Reaches: map[int]bool{}}
		}
		digits, isSteps := strings.CutPrefix(entry, "#")
		if number, err := strconv.Atoi(digits); err == nil && isSteps {
			group.Steps = max(group.Steps, int64(number))
		} else if err == nil {
			group.Reaches[number] = true
		}
		groups[name] = group
	}
	return groups
}
