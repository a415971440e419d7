package audit

import (
	"slices"

	"github.com/lingflow/lingflow/internal/agent"
	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/gate"
	"github.com/lingflow/lingflow/internal/manifest"
)

// Result is an audit's whole answer. It is what `audit --format json` prints.
type Result struct {
	Facts
	// Findings stand, the surest first. Dismissed are those that the judge found false.
	Findings  []Finding `json:"findings"`
	Dismissed []Finding `json:"dismissed"`
	// Dropped are a model's claims whose quoted code is not where it said.
	Dropped    []finding.Unchecked `json:"dropped"`
	Suppressed []gate.Suppressed   `json:"suppressed,omitempty"`
	Coverage   Coverage            `json:"coverage"`
	Decisions  []Decision          `json:"decisions"`
	Usage      agent.Usage         `json:"usage"`
	// ModelCalls counts the questions that a model was asked.
	ModelCalls int `json:"model_calls"`
	// Failures are the questions that a model failed to answer.
	Failures []string `json:"failures,omitempty"`
	// OutOfBudget says that work was left undone for lack of budget.
	OutOfBudget bool `json:"out_of_budget,omitempty"`
	// Proofs is the folder in which proofs were saved, if any were.
	Proofs string `json:"proofs,omitempty"`
	// Content and Policy identify what was audited, and by which rules.
	Content string `json:"content"`
	Policy  string `json:"policy"`

	verdict *gate.Verdict
}

// Facts are what recon collects. None of them is a vulnerability.
type Facts struct {
	// Stack names the frameworks and data stores in use.
	Stack        []string              `json:"stack"`
	Languages    []string              `json:"languages"`
	Dependencies []manifest.Dependency `json:"dependencies"`
	EntryPoints  []EntryPoint          `json:"entry_points"`
	Sinks        []Sink                `json:"sinks"`
	BlindSpots   []BlindSpot           `json:"blind_spots"`
}

// EntryPoint is a route.
type EntryPoint struct {
	Path   string `json:"path"`
	Line   int    `json:"line"`
	Method string `json:"method"`
	// Route has only the prefixes that its own file gives.
	Route   string         `json:"route"`
	Guards  []string       `json:"guards,omitempty"`
	Handler *finding.Place `json:"handler,omitempty"`
	// Reviewed says that a model has looked at its access control.
	Reviewed bool `json:"reviewed,omitempty"`
}

// Sink is a dangerous call, and the candidate that analysis gets for it.
type Sink struct {
	finding.Place
	Name string `json:"name"`
	// Class is the kind of sink, and Rule what a flaw in it breaks.
	Class string `json:"class"`
	Rule  string `json:"rule"`
	// State is the worst that the engine saw arrive: constant, sanitized, unknown or tainted.
	State        string       `json:"state"`
	Reachability Reachability `json:"reachability"`
	// From and Flow are the source and the path, where one is known.
	From string         `json:"from,omitempty"`
	Flow []finding.Step `json:"flow,omitempty"`
	// ExaminedBy is "engine", "model", "oracle", or "" for a sink that is left unexamined.
	ExaminedBy string `json:"examined_by,omitempty"`
	// Assessment is the model's word on a sink that it examined.
	Assessment string `json:"assessment,omitempty"`
}

// Reachability says whether a request's data can arrive at a sink unsanitised.
type Reachability string

// The reachabilities.
const (
	SinkReachable   Reachability = "reachable"
	SinkUnknown     Reachability = "unknown"
	SinkUnreachable Reachability = "unreachable"
)

// BlindSpot is code that the audit could not see into.
type BlindSpot struct {
	// Kind is "unparsed", "other-language", "skipped" or "unresolved-call".
	Kind   string `json:"kind"`
	Path   string `json:"path,omitempty"`
	Line   int    `json:"line,omitempty"`
	Reason string `json:"reason"`
}

// Coverage accounts for every sink.
type Coverage struct {
	Sinks      int             `json:"sinks"`
	ByEngine   int             `json:"by_engine"`
	ByModel    int             `json:"by_model"`
	ByOracle   int             `json:"by_oracle"`
	Unexamined []finding.Place `json:"unexamined"`
}

// Finding is one of check's, or a model's, with how sure the audit is of it.
type Finding struct {
	finding.Finding
	// FoundBy is "engine", "model", or "oracle" for a flaw that only a proof has shown.
	FoundBy  string   `json:"found_by"`
	Fidelity Fidelity `json:"fidelity"`
	Verdict  Verdict  `json:"verdict"`
	// Evidence is the record that the two rest on, a sentence each.
	Evidence []string `json:"evidence"`
	// Reason says why it is unverifiable.
	Reason string `json:"reason,omitempty"`
	Votes  []Vote `json:"votes,omitempty"`
	// Proof is the file that `audit --replay` takes.
	Proof string `json:"proof,omitempty"`
}

// Fidelity says how closely a finding was looked at.
type Fidelity string

// The fidelities.
const (
	StaticOnly   Fidelity = "static-only"
	Reachable    Fidelity = "reachable"
	Proven       Fidelity = "proven"
	Unverifiable Fidelity = "unverifiable"
)

// Verdict says whether a finding is real.
type Verdict string

// The verdicts. Only an oracle confirms.
const (
	Confirmed     Verdict = "confirmed"
	Likely        Verdict = "likely"
	Uncertain     Verdict = "uncertain"
	FalsePositive Verdict = "false_positive"
)

// doubt orders verdicts from the surest.
func (v Verdict) doubt() int {
	return slices.Index([]Verdict{Confirmed, Likely, Uncertain, FalsePositive}, v)
}

// Vote is one judge's answer.
type Vote struct {
	Verdict Verdict `json:"verdict"`
	Reason  string  `json:"reason"`
}

// Decision is a choice that the orchestrator made.
type Decision struct {
	// Name is "budget", "coverage" or "verification".
	Name   string `json:"name"`
	Choice string `json:"choice"`
	// By is "heuristic" or "model".
	By     string `json:"by"`
	Reason string `json:"reason"`
	// Figures are what it was made from, and what came of it.
	Figures map[string]int `json:"figures"`
}

const (
	byEngine    = "engine"
	byModel     = "model"
	byOracle    = "oracle"
	byHeuristic = "heuristic"
)

// Fails reports whether a finding is confirmed, or is likely and at least of high severity.
func (r *Result) Fails() bool {
	return slices.ContainsFunc(r.Findings, func(f Finding) bool {
		return f.Verdict == Confirmed || (f.Verdict == Likely && f.Severity >= finding.High)
	})
}
