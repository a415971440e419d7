package web

import (
	"slices"

	"github.com/lingflow/lingflow/internal/workflow"
)

// stage is one step of a run's graph, as it stands.
type stage struct {
	Name string
	// State is an outcome, "running" or "pending".
	State    string
	Attempts int
}

// wavesOf lays a graph out in columns: each step stands right of all that it needs.
func wavesOf(view *workflow.View) [][]stage {
	var depthOf func(name string) int
	depths := map[string]int{}
	depthOf = func(name string) int {
		depth, known := depths[name]
		if !known {
			for _, needed := range view.Graph.Node(name).Needs {
				depth = max(depth, depthOf(needed)+1)
			}
			depths[name] = depth
		}
		return depth
	}
	latest := map[string]workflow.Record{}
	for _, record := range view.Current() {
		latest[record.Name] = record
	}
	var waves [][]stage
	for _, node := range view.Graph.Nodes {
		record, ran := latest[node.Name]
		s := stage{Name: node.Name, State: "pending", Attempts: record.Attempt}
		if slices.Contains(view.Active, node.Name) {
			s.State = "running"
		} else if ran && (view.Done[node.Name] || record.Outcome != workflow.Passed) {
			s.State = string(record.Outcome)
		}
		for len(waves) <= depthOf(node.Name) {
			waves = append(waves, nil)
		}
		waves[depths[node.Name]] = append(waves[depths[node.Name]], s)
	}
	return waves
}
