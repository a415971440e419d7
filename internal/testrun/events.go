package testrun

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"os"
)

// event is one line that a plugin or reporter of [scripts] writes.
type event struct {
	// Event is "planned" (Count tests will run), "started", "test", "load-error", "crash", "coverage",
	// "unmeasured", "stale" (File was loaded from the user's checkout) or "done".
	Event string `json:"event"`
	Test
	Count int `json:"count"`
	// Module is the one that could not be found, if any.
	Module string `json:"module"`
	// Undefined is set when what is missing is a name within the project's code.
	Undefined bool `json:"undefined"`
	Lines
}

// events reads what each of the runner's processes wrote. A line that was cut
// off is left out; the "done" that is then missing tells of it.
func (j *job) events() []event {
	files, _ := fs.Glob(os.DirFS(j.reports), "events-*.jsonl") // the pattern is valid
	var events []event
	for _, file := range files {
		raw, _ := readInside(j.reports, file)
		for line := range bytes.Lines(raw) {
			var e event
			if json.Unmarshal(line, &e) == nil {
				events = append(events, e)
			}
		}
	}
	return events
}

// record takes in the events that all runners share, and reports whether the
// runner got to its end. diagnose tells why a file did not load.
func (j *job) record(events []event, diagnose func(event) (FaultKind, error)) (complete bool, err error) {
	planned, finished := 0, 0
	for _, e := range events {
		if e.File != "" {
			e.File, _ = j.relative(e.File)
		}
		switch e.Event {
		case "planned":
			planned = e.Count
		case "done":
			complete = true
		case "test":
			finished++
			j.add(e.Test)
		case "crash":
			j.fault(Fault{Kind: Crash, Scope: e.File, Message: e.Message})
		case "load-error":
			kind, err := diagnose(e)
			if err != nil {
				return false, err
			}
			j.fault(Fault{Kind: kind, Scope: e.File, Message: e.Message})
		}
	}
	return complete && finished >= planned, nil
}
