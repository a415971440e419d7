package workflow

import (
	"slices"
	"strings"
	"time"

	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/spec"
	"github.com/lingflow/lingflow/internal/trace"
)

// The trailers of a run's commits.
const (
	TrailerRun      = "Lingflow-Run"
	TrailerStep     = "Lingflow-Step"
	TrailerSpec     = "Lingflow-Spec"
	TrailerCriteria = "Lingflow-Criteria"
	TrailerTeam     = "Lingflow-Team"
)

// Layer is the one commit of a step. A further attempt rewrites it, so that work
// which was sent back, and any secret in it, is not in the branch's history.
type Layer struct {
	Step    string        `json:"step"`
	Commit  string        `json:"commit"`
	Tree    string        `json:"tree"`
	Paths   []string      `json:"paths"`
	Message string        `json:"message"`
	Author  repo.Identity `json:"author"`
	Time    time.Time     `json:"time"`
}

// Head returns the commit that the run's branch is at.
func (r *Run) Head() string {
	if len(r.Layers) == 0 {
		return r.Base
	}
	return r.Layers[len(r.Layers)-1].Commit
}

// LayerOf returns the index of a step's layer, or -1.
func (r *Run) LayerOf(step string) int {
	return slices.IndexFunc(r.Layers, func(layer Layer) bool { return layer.Step == step })
}

// Wrote reports whether a step's layer changes a file.
func (r *Run) Wrote(step, file string) bool {
	index := r.LayerOf(step)
	return index >= 0 && slices.Contains(r.Layers[index].Paths, file)
}

// Changed reports whether any step or person has changed a file.
func (r *Run) Changed(file string) bool {
	return slices.ContainsFunc(r.Layers, func(layer Layer) bool { return slices.Contains(layer.Paths, file) })
}

// CommitMessage returns the message of a step's commit. about may be nil.
func (r *Run) CommitMessage(verb, step string, about *spec.Spec) string {
	trailers := []string{TrailerRun + ": " + r.ID, TrailerStep + ": " + step}
	if about != nil {
		trailers = append(trailers, TrailerSpec+": "+about.Path)
		var claims []string
		for _, criterion := range about.Criteria {
			claims = append(claims, about.Name+"/"+criterion.ID)
		}
		if len(claims) > 0 {
			trailers = append(trailers, TrailerCriteria+": "+strings.Join(claims, ", "))
		}
	}
	return verb + ": " + r.Title() + "\n\n" + strings.Join(append(trailers, r.Trailers...), "\n") + "\n"
}

// Team returns the id of the team that the run does a task for, or "".
func (r *Run) Team() string { return r.trailer(TrailerTeam) }

// Replaces returns the id of the run that this one took over from, or "".
func (r *Run) Replaces() string { return r.trailer(trace.TrailerReplaces) }

func (r *Run) trailer(key string) string {
	for _, trailer := range slices.Backward(r.Trailers) {
		if value, found := strings.CutPrefix(trailer, key+": "); found {
			return value
		}
	}
	return ""
}
