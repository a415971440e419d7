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

// columnsOf lays a graph out in columns: each step stands right of all that it needs.
func columnsOf(view *workflow.View) [][]stage {
	depthOf := depthsIn(view)
	latest := map[string]workflow.Record{}
	for _, record := range view.Current() {
		latest[record.Name] = record
	}
	var columns [][]stage
	for _, node := range view.Graph.Nodes {
		record, ran := latest[node.Name]
		s := stage{Name: node.Name, State: "pending", Attempts: record.Attempt}
		if slices.Contains(view.Active, node.Name) {
			s.State = "running"
		} else if ran && (view.Done[node.Name] || record.Outcome != workflow.Passed) {
			s.State = string(record.Outcome)
		}
		depth := depthOf(node.Name)
		for len(columns) <= depth {
			columns = append(columns, nil)
		}
		columns[depth] = append(columns[depth], s)
	}
	return columns
}

// depthsIn returns a function that counts the steps on the longest way to a step.
func depthsIn(view *workflow.View) (depthOf func(name string) int) {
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
	return depthOf
}
