package trace

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/spec"
)

// builder derives a matrix from a source.
type builder struct {
	*source
	Matrix
	byID map[string]*Requirement // in lower case
	// unreadable has the names of the specs that cannot be read, in lower case.
	unreadable map[string]bool
	history    *history
	tests      []*declaredTest
	// By test file, once asked for: the commit of each line, and the findings of tests that cannot fail.
	blamed  map[string][]string
	paper   map[string][]finding.Finding
	paperIn func(file string) []finding.Finding
}

func (s *source) build(ctx context.Context) (b *builder, err error) {
	b = &builder{
		source: s, Matrix: Matrix{Requirements: []*Requirement{}, Gaps: []Gap{}},
		byID: map[string]*Requirement{}, unreadable: map[string]bool{},
		blamed: map[string][]string{}, paper: map[string][]finding.Finding{},
	}
	if s.files, err = s.tree.List(); err != nil {
		return nil, err
	}
	s.useTree(s.tree)
	if b.history, err = s.readHistory(ctx); err != nil {
		return nil, err
	}
	b.readSpecs()
	if err := cmp.Or(b.readEntered(), b.findTests(ctx)); err != nil {
		return nil, err
	}
	b.linkTasks()
	b.linkCommits()
	b.linkClaims(ctx)
	for _, r := range b.Requirements {
		b.linkEntered(r)
	}
	if err := cmp.Or(b.arrange(), ctx.Err()); err != nil {
		return nil, err
	}
	return b, b.judge()
}

func (b *builder) find(id string) *Requirement { return b.byID[strings.ToLower(id)] }

// require returns the requirement with an id, new if need be.
func (b *builder) require(id string) *Requirement {
	if b.find(id) == nil {
		r := &Requirement{ID: id, Criteria: []*Criterion{}, needsTests: true}
		b.byID[strings.ToLower(id)], b.Requirements = r, append(b.Requirements, r)
	}
	return b.find(id)
}

func newCriterion(id, text string, line int) *Criterion {
	return &Criterion{ID: id, Text: text, Line: line, Tests: []Test{}, Code: []Code{}, Commits: []string{}}
}

func (b *builder) readSpecs() {
	written := map[string]bool{}
	for _, commit := range b.history.commits {
		addAll(written, commit.specs)
	}
	for _, file := range b.files {
		main := path.Join(path.Dir(file), "spec.md")
		companion := file != main && path.Dir(file) != spec.Dir && b.tree.Has(main) // spec-kit's plan.md and tasks.md
		if written[file] || (spec.IsSpec(file) && !companion) {
			b.readSpec(file, written[file])
		}
	}
}

// readSpec passes over a page without criteria, unless a run wrote it.
func (b *builder) readSpec(file string, written bool) {
	raw, err := b.tree.Read(file)
	var read *spec.Spec
	if err == nil {
		read, err = spec.Parse(file, raw)
	}
	if err == nil && len(read.Criteria) == 0 && !written {
		return
	}
	if other := b.find(spec.NameOf(file)); err == nil && other != nil {
		err = fmt.Errorf("%s has the same name, so no test can tell the two apart", other.Spec)
	}
	if err != nil {
		b.Gaps = append(b.Gaps, Gap{Kind: UnreadableSpec, Path: file, Message: err.Error()})
		if b.unreadable[strings.ToLower(spec.NameOf(file))] = true; written { // its parent still counts on it
			b.require(spec.NameOf(file))
		}
		return
	}
	r := b.require(read.Name)
	r.Title, r.Spec, r.needsTests = read.Title, file, read.Kind.NeedsTests()
	for _, c := range read.Criteria {
		r.Criteria = append(r.Criteria, newCriterion(c.ID, c.Text, c.Line))
	}
}

func (b *builder) readEntered() error {
	for _, file := range b.files {
		if factsOwner(file) == "" {
			continue
		}
		raw, err := b.tree.Read(file)
		if err != nil {
			return fmt.Errorf("%s: %w", file, err)
		}
		r := b.require(factsOwner(file))
		if r.facts != nil {
			return fmt.Errorf("%s and %s are both of %s; put their lines in one", b.fileOf(r.ID), file, r.ID)
		}
		if r.facts, err = readFacts(file, raw); err == nil {
			err = checkAgreement(file, r.facts)
		}
		if err != nil {
			return err
		}
		for _, fact := range r.facts {
			r.Title, r.entered = cmp.Or(fact.Title, r.Title), cmp.Or(fact.Status, r.entered)
		}
	}
	return nil
}

func (b *builder) linkTasks() {
	for _, task := range b.Tasks {
		if task.Requirement == "" {
			b.Gaps = append(b.Gaps, Gap{Kind: UntracedTask, Path: task.ID, Message: "the task names no requirement"})
			continue
		}
		r := b.require(RequirementOf(task.Requirement))
		r.Tasks = appendNew(r.Tasks, task.ID)
	}
}

// RequirementOf returns the id in a reference, which may also be a spec's path or one of its criteria.
func RequirementOf(reference string) string {
	if spec.IsSpec(reference) {
		return spec.NameOf(reference)
	}
	id, _, _ := strings.Cut(strings.TrimSpace(reference), "/AC-")
	return id
}

func (b *builder) linkCommits() {
	for _, commit := range b.history.commits {
		for index, reference := range commit.requirements {
			if commit.requirements[index] = RequirementOf(reference); commit.Merged {
				b.require(commit.requirements[index])
			}
		}
		for _, name := range commit.names() {
			if r := b.find(name); r != nil {
				r.addCommit(commit)
			}
		}
		// The spec that a task's run wrote is a part of that task's requirement.
		if len(commit.specs) == 1 && len(commit.requirements) == 1 && commit.Merged {
			if child, parent := b.find(spec.NameOf(commit.specs[0])), b.find(commit.requirements[0]); child != nil && child != parent {
				child.Parent = cmp.Or(child.Parent, parent.ID)
			}
		}
	}
}

func (r *Requirement) addCommit(commit *loggedCommit) {
	if slices.ContainsFunc(r.Commits, func(known Commit) bool { return known.ID == commit.ID }) {
		return
	}
	r.Commits, r.Tasks = append(r.Commits, commit.Commit), appendNew(r.Tasks, commit.Task)
	r.Branches, r.PullRequests = appendNew(r.Branches, commit.Branch), appendNew(r.PullRequests, commit.PullRequest)
	for _, c := range r.Criteria {
		if slices.Contains(commit.claims, strings.ToLower(label(r.ID, c.ID))) {
			c.Commits = append(c.Commits, commit.ID)
		}
	}
}

func (b *builder) linkEntered(r *Requirement) {
	for _, fact := range r.facts {
		if fault := b.linkFact(r, fact); fault != "" {
			r.Gaps = append(r.Gaps, Gap{Kind: BrokenLink, Requirement: r.ID, Path: b.fileOf(r.ID), Line: int(fact.Line), Message: fault})
		}
	}
}

// linkFact returns what is wrong with a fact, or "".
func (b *builder) linkFact(r *Requirement, fact Fact) string {
	r.Tasks, r.Branches, r.PullRequests = appendNew(r.Tasks, fact.Task), appendNew(r.Branches, fact.Branch), appendNew(r.PullRequests, fact.PullRequest)
	switch other := cmp.Or(fact.Parent, fact.DependsOn); {
	case other != "" && b.find(other) == nil:
		return fmt.Sprintf("there is no requirement %s; make it with: lingflow trace link %[1]s --title TEXT", other)
	case fact.Parent != "":
		r.Parent = b.find(other).ID
	case fact.DependsOn != "":
		r.DependsOn = appendNew(r.DependsOn, b.find(other).ID)
	case fact.Test != "":
		return b.linkByHand(r, fact)
	case fact.Code != "":
		if r.Files = appendNew(r.Files, path.Clean(fact.Code)); !b.tree.Has(path.Clean(fact.Code)) {
			return fmt.Sprintf("there is no file %s; name it from the project's root", fact.Code)
		}
	case fact.Commit != "":
		commit := b.history.withPrefix(strings.ToLower(fact.Commit))
		if commit == nil {
			return fmt.Sprintf("this branch has no commit %s; give at least 7 digits of its id", fact.Commit)
		}
		r.addCommit(commit)
	}
	return ""
}
