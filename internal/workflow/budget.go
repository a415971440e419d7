package workflow

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/lingflow/lingflow/internal/agent"
)

// Budget is what a run may spend. Zero is no limit.
type Budget agent.Budget

// With returns b with each limit that other sets.
func (b Budget) With(other Budget) Budget {
	return Budget{USD: cmp.Or(other.USD, b.USD), Tokens: cmp.Or(other.Tokens, b.Tokens)}
}

// Beyond returns the limits that allow b again after what was spent.
func (b Budget) Beyond(spent agent.Usage) Budget {
	if b.USD > 0 {
		b.USD += spent.USD
	}
	if b.Tokens > 0 {
		b.Tokens += spent.Tokens()
	}
	return b
}

// ExceededBy says in a sentence which limit is reached, or returns "".
func (b Budget) ExceededBy(spent agent.Usage) string {
	switch left := agent.Budget(b).Less(spent); {
	case left.USD < 0:
		return fmt.Sprintf("The run has spent $%.2f of a budget of $%.2f.", spent.USD, b.USD)
	case left.Tokens < 0:
		return fmt.Sprintf("The run has spent %d tokens of a budget of %d.", spent.Tokens(), b.Tokens)
	}
	return ""
}

// Split returns an equal share, for one of several that spend at once.
func (b Budget) Split(ways int) Budget { return Budget(agent.Budget(b).Split(ways)) }

// Validate refuses a limit that is no amount.
func (b Budget) Validate() error {
	if !(b.USD >= 0) || math.IsInf(b.USD, 0) || b.Tokens < 0 {
		return errors.New("a budget must be more than 0")
	}
	return nil
}
