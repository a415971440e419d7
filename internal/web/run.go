package web

import (
	"cmp"
	"context"
	"net/http"
	"slices"

	"github.com/lingflow/lingflow/internal/workflow"
)

// runPage is a run, arranged for reading.
type runPage struct {
	*workflow.View
	// Activity is what this process is doing for the run, and Halted why nothing is.
	Activity, Halted string
	// Asks is set while the run waits and no decision is on its way.
	Asks    bool
	Columns [][]stage
	Change  *change
	// Outdated is set if the work has changed since the gate judged it.
	Outdated bool
	// Met counts the criteria that tests vouch for.
	Met int
	// TaskState says what its team has done with an approved run.
	TaskState string
	// JournalFault says how the journal differs from what was written.
	JournalFault string
}

func (s *Server) run(r *http.Request) (*page, error) {
	ctx := r.Context()
	own := s.jobs.of(idIn(r, "run")) // before the run, which is stored before this ends
	run, err := s.Engine.Load(ctx, idIn(r, "run"))
	if err != nil {
		return nil, err
	}
	data, status := &runPage{}, s.Engine.StatusOf(ctx, run)
	data.describe(status, own)
	if run.Team() != "" && run.State == workflow.Approved {
		data.TaskState = s.taskStateOf(ctx, run)
	}
	built := &page{Template: "run", Title: run.Title(), Version: versionOf(marksOf(status), data.Activity, data.Halted, data.TaskState), Pinned: data.Asks}
	if r.Method == http.MethodGet && unchanged(r, built.Version) {
		return built, nil
	}
	if data.View, err = s.Engine.View(ctx, run.ID); err != nil {
		return nil, err
	}
	if data.Tree != run.Tree || data.State != run.State || len(data.Steps) != len(run.Records) { // all must be of what a decision will name
		return s.run(r)
	}
	data.Stalled = data.Stalled && own.Busy == 0
	s.addEvidence(ctx, data, run)
	built.Data = data
	return built, nil
}

// addEvidence adds what a decision rests on. What cannot be read is shown as a fault.
func (s *Server) addEvidence(ctx context.Context, data *runPage, run *workflow.Run) {
	data.Columns, data.Outdated = columnsOf(data.View), data.Verdict != nil && !isJudged(run)
	for _, criterion := range data.Criteria {
		if criterion.Met() {
			data.Met++
		}
	}
	if _, err := s.Engine.Log(ctx, run.ID); err != nil {
		data.JournalFault = err.Error()
	}
	patch, err := s.Engine.Diff(ctx, run)
	if data.Change = changeOf(patch, data.Verdict, data.Outdated); err != nil {
		data.Change.Fault = err.Error()
	}
}

// describe says whether the run asks, works or stands still.
func (p *runPage) describe(status workflow.Status, own job) {
	switch {
	case status.State.Finished():
	case status.State == workflow.Waiting && !status.Stalled && own.Busy == 0:
		p.Asks = true
	case own.Busy > 0, status.State == workflow.Running && !status.Stalled:
		p.Activity = cmp.Or(own.Activity, "Running.")
	default:
		p.Halted = cmp.Or(own.Fault, status.Error, "No process is carrying this run on.")
	}
}

// isJudged reports whether the run's latest verdict is on its present tree.
func isJudged(run *workflow.Run) bool {
	return slices.ContainsFunc(run.Records, func(record workflow.Record) bool {
		return record.Tree == run.Tree && record.Artifacts[workflow.ArtifactVerdict] == run.Artifacts[workflow.ArtifactVerdict]
	})
}
