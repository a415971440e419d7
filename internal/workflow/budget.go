package workflow

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/lingflow/lingflow/internal/agent"
)

// Budget is what a run may spend. Zero is no limit.
type Budget agent.Budget

func (b Budget) with(other Budget) Budget {
	return Budget{USD: cmp.Or(other.USD, b.USD), Tokens: cmp.Or(other.Tokens, b.Tokens)}
}

// beyond returns the limits that allow b again after what was spent.
func (b Budget) beyond(spent agent.Usage) Budget {
	if b.USD > 0 {
		b.USD += spent.USD
	}
	if b.Tokens > 0 {
		b.Tokens += spent.Tokens()
	}
	return b
}

// exceededBy says in a sentence which limit is reached, or returns "".
func (b Budget) exceededBy(spent agent.Usage) string {
	switch left := agent.Budget(b).Less(spent); {
	case left.USD < 0:
		return fmt.Sprintf("The run has spent $%.2f of a budget of $%.2f.", spent.USD, b.USD)
	case left.Tokens < 0:
		return fmt.Sprintf("The run has spent %d tokens of a budget of %d.", spent.Tokens(), b.Tokens)
	}
	return ""
}

var errUnpriced = errors.New("a budget in dollars cannot stop this run")

// checkPrices keeps a run whose only limit is in dollars from spending what it cannot count.
func (r *Run) checkPrices(roster *agent.Roster) error {
	if r.Budget.USD == 0 || r.Budget.Tokens > 0 || r.UnpricedAllowed {
		return nil
	}
	if err := roster.Unpriced(); err != nil {
		return fmt.Errorf("%w: %w", errUnpriced, err)
	}
	return nil
}

// share returns an equal part of what is left, for one of several agents that run at once.
func (b Budget) share(spent agent.Usage, agents int) Budget {
	left := Budget(agent.Budget(b).Less(spent))
	if left.USD > 0 {
		left.USD /= float64(max(agents, 1))
	}
	if left.Tokens > 0 {
		left.Tokens = max(left.Tokens/int64(max(agents, 1)), 1)
	}
	return left
}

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
