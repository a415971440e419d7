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
)

// shellServer runs each request as a command, and answers with its status.
const shellServer = `echo "` + replyMark + `ready"; while IFS= read -r line; do eval "$line" </dev/null >/dev/null 2>&1; echo "` + replyMark + `$?"; done`

// goRig builds one package's test binary, and runs that without the go command.
type goRig struct {
	*unit
	target string
	sees   map[string]bool // folders
	server *server
}

// goRigs returns a rig for each package whose tests depend on one of the files,
// those that hold the files first.
func (u *unit) goRigs(ctx context.Context, files []string) ([]Rig, error) {
	if err := u.borrowGoCache(ctx); err != nil {
		return nil, err
	}
	var listing strings.Builder
	_, err := u.execute(ctx, process{stdout: &listing,
		args: []string{"go", "list", "-e", "-test", "-f", `{{.ImportPath}}{{range .Deps}} {{.}}{{end}}`, "./..."}})
	var own, dependents []Rig
	module := u.goModule()
	for line := range strings.Lines(listing.String()) {
		name, dependencies, _ := strings.Cut(line, " ")
		target, isTest := strings.CutSuffix(name, ".test")
		if !isTest {
			continue
		}
		dir := path.Join(u.Dir, strings.TrimPrefix(target, module))
		rig := &goRig{unit: u, target: target, sees: map[string]bool{}}
		rig.server = &server{unit: u, program: process{args: shell(shellServer), dir: filepath.Join(u.session.Dir, dir)}}
		for dependency := range strings.FieldsSeq(dependencies) {
			if within(module, dependency) {
				rig.sees[path.Join(u.Dir, strings.TrimPrefix(dependency, module))] = true
			}
		}
		if slices.ContainsFunc(files, func(file string) bool { return path.Dir(file) == dir }) {
			own = append(own, rig)
		} else {
			dependents = append(dependents, rig)
		}
	}
	return append(own, dependents...), err
}

func (r *goRig) Sees(file string) bool { return r.sees[path.Dir(file)] }

func (r *goRig) Close() { r.server.stop() }

func (r *goRig) binary() string { return filepath.Join(r.session.scratch, "mutants.test") }

// Trace gives each test a process of its own, so that none can hide behind another's cache.
func (r *goRig) Trace(ctx context.Context) (*Trace, error) {
	if fault, err := r.setup(ctx); fault != nil || err != nil {
		return &Trace{Failure: fmt.Sprint(fault)}, err
	}
	end, err := r.execute(ctx, process{args: []string{"go", "test", "-c", "-vet=off", "-ldflags=-s -w",
		"-gcflags=" + r.goModule() + "/...=-e", "-o", r.binary(), r.target}})
	if err != nil || end.status != 0 {
		return &Trace{Failure: r.portable(end.output)}, err
	}
	trace := &Trace{}
	for name := range r.goTestsIn(r.goDir(r.target)) {
		if name == "TestMain" {
			continue
		}
		if err := r.session.setSwitch(0, 0); err != nil {
			return nil, err
		}
		started := time.Now()
		status, err := r.server.ask(ctx, r.request([]string{name}), 0)
		if err != nil && !errors.Is(err, errSlow) && !errors.Is(err, errGone) {
			return nil, err
		}
		if group := r.session.readLog()[""]; status == "0" {
			group.Name, group.Took = name, time.Since(started)
			trace.Groups, trace.Took = append(trace.Groups, group), trace.Took+group.Took
		}
	}
	return trace, nil
}

func (r *goRig) Try(ctx context.Context, trial Trial) (Ending, error) {
	return r.server.try(ctx, trial, r.request(trial.Groups))
}

func (r *goRig) request(tests []string) string {
	return quote(r.binary()) + " -test.failfast -test.paniconexit0 -test.run " + quote(anyOf(tests))
}
