package testrun

import (
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/strs"
)

// shellServer runs each request as a command, and answers with its status.
const shellServer = `echo "` + replyMark + `ready"; while IFS= read -r line; do eval "$line" </dev/null >/dev/null 2>&1; echo "` + replyMark + `$?"; done`

// goHarness builds one package's test binary, and runs that without the go command.
type goHarness struct {
	*unit
	target string
	sees   map[string]bool // folders
	server *server
}

// goHarnesses returns a harness for each package whose tests depend on one of the files,
// those that hold the files first.
func (u *unit) goHarnesses(ctx context.Context, files []string) ([]Harness, error) {
	if err := u.borrowGoCache(ctx); err != nil {
		return nil, err
	}
	var listing strings.Builder
	_, err := u.execute(ctx, process{stdout: &listing,
		args: []string{"go", "list", "-e", "-test", "-f", `{{.ImportPath}}{{range .Deps}} {{.}}{{end}}`, "./..."}})
	var own, dependents []Harness
	module := u.goModule()
	for line := range strings.Lines(listing.String()) {
		name, dependencies, _ := strings.Cut(line, " ")
		target, isTest := strings.CutSuffix(name, ".test")
		if !isTest {
			continue
		}
		dir := u.goDir(target)
		harness := &goHarness{unit: u, target: target, sees: map[string]bool{}}
		harness.server = &server{unit: u, program: process{args: shell(shellServer), dir: filepath.Join(u.session.Dir, dir)}}
		for dependency := range strings.FieldsSeq(dependencies) {
			if layout.Within(module, dependency) {
				harness.sees[path.Join(u.Dir, strings.TrimPrefix(dependency, module))] = true
			}
		}
		if slices.ContainsFunc(files, func(file string) bool { return path.Dir(file) == dir }) {
			own = append(own, harness)
		} else {
			dependents = append(dependents, harness)
		}
	}
	return append(own, dependents...), err
}

func (h *goHarness) Sees(file string) bool { return h.sees[path.Dir(file)] }

func (h *goHarness) Close() { h.server.stop() }

func (h *goHarness) binary() string { return filepath.Join(h.session.scratch, "mutants.test") }

// Trace gives each test a process of its own, so that none can hide behind another's cache.
func (h *goHarness) Trace(ctx context.Context) (*Trace, error) {
	if fault, err := h.setup(ctx); fault != nil || err != nil {
		return &Trace{Failure: fmt.Sprint(fault)}, err
	}
	end, err := h.execute(ctx, process{args: []string{"go", "test", "-c", "-vet=off", "-ldflags=-s -w",
		"-gcflags=" + h.goModule() + "/...=-e", "-o", h.binary(), h.target}})
	if err != nil || end.status != 0 {
		return &Trace{Failure: h.withoutPaths(end.output)}, err
	}
	trace := &Trace{}
	for name := range h.goTestsIn(h.goDir(h.target)) {
		if name == "TestMain" {
			continue
		}
		if err := h.session.setSwitch(0, 0); err != nil {
			return nil, err
		}
		started := time.Now()
		status, err := h.server.ask(ctx, h.request([]string{name}), 0)
		if err != nil && !errors.Is(err, errSlow) && !errors.Is(err, errGone) {
			return nil, err
		}
		if group := h.session.readLog()[""]; status == "0" {
			group.Name, group.Took = name, time.Since(started)
			trace.Groups, trace.Took = append(trace.Groups, group), trace.Took+group.Took
		}
	}
	return trace, nil
}

func (h *goHarness) Try(ctx context.Context, trial Trial) (TrialOutcome, error) {
	return h.server.try(ctx, trial, h.request(trial.Groups))
}

func (h *goHarness) request(tests []string) string {
	return strs.ShellWord(h.binary()) + " -test.failfast -test.paniconexit0 -test.run " + strs.ShellWord(anyOf(tests))
}
