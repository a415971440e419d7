package graph_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/lingflow/lingflow/internal/expression"
	"github.com/lingflow/lingflow/internal/workflow/graph"
)

var vocabulary = graph.Vocabulary{
	Types: map[string]string{
		"analyst": graph.Spec, "tester": graph.Tests, "TDDAgent": graph.Tests, "coder": graph.Code, "reviewer": graph.Review,
		"final": graph.Final, "acceptance": graph.Acceptance,
	},
	Facts: expression.Values{"risk": 0.0},
}

// shape returns "name:type<needs" for each node, less what is obvious.
func shape(g *graph.Graph) string {
	var nodes []string
	for index, node := range g.Nodes {
		text := node.Name
		if !strings.HasPrefix(node.Name, node.Type) {
			text += ":" + node.Type
		}
		if index > 0 && !slices.Equal(node.Needs, []string{g.Nodes[index-1].Name}) {
			text += "<" + strings.Join(node.Needs, ",")
		}
		nodes = append(nodes, text)
	}
	return strings.Join(nodes, " ")
}

func TestWhatIsAdded(t *testing.T) {
	for text, want := range map[string]string{
		"workflow: {steps: [{agent: analyst}, {agent: tester}, {agent: coder}, {agent: reviewer}]}":                               "base spec approval tests red code gate review final acceptance",
		"workflow: {steps: [{agent: coder}, {agent: tester, action: run_tests}, {agent: Reviewer}]}":                              "base code gate review final acceptance",
		"workflow: {steps: [{agent: coder}, {parallel: [{agent: reviewer}, {agent: reviewer}]}]}":                                 "base code gate review review-2<gate final<review,review-2 acceptance",
		"workflow: {steps: [{agent: final}, {agent: coder}, {agent: acceptance}]}":                                                "base final code final-2 acceptance",
		"phases: [{name: b, agent: coder, depends_on: a}, {name: a, agent: TDDAgent}, {name: c, agent: TDDAgent, depends_on: b}]": "base a:tests red b:code c:gate final acceptance",
		"phases: [{name: a, agent: coder}, {name: f, agent: final, depends_on: a}, {name: late, agent: coder}]":                   "base a:code f:final late:code<base final<f,late acceptance",
	} {
		if got, err := graph.Parse("w.yaml", []byte(text), vocabulary); err != nil {
			t.Errorf("%s: %v", text, err)
		} else if shape(got) != want {
			t.Errorf("%s:\n got %s\nwant %s", text, shape(got), want)
		}
	}
}

func TestErrorsNameTheLine(t *testing.T) {
	for text, want := range map[string]string{
		"phases:\n- {name: a, agent: coder, depends_on: b}\n- {name: b, agent: coder, depends_on: a}": "w.yaml:2: these steps wait for each other: a -> b -> a",
		"phases:\n- name: a\n  agent: wizard":                                                `w.yaml:3: unknown agent "wizard"; choose from`,
		"phases:\n- name: a\n  agent: coder\n  depends_on: [zed]":                            `w.yaml:4: there is no step "zed"`,
		"phases:\n- agent: coder\n  validation:\n  - risk < 1\n  - risk >= >":                `w.yaml:5: "risk >= >" is not a condition`,
		"phases:\n- agent: coder\nhuman_decision_points:\n- phase: code\n  trigger: rsk > 1": `w.yaml:5: "rsk > 1" is not a condition: unknown name rsk; choose from risk`,
		"phases:\n- {agent: coder}\n- {agent: final, required: false}":                       "w.yaml:3: no workflow can drop the final step",
		"phases:\n- {agent: coder}\n- {agent: final, condition: risk > 100}":                 "w.yaml:3: no workflow can drop the final step",
		"phases:\n- {name: a, agent: coder}\n- {name: a, agent: coder}":                      `w.yaml:3: "a" is already the name of the step at line 2`,
		"workflow:\n  steps:\n  - {agent: acceptance}\n  - {agent: coder}":                   "w.yaml:3: acceptance ends a run",
		"workflow:\n  max_retries: -1\n  steps: [{agent: coder}]":                            "w.yaml:2: max_retries",
		"phases:\n- {agent: acceptance}":                                                     "",
		"":                                                                                   "w.yaml:1: a workflow has either phases",
	} {
		_, err := graph.Parse("w.yaml", []byte(text), vocabulary)
		if (err == nil) != (want == "") || (err != nil && !strings.HasPrefix(err.Error(), want)) {
			t.Errorf("%q:\n got %v\nwant %s", text, err, want)
		}
	}
}

// FuzzParse holds what the interpreter relies on: order, and one end behind a final gate.
func FuzzParse(f *testing.F) {
	f.Add("phases: [{name: a, agent: tester}, {name: b, agent: coder, depends_on: a}, {agent: reviewer, depends_on: [a, b]}]")
	f.Add("workflow: {steps: [{agent: analyst}, {parallel: [{agent: tester}, {agent: coder}]}, {agent: final}]}")
	f.Fuzz(func(t *testing.T, text string) {
		g, err := graph.Parse("w.yaml", []byte(text), vocabulary)
		if err != nil {
			return
		}
		count := len(g.Nodes)
		final, last := g.Nodes[count-2], g.Nodes[count-1]
		if final.Type != graph.Final || len(g.Before(final.Name)) != count-2 || last.Type != graph.Acceptance || len(g.After(g.Nodes[0].Name)) != count-1 {
			t.Errorf("got %s", shape(g))
		}
	})
}
