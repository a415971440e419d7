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
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/parallel"
	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/resolve"
)

type judge = func(*project.Source) check.Result

// task is a file, with the checks that have yet to judge it.
type task struct {
	file *project.Source
	into *judgement
	// stale says, for each check, whether its result must be replaced. nil means all.
	stale []bool
}

// judgeWithCache judges what the last run's results no longer hold for.
func (s *Subject) judgeWithCache(ctx context.Context, checks []check.Check, a *analysis) (err error) {
	if a.pass.Shipped, err = s.shippedIn(ctx, s.Project); err != nil {
		return err
	}
	// A program's own checks are not known to follow the rules of [resolve.Watcher].
	watchable := !s.Project.Partial && len(s.Options.Extra) == 0 && parses(checks)
	if s.memory == nil || !watchable {
		a.byFile, a.watched = make([]judgement, len(a.pass.Files)), watchable && s.Before != nil
		tasks := make([]task, len(a.byFile))
		for index, file := range a.pass.Files {
			tasks[index] = task{file: file, into: &a.byFile[index]}
		}
		return s.judgeFiles(ctx, checks, a.pass, tasks, a.watched)
	}
	entry := cache.Open("checks", s.Checkout.Root, strings.Join(namesOf(checks), ","), fmt.Sprintf("%q", s.Paths))
	known, terms := resultCache{}, digest(append(a.pass.Shipped.Paths(), s.Policy.Digest())...)
	if stored := entry.Read(); stored != nil && stored.String() == terms {
		known = readResultCache(stored)
	}
	paths, _ := s.Project.List() // listed before
	changes, err := known.update(ctx, s.Project, paths)
	if err != nil {
		return err
	}
	tasks := known.tasks(a.pass.Files, outdate(changes))
	if err := s.judgeFiles(ctx, checks, a.pass, tasks, true); err != nil {
		return err
	}
	a.byFile, a.watched = make([]judgement, len(a.pass.Files)), true
	for index, file := range a.pass.Files {
		a.byFile[index] = known[file.Path].judgement
	}
	if len(changes)+len(tasks) == 0 {
		return nil
	}
	if err := known.complete(ctx, s.Project, paths); err != nil || !s.memory.Steady() {
		return err
	}
	entry.Write(func(w *cache.Writer) {
		w.String(terms)
		known.write(w)
	})
	return nil
}

// judgeFiles runs every check on a file while its tree is warm in the processor's cache.
func (s *Subject) judgeFiles(ctx context.Context, checks []check.Check, pass *check.Pass, tasks []task, watched bool) error {
	workers := make(chan *worker, min(len(tasks), runtime.GOMAXPROCS(0)))
	var w *worker
	for range cap(workers) {
		if w == nil || watched {
			var err error
			if w, err = newWorker(checks, *pass, watched); err != nil {
				return err
			}
		}
		workers <- w
	}
	var done atomic.Int64
	return parallel.Each(ctx, len(tasks), func(at int) {
		w, t := <-workers, tasks[at]
		if t.into.results == nil {
			*t.into = judgement{make([]check.Result, len(checks)), make([]packedPremises, len(checks))}
		}
		for index, c := range checks {
			if c.File != nil && (t.stale == nil || t.stale[index]) && (c.Follows || c.Tree != nil || s.InScope(t.file.Path)) {
				t.into.results[index], t.into.premises[index] = w.judge(c.Name, w.judges[index], t.file)
			}
		}
		workers <- w
		s.progress("checking", int(done.Add(1)), len(tasks))
	})
}

// worker holds a judge for each check. With a watcher it serves one goroutine at a time.
type worker struct {
	judges  []judge
	watcher *resolve.Watcher
}

func newWorker(checks []check.Check, pass check.Pass, watched bool) (*worker, error) {
	w := &worker{judges: make([]judge, len(checks))}
	if watched {
		w.watcher = resolve.NewWatcher(pass.Project)
		pass.Project = w.watcher.Project
	}
	errs := make([]error, len(checks))
	for index, c := range checks {
		if c.File != nil {
			w.judges[index], errs[index] = c.File(&pass)
		}
	}
	return w, errors.Join(errs...)
}

func (w *worker) judge(name string, judge judge, file *project.Source) (result check.Result, _ packedPremises) {
	if w.watcher == nil {
		return safely(name, judge, file), ""
	}
	premises := w.watcher.Watch(file, func() { result = safely(name, judge, file) })
	for _, other := range filesNamedIn(result) {
		if other != file.Path { // any edit may move the lines
			premises = append(premises, resolve.Content(other))
		}
	}
	return result, packPremises(premises)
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
	return lists.Union(paths)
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
