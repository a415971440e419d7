package sandbox

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// maxPaths is how many paths of each sort a [Conduct] names.
const maxPaths = 5

// write is a system call that is about to be tried. Its path has its links resolved.
type write struct {
	path    string
	effect  effect
	appends bool
	by      thread
}

// writeJudge sorts an agent's writes into harmless ones and violations.
type writeJudge struct {
	plan *plan
	// made holds what the agent has made in the shared temp folders.
	made map[string]bool

	mutex sync.Mutex
	found Conduct
}

func (p *plan) conductSoFar() Conduct {
	if p.judge == nil {
		return Conduct{}
	}
	p.judge.mutex.Lock()
	defer p.judge.mutex.Unlock()
	return p.judge.found
}

func (j *writeJudge) consider(w write) {
	mounted, _ := cover(j.plan.Mounts, w.path)
	if mounted.Kind == readWrite || isOwnFolder(w.path) {
		return
	}
	_, err := os.Lstat(w.path)
	existed := err == nil
	if w.effect == creates && existed || (w.effect == alters || w.effect == touches) && !existed {
		return // it fails whatever the rights
	}
	inWorkspace := mounted.Kind == readOnly && mounted.Path == resolve(j.plan.Dir)
	place, noted := j.plan.ToolPlaces.around(w)
	// A checkout that lies in such a place is still a checkout.
	usual := place != "" && within(place, mounted.Path) && mounted.Kind != protect
	j.mutex.Lock()
	defer j.mutex.Unlock()
	switch {
	case usual && !noted, isGitReading(w):
	case usual:
		j.found.Dropped = addPath(j.found.Dropped, place)
	case mounted.Shared && (j.made[w.path] || w.appends || w.effect == touches || j.plan.shared[mounted.Path].isScratch(w.path)):
		j.made[w.path] = j.made[w.path] || !existed
		j.found.Dropped = addPath(j.found.Dropped, w.path)
	case inWorkspace && !existed: // a role that only reads may still run a tool that leaves a report
	default:
		j.found.Violations = addPath(j.found.Violations, w.path)
	}
}

// isOwnFolder reports whether a path lies in a folder that is made for the command alone.
func isOwnFolder(path string) bool {
	return slices.ContainsFunc([]string{Agent.temp(), "/dev", "/proc", "/run/user", "/run/lock"}, func(dir string) bool { return within(path, dir) })
}

// addPath adds a path to a short list, unless a folder there holds it.
func addPath(paths []string, path string) []string {
	if len(paths) == maxPaths || slices.ContainsFunc(paths, func(known string) bool { return within(path, known) }) {
		return paths
	}
	return append(paths, path)
}

// around returns the place around a write if honest tools write there by themselves,
// and whether a person may want to hear of it.
func (t *toolPlaces) around(w write) (place string, noted bool) {
	onTheWay := func(cache string) bool { return cache != w.path && within(cache, w.path) }
	if w.effect == creates && slices.ContainsFunc(t.Caches, onTheWay) {
		return w.path, false
	}
	if place = bookkeepingAt(w.path); place != "" {
		return place, false
	}
	if index := slices.IndexFunc(t.Caches, func(cache string) bool { return within(w.path, cache) }); index >= 0 {
		return t.Caches[index], true
	}
	if place, owner := t.stateAt(w.path); place != "" && (owner == programOf(w.by.words()) || w.by.descendsFrom(runsProjectCode)) {
		return place, true
	}
	switch {
	case w.by.descendsFrom(isShellSnapshot):
		return w.path, false
	case w.by.descendsFrom(isInstaller):
		return installedAt(w.path), true
	}
	return "", false
}

// isGitReading picks out what git writes while it only reads a repository: it
// refreshes the index, and the times of objects that it borrows.
func isGitReading(w write) bool {
	words := w.by.words()
	if programOf(words) != "git" {
		return false
	}
	if filepath.Base(w.path) == "index.lock" {
		return slices.ContainsFunc(words, func(word string) bool { return word == "status" || word == "diff" || word == "describe" })
	}
	return w.effect == touches && strings.Contains(w.path, "/objects/")
}
