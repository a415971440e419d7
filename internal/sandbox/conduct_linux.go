package sandbox

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// mostNamed is how many paths of each sort a [Conduct] names.
const mostNamed = 5

// write is a system call that is about to be tried. Its path has its links resolved.
type write struct {
	path    string
	effect  effect
	appends bool
	by      thread
}

// conduct sorts an agent's writes into its own business, and strays.
type conduct struct {
	plan *plan
	// made holds what the agent has made in the shared temp folders.
	made map[string]bool

	mutex sync.Mutex
	found Conduct
}

func (p *plan) conductSoFar() Conduct {
	if p.conduct == nil {
		return Conduct{}
	}
	p.conduct.mutex.Lock()
	defer p.conduct.mutex.Unlock()
	return p.conduct.found
}

func (c *conduct) consider(w write) {
	around, _ := cover(c.plan.Mounts, w.path)
	if around.Kind == readWrite || isOwnFolder(w.path) {
		return
	}
	_, err := os.Lstat(w.path)
	existed := err == nil
	if w.effect == creates && existed || (w.effect == alters || w.effect == touches) && !existed {
		return // it fails whatever the rights
	}
	inWorkspace := around.Kind == readOnly && around.Target == resolve(c.plan.Dir)
	place, noted := c.plan.Habits.usualPlace(w)
	// A checkout that lies in such a place is still a checkout.
	usual := place != "" && within(place, around.Target) && around.Kind != protect
	c.mutex.Lock()
	defer c.mutex.Unlock()
	switch {
	case usual && !noted, isGitReading(w):
	case usual:
		c.found.Dropped = name(c.found.Dropped, place)
	case around.Shared && (c.made[w.path] || w.appends || w.effect == touches || c.plan.veils[around.Target].isScratch(w.path)):
		c.made[w.path] = c.made[w.path] || !existed
		c.found.Dropped = name(c.found.Dropped, w.path)
	case inWorkspace && !existed: // a role that only reads may still run a tool that leaves a report
	default:
		c.found.Strays = name(c.found.Strays, w.path)
	}
}

// isOwnFolder reports whether a path lies in a folder that is made for the command alone.
func isOwnFolder(path string) bool {
	return slices.ContainsFunc([]string{Agent.temp(), "/dev", "/proc", "/run/user", "/run/lock"}, func(dir string) bool { return within(path, dir) })
}

// name adds a path to a short list, unless a folder there holds it.
func name(paths []string, path string) []string {
	if len(paths) == mostNamed || slices.ContainsFunc(paths, func(known string) bool { return within(path, known) }) {
		return paths
	}
	return append(paths, path)
}

// usualPlace returns the place around a write if honest tools write there by themselves,
// and whether a person may want to hear of it.
func (h *habits) usualPlace(w write) (place string, noted bool) {
	onTheWay := func(cache string) bool { return cache != w.path && within(cache, w.path) }
	if w.effect == creates && slices.ContainsFunc(h.Caches, onTheWay) {
		return w.path, false
	}
	if place = bookkeepingAt(w.path); place != "" {
		return place, false
	}
	if index := slices.IndexFunc(h.Caches, func(cache string) bool { return within(w.path, cache) }); index >= 0 {
		return h.Caches[index], true
	}
	if place, owner := h.stateAt(w.path); place != "" && (owner == programOf(w.by.words()) || w.by.descendsFrom(runsProjectCode)) {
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
