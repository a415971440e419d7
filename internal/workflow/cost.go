package workflow

import (
	"fmt"
	"slices"

	"github.com/lingflow/lingflow/internal/agent"
)

// Usage is what one request to an agent spent.
type Usage struct {
	Role    string `json:"role"`
	Backend string `json:"backend"`
	Model   string `json:"model,omitempty"`
	agent.Usage
}

// Spent returns all that the run has spent.
func (r *Run) Spent() agent.Usage { return r.Cost().Usage }

// Cost is what a run has spent, in all and by step and role.
type Cost struct {
	agent.Usage
	Budget Budget `json:"budget,omitzero"`
	Steps  []Part `json:"steps"`
	Roles  []Part `json:"roles"`
}

// Part is the cost of one step or role.
type Part struct {
	Name string `json:"name"`
	agent.Usage
}

// Cost sums up the run's records, those that failed included.
func (r *Run) Cost() Cost {
	cost := Cost{Budget: r.Budget, Steps: []Part{}, Roles: []Part{}}
	for _, record := range r.Records {
		for _, used := range record.Usage {
			cost.Usage = cost.Add(used.Usage)
			cost.Steps, cost.Roles = addPart(cost.Steps, record.Name, used.Usage), addPart(cost.Roles, used.Role, used.Usage)
		}
	}
	return cost
}

func addPart(parts []Part, name string, used agent.Usage) []Part {
	if index := slices.IndexFunc(parts, func(part Part) bool { return part.Name == name }); index >= 0 {
		parts[index].Usage = parts[index].Add(used)
		return parts
	}
	return append(parts, Part{name, used})
}

// DescribeUsage returns usage as a few words.
func DescribeUsage(used agent.Usage) string {
	switch {
	case used.PriceUnknown && used.USD == 0:
		return fmt.Sprintf("%d tokens, price unknown", used.Tokens())
	case used.PriceUnknown:
		return fmt.Sprintf("%d tokens, $%.2f and some at an unknown price", used.Tokens(), used.USD)
	}
	return fmt.Sprintf("%d tokens, $%.2f", used.Tokens(), used.USD)
}
