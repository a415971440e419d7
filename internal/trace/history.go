package trace

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/spec"
)

// The trailers that tie a commit to a task, a requirement, and an earlier run whose work it carries on.
const (
	TrailerTask        = "Lingflow-Task"
	TrailerRequirement = "Lingflow-Requirement"
	TrailerReplaces    = "Lingflow-Replaces"
)

// Trailers are found anywhere in a message, since a squash indents them and leaves them in the middle.
var messagePatterns = sync.OnceValue(func() (p struct{ trailer, claim, pullRequest *regexp.Regexp }) {
	p.trailer = regexp.MustCompile(`(?m)^[ \t*]*(Lingflow-\w+): *(.*\S)`)
	p.claim = regexp.MustCompile(`([\pL\pN][\pL\pN_.-]*)/AC-0*(\d+)`)
	p.pullRequest = regexp.MustCompile(`\AMerge pull request (#\d+)|\A[^\n]*\((#\d+)\)(?:\n|\z)|(?m:^See merge request \S*(!\d+))`)
	return p
})

// loggedCommit is a commit with what its message names.
type loggedCommit struct {
	Commit
	parents []string
	// specs are paths, and claims have the form refund/ac-1, in lower case.
	specs, requirements, tasks, runs, replaces, claims []string
}

// history holds the commits of what is checked out and of runs' branches, the oldest first.
type history struct {
	commits []*loggedCommit
	byID    map[string]*loggedCommit
}

func (s *source) readHistory(ctx context.Context) (*history, error) {
	h := &history{byID: map[string]*loggedCommit{}}
	if s.git == nil {
		return h, nil
	}
	head, err := s.git.Resolve(ctx, cmp.Or(s.Commit, "HEAD"))
	if _, unborn := errors.AsType[*repo.UnknownRefError](err); unborn {
		return h, nil
	} else if err != nil {
		return nil, err
	}
	rows, err := s.git.Records(ctx, "log", "-z", "--topo-order", "--reverse", "--encoding=UTF-8", "--format=%H %P%n%B", head, "--branches=lingflow/*", "--")
	for _, row := range rows {
		commit := parseCommit(row)
		h.commits, h.byID[commit.ID] = append(h.commits, commit), commit
	}
	h.markMerged(head)
	h.dropSquashed()
	return h, err
}

func parseCommit(row string) *loggedCommit {
	header, message, _ := strings.Cut(row, "\n")
	ids := strings.Fields(header)
	subject, _, _ := strings.Cut(message, "\n")
	c := &loggedCommit{Commit: Commit{ID: ids[0], Subject: subject}, parents: ids[1:]}
	if strings.ContainsAny(message, "#!") {
		if match := messagePatterns().pullRequest.FindStringSubmatch(message); match != nil {
			c.PullRequest = cmp.Or(match[1:]...)
		}
	}
	if strings.Contains(message, "/AC-") {
		for _, match := range messagePatterns().claim.FindAllStringSubmatch(message, -1) {
			c.claims = appendNew(c.claims, strings.ToLower(match[1])+"/ac-"+match[2])
		}
	}
	if strings.Contains(message, "Lingflow-") {
		trailers := map[string]*[]string{
			"Lingflow-Spec": &c.specs, "Lingflow-Run": &c.runs, TrailerTask: &c.tasks, TrailerRequirement: &c.requirements, TrailerReplaces: &c.replaces,
		}
		for _, match := range messagePatterns().trailer.FindAllStringSubmatch(message, -1) {
			if list := trailers[match[1]]; list != nil {
				*list = appendNew(*list, match[2])
			}
		}
	}
	if len(c.runs) == 1 {
		c.Run, c.Branch, c.Task = c.runs[0], "lingflow/"+c.runs[0], cmp.Or(c.tasks...)
	}
	return c
}

// markMerged goes along the first parents, and gives each commit the pull request of the merge that brought it in.
func (h *history) markMerged(head string) {
	var mainline []*loggedCommit
	for at := h.byID[head]; at != nil; at = h.byID[cmp.Or(at.parents...)] {
		mainline = append(mainline, at)
	}
	for _, merge := range slices.Backward(mainline) {
		for pending := []*loggedCommit{merge}; len(pending) > 0; pending = pending[1:] {
			commit := pending[0]
			if commit == nil || commit.Merged {
				continue
			}
			commit.Merged = true
			for _, id := range commit.parents {
				if parent := h.byID[id]; parent != nil && !parent.Merged {
					parent.PullRequest = cmp.Or(parent.PullRequest, commit.PullRequest)
					pending = append(pending, parent)
				}
			}
		}
	}
}

// dropSquashed leaves out a run's branch once its work was merged as other commits.
func (h *history) dropSquashed() {
	merged := map[string]bool{}
	for _, commit := range h.commits {
		for _, run := range slices.Concat(commit.runs, commit.replaces) {
			merged[run] = merged[run] || commit.Merged
		}
	}
	h.commits = slices.DeleteFunc(h.commits, func(commit *loggedCommit) bool { return !commit.Merged && merged[commit.Run] })
}

// names returns the requirements that a commit names.
func (c *loggedCommit) names() []string {
	names := slices.Clone(c.requirements)
	for _, file := range c.specs {
		names = append(names, spec.NameOf(file))
	}
	for _, claim := range c.claims {
		name, _, _ := strings.Cut(claim, "/")
		names = append(names, name)
	}
	return names
}

func (h *history) withPrefix(prefix string) *loggedCommit {
	if index := slices.IndexFunc(h.commits, func(c *loggedCommit) bool { return strings.HasPrefix(c.ID, prefix) }); index >= 0 && len(prefix) >= 7 {
		return h.commits[index]
	}
	return nil
}

// blame returns the commit that last changed each line of a file. It has none for a file that git does not know.
func (s *source) blame(ctx context.Context, file string) []string {
	if s.git == nil {
		return nil
	}
	args := []string{"blame", "-s", "-l", "-w", "--root", "--no-textconv", "--ignore-revs-file="}
	if s.Commit != "" {
		args = append(args, s.Commit)
	}
	output, _ := s.git.Run(ctx, append(args, "--", file)...) // without it, bare claims are reported as unknown
	var commits []string
	for line := range strings.Lines(output) {
		id, _, _ := strings.Cut(line, " ")
		commits = append(commits, id)
	}
	return commits
}

// specsOf returns the specs that a commit names, or else those that it added.
func (s *source) specsOf(ctx context.Context, commit *loggedCommit) []string {
	if len(commit.specs) > 0 {
		return commit.specs
	}
	added, _ := s.git.Records(ctx, "diff-tree", "-r", "-z", "--root", "--no-commit-id", "--name-only", "--diff-filter=A", commit.ID, "--", spec.Dir) // as for blame
	commit.specs = slices.DeleteFunc(added, func(file string) bool { return !spec.IsSpec(file) })
	return commit.specs
}

// appendNew appends the items that are not empty and that a list lacks.
func appendNew(list []string, items ...string) []string {
	for _, item := range items {
		if item != "" && !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}
