package workflow

import (
	"cmp"
	"errors"
	"fmt"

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

// Split returns an equal share, for one of several that spend at once.
func (b Budget) Split(ways int) Budget { return Budget(agent.Budget(b).Split(ways)) }
