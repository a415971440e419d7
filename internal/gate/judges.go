package gate

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/lingflow/lingflow/internal/cache"
	"github.com/lingflow/lingflow/internal/check"
	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/parallel"
	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/resolve"
)

type judge = func(*project.Source) check.Result

// docket is a file, with the checks that have yet to judge it.
type docket struct {
	file *project.Source
	into *judgement
	// stale says, for each check, whether its result must be replaced. nil means all.
	stale []bool
}

// judgeWithCache judges what the last run's results no longer hold for.
func (s *Subject) judgeWithCache(ctx context.Context, checks []check.Check, a *analysis) error {
	// A program's own checks are not known to follow the rules of [resolve.Watcher].
	watchable := !s.Project.Partial && len(s.Options.Extra) == 0 && parses(checks)
	if s.memory == nil || !watchable {
		a.byFile, a.watched = make([]judgement, len(a.pass.Files)), watchable && s.Before != nil
		dockets := make([]docket, len(a.byFile))
		for index, file := range a.pass.Files {
			dockets[index] = docket{file: file, into: &a.byFile[index]}
		}
		return s.judgeFiles(ctx, checks, a.pass, dockets, a.watched)
	}
	entry := cache.Open("checks", s.Checkout.Root, strings.Join(namesOf(checks), ","), fmt.Sprintf("%q", s.Paths))
	l := ledger{}
	if stored := entry.Read(); stored != nil && stored.String() == s.Policy.Digest() {
		l = readLedger(stored)
	}
	paths, _ := s.Project.List() // listed before
	changes, err := l.update(ctx, s.Project, paths)
	if err != nil {
		return err
	}
	dockets := l.dockets(a.pass.Files, outdate(changes))
	if err := s.judgeFiles(ctx, checks, a.pass, dockets, true); err != nil {
		return err
	}
	a.byFile, a.watched = make([]judgement, len(a.pass.Files)), true
	for index, file := range a.pass.Files {
		a.byFile[index] = l[file.Path].judgement
	}
	if len(changes)+len(dockets) == 0 {
		return nil
	}
	if err := l.complete(ctx, s.Project, paths); err != nil || !s.memory.Steady() {
		return err
	}
	entry.Write(func(w *cache.Writer) {
		w.String(s.Policy.Digest())
		l.write(w)
	})
	return nil
}

// dockets returns the work to do on files, and forgets the shaken judgements of all others.
func (l ledger) dockets(files []*project.Source, changes *outdated) (dockets []docket) {
	shaken := map[*account][]bool{}
	for _, a := range l {
		if stale := a.shakenBy(changes); stale != nil {
			shaken[a], a.stored = stale, nil
		}
	}
	for _, file := range files {
		if a := l[file.Path]; a.results == nil || shaken[a] != nil {
			dockets, a.stored = append(dockets, docket{file, &a.judgement, shaken[a]}), nil
			delete(shaken, a)
		}
	}
	for a := range shaken {
		a.judgement = judgement{}
	}
	return dockets
}

// shakenBy says which results may no longer hold, or returns nil if all do.
func (j judgement) shakenBy(changes *outdated) (stale []bool) {
	for index, g := range j.grounds {
		if changes.shakes(g) {
			if stale == nil {
				stale = make([]bool, len(j.grounds))
			}
			stale[index] = true
		}
	}
	return stale
}

// judgeFiles runs every check on a file while its tree is warm in the processor's cache.
func (s *Subject) judgeFiles(ctx context.Context, checks []check.Check, pass *check.Pass, dockets []docket, watched bool) error {
	benches := make(chan *bench, min(len(dockets), runtime.GOMAXPROCS(0)))
	var b *bench
	for range cap(benches) {
		if b == nil || watched {
			var err error
			if b, err = newBench(checks, *pass, watched); err != nil {
				return err
			}
		}
		benches <- b
	}
	var done atomic.Int64
	return parallel.Each(ctx, len(dockets), func(at int) {
		b, d := <-benches, dockets[at]
		if d.into.results == nil {
			*d.into = judgement{make([]check.Result, len(checks)), make([]grounds, len(checks))}
		}
		for index, c := range checks {
			if c.File != nil && (d.stale == nil || d.stale[index]) && (c.Follows || c.Tree != nil || s.InScope(d.file.Path)) {
				d.into.results[index], d.into.grounds[index] = b.judge(c.Name, b.judges[index], d.file)
			}
		}
		benches <- b
		s.progress("checking", int(done.Add(1)), len(dockets))
	})
}

// bench holds a judge for each check. With a watcher it serves one goroutine at a time.
type bench struct {
	judges  []judge
	watcher *resolve.Watcher
}

func newBench(checks []check.Check, pass check.Pass, watched bool) (*bench, error) {
	b := &bench{judges: make([]judge, len(checks))}
	if watched {
		b.watcher = resolve.NewWatcher(pass.Project)
		pass.Project = b.watcher.Project
	}
	errs := make([]error, len(checks))
	for index, c := range checks {
		if c.File != nil {
			b.judges[index], errs[index] = c.File(&pass)
		}
	}
	return b, errors.Join(errs...)
}

func (b *bench) judge(name string, judge judge, file *project.Source) (result check.Result, _ grounds) {
	if b.watcher == nil {
		return safely(name, judge, file), ""
	}
	premises := b.watcher.Watch(file, func() { result = safely(name, judge, file) })
	for _, other := range filesNamedIn(result) {
		if other != file.Path { // any edit may move the lines
			premises = append(premises, resolve.Content(other))
		}
	}
	return result, groundsOf(premises)
}

func filesNamedIn(result check.Result) (paths []string) {
	for _, f := range result.Findings {
		paths = append(paths, f.Path)
		for _, step := range slices.Concat(f.Flow, f.Related) {
			paths = append(paths, step.Path)
		}
	}
	for _, examined := range result.Examined {
		paths = append(paths, examined.Path)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// safely turns a check's crash into an unchecked file, so that the rest is still judged.
func safely(name string, judge judge, file *project.Source) (result check.Result) {
	defer func() {
		if cause := recover(); cause != nil {
			result = check.Result{Unchecked: []finding.Unchecked{{Path: file.Path, Reason: fmt.Sprintf("a fault in lingflow's %s check: %v", name, cause)}}}
		}
	}()
	return judge(file)
}
