package hook

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/repo"
)

// baseline is a project as it was when a conversation began.
type baseline struct {
	Root string `json:"root"`
	// Head is the commit, or the empty tree. Tree adds the uncommitted work.
	Head string `json:"head"`
	Tree string `json:"tree"`
	Time int64  `json:"time"`
	// Unstored are uncommitted files that are too large to put in git.
	Unstored []string `json:"unstored,omitempty"`
}

const baselineRecord = "baseline"

var errNoRepository = errors.New("this folder is not in a git repository, so only each edit is checked")

// takeBaseline stores the uncommitted work as git objects, and touches no index or ref.
func takeBaseline(ctx context.Context, checkout *repo.Checkout) (baseline, error) {
	b, err := baselineAtHead(ctx, checkout)
	if err != nil {
		return b, err
	}
	paths, err := uncommittedFiles(ctx, checkout)
	if err != nil || len(paths) == 0 {
		return b, err
	}
	var stored []string
	for _, path := range paths {
		if info, err := checkout.Stat(path); err == nil && info.Size() > repo.MaxFileSize {
			b.Unstored = append(b.Unstored, path)
		} else {
			stored = append(stored, path)
		}
	}
	b.Tree, err = checkout.Git.WithFiles(ctx, b.Head, stored)
	return b, err
}

func baselineAtHead(ctx context.Context, checkout *repo.Checkout) (baseline, error) {
	if checkout.Git == nil {
		return baseline{}, errNoRepository
	}
	head, err := checkout.Git.MergeBase(ctx, "HEAD")
	return baseline{Root: checkout.Root, Head: head, Tree: head, Time: time.Now().Unix()}, err
}

// uncommittedFiles also enters untracked repositories, as the gate does.
func uncommittedFiles(ctx context.Context, checkout *repo.Checkout) ([]string, error) {
	paths, err := checkout.Git.Uncommitted(ctx)
	var files []string
	for _, path := range paths {
		if !strings.HasSuffix(path, "/") {
			files = append(files, path)
			continue
		}
		all, err := checkout.List()
		if err != nil {
			return nil, err
		}
		files = append(files, lists.Filter(all, func(file string) bool { return strings.HasPrefix(file, path) })...)
	}
	return files, err
}

// notOwn tells the changes that are no agent's work. Claude Code itself writes the
// user's permissions to settings.local.json.
func (b baseline) notOwn(file repo.FileChange) bool {
	return (file.Old == "" && repo.IsLitter(file.New)) || slices.Contains(b.Unstored, file.New) || file.New == ".claude/settings.local.json"
}

// base returns the tree that differs from the files on disk by the conversation's
// work alone. Once HEAD has moved, that is HEAD with the commits made here undone,
// and with the work that was uncommitted at the start.
func (b baseline) base(ctx context.Context, git *repo.Git) (string, error) {
	head, err := git.MergeBase(ctx, "HEAD")
	if err != nil || head == b.Head {
		return b.Tree, err
	}
	commits, moved, err := b.commitsMadeHere(ctx, git)
	if err != nil || !moved {
		return b.Tree, err
	}
	toStart, err := editsByPath(ctx, git, head, b.Tree)
	if err != nil {
		return "", err
	}
	edits := map[string]repo.Edit{}
	asAtStart := func(path string) {
		if delete(edits, path); toStart[path].Path != "" {
			edits[path] = toStart[path]
		}
	}
	for _, c := range commits { // the newest first, so that the oldest has the last word
		undo, err := c.undo(ctx, git)
		if err != nil {
			return "", err
		}
		for path, edit := range undo {
			if edits[path] = edit; c.authored < b.Time { // amended or rebased: part of it is older work
				asAtStart(path)
			}
		}
	}
	uncommitted, err := git.Edits(ctx, b.Head, b.Tree)
	if err != nil {
		return "", err
	}
	for _, edit := range uncommitted {
		asAtStart(edit.Path)
	}
	return git.Apply(ctx, head, slices.Collect(maps.Values(edits))...)
}

type commit struct {
	id, parent string
	authored   int64
}

func (c commit) undo(ctx context.Context, git *repo.Git) (_ map[string]repo.Edit, err error) {
	if c.parent == "" {
		if c.parent, err = git.EmptyTree(ctx); err != nil {
			return nil, err
		}
	}
	return editsByPath(ctx, git, c.id, c.parent)
}

func editsByPath(ctx context.Context, git *repo.Git, from, to string) (map[string]repo.Edit, error) {
	edits, err := git.Edits(ctx, from, to)
	byPath := make(map[string]repo.Edit, len(edits))
	for _, edit := range edits {
		byPath[edit.Path] = edit
	}
	return byPath, err
}

// commitsMadeHere returns the commits of HEAD that were made in this clone since
// the start, by its reflogs. moved is false where those tell nothing.
func (b baseline) commitsMadeHere(ctx context.Context, git *repo.Git) (commits []commit, moved bool, err error) {
	since := fmt.Sprintf("--since=@%d", b.Time)
	entries, err := git.Records(ctx, "log", "-z", "--walk-reflogs", "--all", since, "--format=%H %gs")
	if err != nil || len(entries) == 0 {
		return nil, false, err
	}
	made := map[string]bool{}
	for _, entry := range entries {
		if id, action, _ := strings.Cut(entry, " "); makesCommit(action) {
			made[id] = true
		}
	}
	rows, err := git.Records(ctx, "log", "-z", "--no-merges", "--topo-order", since, "--format=%H %at %P", "HEAD", "^"+b.Head, "--")
	for _, row := range rows {
		if fields := strings.SplitN(row, " ", 3); made[fields[0]] {
			authored, _ := strconv.ParseInt(fields[1], 10, 64) // git printed a number
			commits = append(commits, commit{id: fields[0], authored: authored, parent: fields[2]})
		}
	}
	return commits, true, err
}

// makesCommit tells by a reflog's message a new commit from a move to one that was there.
func makesCommit(message string) bool {
	action, detail, _ := strings.Cut(message, ": ")
	verb, _, _ := strings.Cut(action, " ")
	if isOneOf(verb, "commit cherry-pick revert am") {
		return detail != "fast-forward"
	}
	_, step, rebases := strings.Cut(action, "(")
	return rebases && isOneOf(step, "pick) reword) edit) squash) fixup) continue)")
}
