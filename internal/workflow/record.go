package workflow

import (
	"slices"
	"time"
)

// Record is one attempt at one step.
type Record struct {
	Name    string  `json:"name"`
	Attempt int     `json:"attempt"`
	Outcome Outcome `json:"outcome"`
	// Reason is why it did not pass, and Summary what it did.
	Reason  string   `json:"reason"`
	Summary string   `json:"summary,omitempty"`
	Notes   []string `json:"notes,omitempty"`
	// ReturnedTo are the other steps that it sent work back to.
	ReturnedTo []string `json:"returned_to,omitempty"`
	// Decision is what a person said to it.
	Decision string `json:"decision,omitempty"`
	// Problems are what this step found.
	Problems []Problem `json:"problems,omitempty"`
	// Tree is what it wrote, or else what it judged.
	Tree      string            `json:"tree,omitempty"`
	Artifacts map[string]string `json:"artifacts,omitempty"`
	Usage     []Usage           `json:"usage,omitempty"`
	Started   time.Time         `json:"started,omitzero"`
	Finished  time.Time         `json:"finished,omitzero"`
}

// Outcome is how an attempt ended.
type Outcome string

// The outcomes.
const (
	// Passed work stands.
	Passed Outcome = "passed"
	// Returned work went back to its author, at once or after a later step.
	Returned Outcome = "returned"
	// Faulted is a step that found fault with the work of others.
	Faulted Outcome = "failed"
	// Waived faults were accepted by a person, and Warned ones only noted.
	Waived Outcome = "waived"
	Warned Outcome = "warned"
	// Asked is a step that waits for a person, and Declined one to which they said no.
	Asked    Outcome = "waiting"
	Declined Outcome = "declined"
	Skipped  Outcome = "skipped"
	// Errored is a step that could not do its job. It uses no attempt.
	Errored Outcome = "error"
)

// Latest returns the last record of a step, or nil.
func (r *Run) Latest(step string) *Record {
	for index := range slices.Backward(r.Records) {
		if r.Records[index].Name == step {
			return &r.Records[index]
		}
	}
	return nil
}
