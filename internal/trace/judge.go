package trace

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/testrun"
)

// The results of a test that are no runner's.
const (
	notRun = "not run"
	paper  = "paper"
)

// judge gives each criterion its state and each requirement its status, and lists the gaps.
func (b *builder) judge() error {
	for _, r := range slices.Backward(b.Requirements) { // children first
		for _, c := range r.Criteria {
			if err := b.judgeCriterion(r, c); err != nil {
				return err
			}
		}
		b.judgeRequirement(r)
	}
	var forward []Gap
	for _, r := range b.Requirements {
		if r.Status == Cancelled {
			r.Gaps = nil
		} else {
			r.Gaps = append(b.gapsOf(r), r.Gaps...)
		}
		forward = append(forward, r.Gaps...)
	}
	b.Gaps = append([]Gap{}, slices.Concat(forward, b.Gaps, b.untraced())...) // a list in JSON, even if empty
	return nil
}

func (b *builder) judgeCriterion(r *Requirement, c *Criterion) error {
	measurements, err := b.evidence.read(label(r.ID, c.ID))
	if err != nil {
		return err
	}
	c.State, c.Reason = NotRun, "its tests have not run here"
	now := b.describe(r, c)
	for index, one := range measurements {
		code, change := b.locate(one.Footprint)
		change = cmp.Or(one.differsFrom(now), change)
		if index == 0 || change == "" {
			c.adopt(one, code, change)
		}
		if change == "" || one.Refutes {
			break
		}
	}
	sound := false
	for index, test := range c.claimants {
		if sound = sound || !test.paper; test.paper {
			c.Tests[index].Result = paper
		}
	}
	if !sound {
		c.State, c.Reason, c.Code = Untested, "no test claims it", []Code{}
		if len(c.Tests) > 0 {
			c.Reason = "its tests cannot fail"
		}
	}
	return nil
}

func (m measurement) differsFrom(now measurement) string {
	switch {
	case m.Statement != now.Statement:
		return "its wording has changed"
	case m.Tests != now.Tests:
		return "its tests have changed"
	case m.Linked != now.Linked:
		return "a linked file has changed"
	}
	return ""
}

// adopt takes a measurement as the criterion's. change is how the project has come to differ from it.
func (c *Criterion) adopt(one measurement, code []Code, change string) {
	c.Measured, c.Code = one.Time, append([]Code{}, code...)
	passed, failure := false, one.Fault
	for index, test := range c.claimants {
		result := cmp.Or(one.Results[test.key()], notRun)
		c.Tests[index].Result = result
		passed = passed || (result == string(testrun.Passed) && !test.paper)
		if result != string(testrun.Passed) && result != string(testrun.Skipped) {
			failure = cmp.Or(failure, test.FullName()+": "+result)
		}
	}
	switch {
	case change != "":
		c.State, c.Reason = Lapsed, change
	case failure != "":
		c.State, c.Reason = Failing, failure
	case !passed:
		c.State, c.Reason = NotRun, "its tests were skipped"
	default:
		c.State, c.Reason = Passing, ""
	}
}

// progress is how far the parts of a requirement have come: its criteria and its children.
type progress struct {
	parts, verified, built int
	begun                  bool
}

func (p *progress) add(verified, built, begun bool) {
	p.parts++
	if verified {
		p.verified++
	}
	if built {
		p.built++
	}
	p.begun = p.begun || begun
}

func (b *builder) progressOf(r *Requirement, merged bool) progress {
	p := progress{begun: len(r.Commits) > 0}
	for _, c := range r.Criteria {
		if r.needsTests {
			p.add(c.State == Passing, merged || (c.State != Untested && c.State != Failing), len(c.Tests) > 0)
		}
	}
	b.addChildren(&p, r)
	return p
}

// addChildren counts, in place of a child that needs no tests, those below it that do.
func (b *builder) addChildren(p *progress, r *Requirement) {
	for _, id := range r.Children {
		switch child := b.find(id); {
		case child.Status == Cancelled:
		case child.needsTests:
			p.add(child.Verified, child.Status.atLeast(Implemented), child.Status.atLeast(InProgress))
		default:
			b.addChildren(p, child)
		}
	}
}

// judgeRequirement takes the later of the stage that was entered and the one that the work shows.
func (b *builder) judgeRequirement(r *Requirement) {
	merged := slices.ContainsFunc(r.Commits, func(commit Commit) bool { return commit.Merged })
	p, pending := b.progressOf(r, merged), b.hasPendingTask(r)
	r.Verified = p.parts > 0 && p.verified == p.parts && !pending && !r.hasLostTest() && r.entered != Cancelled && !b.unreadable[strings.ToLower(r.ID)]
	shown := Draft
	switch {
	case r.Verified:
		shown = Verified
	case p.built == p.parts && (p.parts > 0 || merged) && !pending:
		shown = Implemented
	case p.begun:
		shown = InProgress
	case len(r.Tasks) > 0:
		shown = Approved
	}
	r.Status = shown.orLater(r.entered)
}

// hasLostTest reports whether a test that a person linked is no longer there.
func (r *Requirement) hasLostTest() bool {
	return slices.ContainsFunc(r.facts, func(fact Fact) bool {
		return fact.Test != "" && slices.ContainsFunc(r.Gaps, func(gap Gap) bool { return gap.Line == int(fact.Line) })
	})
}

// hasPendingTask reports whether a planned task of the requirement has no merged commit yet.
func (b *builder) hasPendingTask(r *Requirement) bool {
	for _, task := range b.Tasks {
		done := func(commit *loggedCommit) bool { return commit.Merged && slices.Contains(commit.tasks, task.ID) }
		if b.find(RequirementOf(task.Requirement)) == r && !slices.ContainsFunc(b.history.commits, done) {
			return true
		}
	}
	return false
}

func (b *builder) gapsOf(r *Requirement) []Gap {
	var gaps []Gap
	if len(r.Criteria)+len(r.Children) == 0 && r.needsTests {
		gaps = append(gaps, Gap{Kind: NoCriteria, Requirement: r.ID, Message: "it has no spec, test or child"})
	}
	for _, c := range r.Criteria {
		if c.State != Passing && r.needsTests {
			gaps = append(gaps, Gap{Kind: GapKind(c.State), Requirement: r.ID, Criterion: c.ID, Path: r.Spec, Line: c.Line, Message: c.Reason})
		}
	}
	for _, id := range r.DependsOn {
		if needed := b.find(id); !needed.isDone() && r.Status.atLeast(InProgress) {
			gaps = append(gaps, Gap{Kind: OpenDependency, Requirement: r.ID, Message: fmt.Sprintf("it depends on %s, which is %s and not verified", id, needed.Status)})
		}
	}
	return gaps
}

// isDone reports whether others may build on a requirement. One that needs no tests ends at implemented.
func (r *Requirement) isDone() bool {
	return r.Verified || !r.needsTests && (r.Status == Implemented || r.Status == Released)
}

// untraced returns the tests and the files of code that lead to no requirement.
func (b *builder) untraced() []Gap {
	var gaps []Gap
	for _, test := range b.tests {
		if !test.traced {
			gaps = append(gaps, Gap{Kind: UntracedTest, Path: test.Path, Line: test.Line, Message: test.FullName() + " claims no criterion"})
		}
	}
	traced := map[string]bool{}
	for _, r := range b.Requirements {
		addAll(traced, r.Files)
		for _, c := range r.Criteria {
			for _, code := range c.Code {
				traced[code.Path] = traced[code.Path] || r.Status != Cancelled
			}
		}
	}
	for _, file := range b.files {
		if traced[file] || layout.Language(file) == "" || layout.IsVendored(file) {
			continue
		}
		if text := b.project.Source(file).Text().Source; text != "" && testrun.NeedsTests(file, text) {
			gaps = append(gaps, Gap{Kind: UntracedCode, Path: file, Message: "no requirement's tests are known to run it"})
		}
	}
	return gaps
}
