package workflow

import (
	"time"

	"github.com/lingflow/lingflow/internal/gate"
	"github.com/lingflow/lingflow/internal/journal"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/spec"
	"github.com/lingflow/lingflow/internal/testrun"
	"github.com/lingflow/lingflow/internal/workflow/graph"
)

// Status is where a run stands. It is what the commands print as JSON.
type Status struct {
	Run        string     `json:"run"`
	State      State      `json:"state"`
	Branch     string     `json:"branch"`
	WaitingFor WaitingFor `json:"waiting_for,omitempty"`
	Steps      []Record   `json:"steps"`

	Task     string `json:"task"`
	Title    string `json:"title"`
	Workflow string `json:"workflow"`
	Team     string `json:"team,omitempty"`
	// Active are the steps that are running, or were when the run was cut off.
	Active []string `json:"active,omitempty"`
	// Stalled is set for a run that could go on, but that no process is running.
	Stalled bool   `json:"stalled,omitempty"`
	Error   string `json:"error,omitempty"`
	Stop    *Stop  `json:"stop,omitempty"`

	Repository string `json:"repository"`
	Base       string `json:"base"`
	Commit     string `json:"commit"`
	Tree       string `json:"tree"`
	// SpecPath is within the project. Workspace and Report are on this machine, where they exist.
	SpecPath  string `json:"spec,omitempty"`
	Workspace string `json:"workspace,omitempty"`
	Report    string `json:"report,omitempty"`

	Cost    Cost      `json:"cost"`
	Started time.Time `json:"started"`
	Updated time.Time `json:"updated"`
}

// View is all that is known of a run. What no step has made yet is nil.
type View struct {
	Status
	Graph graph.Graph `json:"graph"`
	// Done names the steps whose work stands.
	Done     map[string]bool `json:"done"`
	Commits  []Layer         `json:"commits"`
	Spec     *spec.Spec      `json:"specification,omitempty"`
	Verdict  *gate.Verdict   `json:"verdict,omitempty"`
	Criteria []Evidence      `json:"criteria,omitempty"`
	Review   *Review         `json:"review,omitempty"`
	// BaseTests ran before any agent, and RedTests before the code.
	BaseTests *testrun.Result `json:"base_tests,omitempty"`
	RedTests  *testrun.Result `json:"red_tests,omitempty"`
	Journal   []journal.Entry `json:"journal"`
}

// Current returns the latest record of each step that has one, in the order in which they ended.
func (s *Status) Current() []Record {
	last := map[string]int{}
	for index, record := range s.Steps {
		last[record.Name] = index
	}
	var current []Record
	for index, record := range s.Steps {
		if last[record.Name] == index {
			current = append(current, record)
		}
	}
	return current
}

// Caveats returns what a person should know before accepting the work: what was
// waived or only noted, and what no gate vouches for.
func (s *Status) Caveats() []string {
	var caveats []string
	seen := map[string]bool{}
	add := func(step, text string) {
		if !seen[text] {
			seen[text], caveats = true, append(caveats, step+": "+text)
		}
	}
	for _, record := range s.Steps {
		if record.Outcome == Waived {
			for _, problem := range lists.Filter(record.Problems, IsFault) {
				add(record.Name, "waived: "+problem.String())
			}
		}
	}
	for _, record := range s.Current() {
		for _, problem := range record.Problems {
			if record.Outcome == Warned || problem.Advice {
				add(record.Name, problem.String())
			}
		}
		for _, note := range record.Notes {
			add(record.Name, note)
		}
	}
	return caveats
}
