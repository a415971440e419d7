package mutate

import "strings"

// Report is how the tests fared against the mutants.
type Report struct {
	Killed   int `json:"killed"`
	Survived int `json:"survived"`
	// TimedOut mutants made the tests run on and on. They are not counted as killed.
	TimedOut int `json:"timed_out"`
	// Unreached mutants lie in a part of a line that no passing test evaluates.
	Unreached int `json:"unreached,omitempty"`
	// Dropped mutants did not compile.
	Dropped int `json:"dropped,omitempty"`
	// Untried mutants got no verdict; Notes say why.
	Untried int      `json:"untried,omitempty"`
	Notes   []string `json:"notes,omitempty"`
	// Survivors holds at most one for each line.
	Survivors []Survivor `json:"survivors,omitempty"`
}

// Survivor is a change to the code that no test noticed.
type Survivor struct {
	Path     string `json:"path"`
	Line     int    `json:"line"`
	Operator string `json:"operator"`
	// Before and After are the whole lines that differ.
	Before string `json:"before"`
	After  string `json:"after"`
}

// Diff returns the lines with - and + before them.
func (s Survivor) Diff() string {
	diff := "- " + strings.ReplaceAll(s.Before, "\n", "\n- ")
	if s.After == "" {
		return diff
	}
	return diff + "\n+ " + strings.ReplaceAll(s.After, "\n", "\n+ ")
}
