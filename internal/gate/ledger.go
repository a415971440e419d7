package gate

import (
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/cache"
	"github.com/lingflow/lingflow/internal/check"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/parallel"
	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/resolve"
)

// ledger says, by path, what judging a project found and what that rested on.
// It is what the cache stores, and how a change's reach is known.
type ledger map[string]*account

type account struct {
	// content is the file's hash, or "" where there is no such file.
	content string
	// results is nil unless the file was judged.
	results []check.Result
	// uses are the paths and keys that questions about the file's code consulted.
	uses []string
	// declares are the keys under which others find the file, once it was parsed.
	declares []string
	parsed   bool
}

// judgeWithCache judges the files that the last run's results no longer hold for.
func (s *Subject) judgeWithCache(ctx context.Context, checks []check.Check, a *analysis) error {
	entry := cache.Open("checks", s.Checkout.Root, strings.Join(namesOf(checks), ","), fmt.Sprintf("%q", s.Paths))
	caching := !s.Options.NoCache && !s.Project.Partial && len(s.Options.Extra) == 0 && parses(checks)
	premises := ""
	a.ledger = ledger{}
	if caching {
		premises = s.premises()
		if stored := entry.Read(); stored != nil && stored.String() == premises {
			a.ledger = readLedger(stored)
		}
	}
	outdated := a.ledger.dropOutdated(s.Project)
	stale := filter(a.pass.Files, func(file *project.Source) bool { return a.ledger.of(file.Path).results == nil })
	results, err := s.judgeFiles(ctx, checks, a.pass, stale)
	if err != nil {
		return err
	}
	for index, file := range stale {
		a.ledger[file.Path].results = results[index]
	}
	for _, file := range a.pass.Files {
		a.byFile = append(a.byFile, a.ledger[file.Path].results)
	}
	a.ledger.noteUses(s.Project)
	if !caching || (len(stale) == 0 && !outdated) {
		return nil
	}
	if err := a.ledger.noteContents(ctx, s.Project); err != nil {
		return err
	}
	entry.Write(func(w *cache.Writer) {
		w.String(premises)
		a.ledger.write(w)
	})
	return nil
}

// premises identifies what every result rests on: the policy, and the folders
// and manifests from which the roots of imports are worked out.
func (s *Subject) premises() string {
	paths, _ := s.Project.List() // listed before
	shape := []string{s.Policy.Digest()}
	seen := map[string]bool{}
	for _, file := range paths {
		if layout.IsManifest(file) || path.Base(file) == "__init__.py" {
			shape = append(shape, file)
		}
		if folder := path.Dir(file); layout.Language(file) != "" && !seen[folder] {
			seen[folder], shape = true, append(shape, folder)
		}
	}
	return digest(shape...)
}

func (l ledger) of(file string) *account {
	if l[file] == nil {
		l[file] = &account{}
	}
	return l[file]
}

func contentNow(p *project.Project, file string) string {
	if !p.Has(file) {
		return ""
	}
	hash := p.Source(file).Hash()
	return string(hash[:])
}

// indexed reports whether project-wide questions look at a file.
func indexed(file string) bool { return layout.Language(file) != "" && !layout.IsVendored(file) }

func declaresNow(p *project.Project, file string) []string {
	if !indexed(file) || !p.Has(file) {
		return nil
	}
	return resolve.Declares(p.Source(file).IR())
}

// dropOutdated forgets what the changes since the ledger was written can reach,
// hands the rest to resolve, and reports whether anything changed.
func (l ledger) dropOutdated(p *project.Project) bool {
	if len(l) == 0 {
		return false
	}
	paths, _ := p.List() // listed before
	for _, file := range filter(paths, indexed) {
		l.of(file)
	}
	var causes []string
	seeds := map[string][]string{}
	for file, old := range l {
		if now := contentNow(p, file); now != old.content {
			l[file] = &account{content: now, declares: declaresNow(p, file), parsed: true}
			causes = append(append(causes, file), differing(old.declares, l[file].declares)...)
		}
		if l[file].parsed {
			seeds[file] = l[file].declares
		}
	}
	resolve.Of(p).Seed(seeds)
	for file := range l.reach(causes) {
		if reached := l[file]; reached != nil {
			reached.results = nil
		}
	}
	return len(causes) > 0
}

// differing returns what only one of two sorted lists holds.
func differing(a, b []string) []string {
	missingFrom := func(other []string) func(string) bool {
		return func(key string) bool { _, found := slices.BinarySearch(other, key); return !found }
	}
	return append(filter(a, missingFrom(b)), filter(b, missingFrom(a))...)
}

// reach returns the causes, which are paths and keys, and all that rests on them.
func (l ledger) reach(causes []string) map[string]bool {
	reached := map[string]bool{}
	if len(causes) == 0 {
		return reached
	}
	users := map[string][]string{}
	for file, account := range l {
		for _, used := range account.uses {
			users[used] = append(users[used], file)
		}
	}
	for pending := slices.Clone(causes); len(pending) > 0; pending = pending[1:] {
		if next := pending[0]; !reached[next] {
			reached[next], pending = true, append(pending, users[next]...)
		}
	}
	return reached
}

// noteUses adds what this run consulted. Earlier entries stay: results that were
// kept may rest on questions that this run had no need to ask.
func (l ledger) noteUses(p *project.Project) {
	names := resolve.Of(p)
	for _, file := range names.Dependents() {
		account := l.of(file)
		account.uses = slices.Compact(slices.Sorted(slices.Values(slices.Concat(account.uses, names.Dependencies(file)))))
	}
}

// noteContents records each file that anything rests on, or that a project-wide
// question could find.
func (l ledger) noteContents(ctx context.Context, p *project.Project) error {
	paths, _ := p.List() // listed before
	for _, file := range filter(paths, indexed) {
		l.of(file)
	}
	for _, account := range slices.Collect(maps.Values(l)) {
		for _, used := range account.uses {
			if !resolve.IsKey(used) {
				l.of(used)
			}
		}
	}
	files := slices.Collect(maps.Keys(l))
	return parallel.Each(ctx, len(files), func(index int) {
		file, account := files[index], l[files[index]]
		if account.content = contentNow(p, file); !account.parsed && p.Source(file).Parsed() {
			account.declares, account.parsed = declaresNow(p, file), true
		}
	})
}

func (l ledger) write(w *cache.Writer) {
	w.Int(len(l))
	for file, account := range l {
		w.String(file)
		w.String(account.content)
		cache.WriteList(w, account.results, check.WriteResult)
		cache.WriteList(w, account.uses, (*cache.Writer).String)
		cache.WriteList(w, account.declares, (*cache.Writer).String)
		w.Bool(account.parsed)
	}
}

func readLedger(r *cache.Reader) ledger {
	count := r.Int()
	l := make(ledger, count)
	for range count {
		file := r.String()
		l[file] = &account{
			content:  r.String(),
			results:  cache.ReadList(r, check.ReadResult),
			uses:     cache.ReadList(r, (*cache.Reader).String),
			declares: cache.ReadList(r, (*cache.Reader).String),
			parsed:   r.Bool(),
		}
	}
	return l
}
