package trace

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/report"
)

// Status is a stage in a requirement's life.
type Status string

// The stages. No person sets Verified.
const (
	Draft       Status = "draft"
	Approved    Status = "approved"
	InProgress  Status = "in_progress"
	Implemented Status = "implemented"
	Verified    Status = "verified"
	Released    Status = "released"
	Cancelled   Status = "cancelled"
)

func (s Status) orLater(other Status) Status {
	order := []Status{Draft, Approved, InProgress, Implemented, Verified, Released, Cancelled}
	return order[max(slices.Index(order, s), slices.Index(order, other), 0)]
}

func (s Status) atLeast(other Status) bool { return s.orLater(other) == s }

// State is what tests say of a criterion as the project is now.
type State string

// The states.
const (
	Passing State = "verified"
	Failing State = "failing"
	// Lapsed was measured, but on content that has since changed.
	Lapsed State = "lapsed"
	NotRun State = "not_run"
	// Untested has no test that can fail.
	Untested State = "untested"
)

// Matrix is the whole trace of a project.
type Matrix struct {
	// Requirements are sorted by id, each parent directly before its children.
	Requirements []*Requirement `json:"requirements"`
	Gaps         []Gap          `json:"gaps"`
}

// Requirement is a spec, or something that people or tasks have named.
type Requirement struct {
	ID     string `json:"id"`
	Title  string `json:"title"`
	Status Status `json:"status"`
	// Verified is whether tests vouch for all of it now, even once it is released.
	Verified  bool     `json:"verified"`
	Spec      string   `json:"spec,omitempty"`
	Parent    string   `json:"parent,omitempty"`
	Depth     int      `json:"depth"`
	Children  []string `json:"children,omitempty"`
	DependsOn []string `json:"depends_on,omitempty"`

	Criteria     []*Criterion `json:"criteria"`
	Tasks        []string     `json:"tasks,omitempty"`
	Commits      []Commit     `json:"commits,omitempty"`
	Branches     []string     `json:"branches,omitempty"`
	PullRequests []string     `json:"pull_requests,omitempty"`
	// Files are those that a person linked.
	Files []string `json:"files,omitempty"`
	Gaps  []Gap    `json:"gaps,omitempty"`

	entered    Status
	needsTests bool
	facts      []Fact
}

// Criterion is one checkable statement. Tests that are linked to a requirement as
// a whole stand under one whose ID is "".
type Criterion struct {
	ID    string `json:"id"`
	Text  string `json:"text"`
	Line  int    `json:"line,omitempty"`
	State State  `json:"state"`
	// Reason says why it is not verified.
	Reason   string    `json:"reason,omitempty"`
	Measured time.Time `json:"measured,omitzero"`
	Tests    []Test    `json:"tests"`
	// Code is what its tests ran, where that is now.
	Code    []Code   `json:"code"`
	Commits []string `json:"commits"`

	claimants []*declaredTest
}

// Test is a test that claims a criterion, or was linked to it.
type Test struct {
	Path string `json:"path"`
	Line int    `json:"line"`
	Name string `json:"name"`
	// Result is its last outcome, "paper" if it cannot fail, or "not run".
	Result string `json:"result"`
	Manual bool   `json:"manual,omitempty"`
}

func (t Test) String() string { return fmt.Sprintf("%s::%s (%s)", t.Path, t.Name, t.Result) }

// Code is some lines of a file, in order.
type Code struct {
	Path  string `json:"path"`
	Lines []int  `json:"lines"`
}

// String returns "calc.py:1-2,7".
func (c Code) String() string { return c.Path + ":" + strings.Join(report.LineRanges(c.Lines), ",") }

// Commit is one that names a requirement, or was linked to it.
type Commit struct {
	ID      string `json:"id"`
	Subject string `json:"subject"`
	// Merged is whether it is in the history of what is checked out.
	Merged      bool   `json:"merged"`
	Run         string `json:"run,omitempty"`
	Task        string `json:"task,omitempty"`
	Branch      string `json:"branch,omitempty"`
	PullRequest string `json:"pull_request,omitempty"`
}

// GapKind says what a gap lacks.
type GapKind string

// The kinds of gap. A criterion that is not verified has its [State] as the kind.
const (
	NoCriteria     GapKind = "no_criteria"
	OpenDependency GapKind = "open_dependency"
	BrokenLink     GapKind = "broken_link"
	UnreadableSpec GapKind = "unreadable_spec"
	UnknownClaim   GapKind = "unknown_claim"
	UntracedTest   GapKind = "untraced_test"
	UntracedCode   GapKind = "untraced_code"
	UntracedTask   GapKind = "untraced_task"
)

// Gap is a missing link: from a requirement to its proof, or from work to a requirement.
type Gap struct {
	Kind        GapKind `json:"kind"`
	Requirement string  `json:"requirement,omitempty"`
	Criterion   string  `json:"criterion,omitempty"`
	Path        string  `json:"path,omitempty"`
	Line        int     `json:"line,omitempty"`
	Message     string  `json:"message"`
}

// Subject names what the gap is in.
func (g Gap) Subject() string {
	switch {
	case g.Requirement != "" && g.Kind != BrokenLink:
		return label(g.Requirement, g.Criterion)
	case g.Line > 0:
		return fmt.Sprintf("%s:%d", g.Path, g.Line)
	}
	return g.Path
}

func label(requirement, criterion string) string {
	return strings.TrimSuffix(requirement+"/"+criterion, "/")
}

// Requirement returns the one with an id, or whose spec is at that path, or that a claim such as refund/AC-1 names.
func (m *Matrix) Requirement(id string) (*Requirement, error) {
	var known []string
	for _, r := range m.Requirements {
		named := func(c *Criterion) bool { return strings.EqualFold(id, label(r.ID, c.ID)) }
		if strings.EqualFold(id, r.ID) || (id != "" && id == r.Spec) || slices.ContainsFunc(r.Criteria, named) {
			return r, nil
		}
		known = append(known, r.ID)
	}
	if len(known) == 0 {
		return nil, fmt.Errorf("there is no requirement %q, nor any other: each spec under specs/ is one", id)
	}
	return nil, fmt.Errorf("there is no requirement %q; choose from %s", id, strings.Join(lists.Head(known, 30), ", "))
}

// From returns the part of the matrix that is one requirement and those below it.
func (m *Matrix) From(id string) (*Matrix, error) {
	top, err := m.Requirement(id)
	if err != nil {
		return nil, err
	}
	part := &Matrix{Gaps: []Gap{}}
	for _, r := range m.Requirements[slices.Index(m.Requirements, top):] {
		if r != top && r.Depth <= top.Depth {
			break
		}
		part.Requirements, part.Gaps = append(part.Requirements, r), append(part.Gaps, r.Gaps...)
	}
	return part, nil
}

// Sound reports whether every spec was read, no criterion fails, and tests vouch for all that is implemented or released.
func (m *Matrix) Sound() bool {
	unproven := func(r *Requirement) bool {
		return !r.Verified && r.needsTests && (r.Status == Implemented || r.Status == Released)
	}
	fault := func(gap Gap) bool { return gap.Kind == UnreadableSpec || gap.Kind == GapKind(Failing) }
	return !slices.ContainsFunc(m.Requirements, unproven) && !slices.ContainsFunc(m.Gaps, fault)
}

// Standing returns the status, and says so if a release is no longer verified.
func (r *Requirement) Standing() string {
	if r.Status == Released && !r.Verified && r.needsTests {
		return "released, not verified"
	}
	return string(r.Status)
}
