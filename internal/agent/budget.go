package agent

import (
	"fmt"
)

// Budget is what may be spent. Zero is no limit, and less than zero is spent.
type Budget struct {
	USD    float64 `json:"usd,omitempty"`
	Tokens int64   `json:"tokens,omitempty"`
}

// Less returns what is left after some usage. A limit never turns into no limit.
func (b Budget) Less(spent Usage) Budget {
	return Budget{less(b.USD, spent.USD), less(b.Tokens, spent.Tokens())}
}

func less[T int64 | float64](limit, spent T) T {
	switch {
	case limit == 0:
		return 0
	case spent >= limit:
		return -1
	}
	return limit - spent
}

// Split returns an equal share, for one of several that spend at once. No limit
// stays no limit, and a spent one stays spent.
func (b Budget) Split(ways int) Budget {
	if ways > 1 && b.USD > 0 {
		b.USD /= float64(ways)
	}
	if ways > 1 && b.Tokens > 0 {
		b.Tokens = max(b.Tokens/int64(ways), 1)
	}
	return b
}

// Check returns an [ErrBudget] if nothing is left.
func (b Budget) Check() error {
	switch {
	case b.USD < 0:
		return fmt.Errorf("%w: no money is left", ErrBudget)
	case b.Tokens < 0:
		return fmt.Errorf("%w: no tokens are left", ErrBudget)
	}
	return nil
}
