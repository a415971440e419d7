package compress

// Window is the size of a model's context, in tokens.
type Window int

// Pressure says how full a window is.
type Pressure uint8

// The levels of pressure.
const (
	Roomy Pressure = iota
	// Warn is from 75% of the window.
	Warn
	// Full is from 85%: it is time to compress.
	Full
)

// Every change to a history makes the provider bill all that follows it afresh,
// so a history is compressed seldom and far: down to batchTarget percent.
const warnAt, fullAt, batchTarget = 75, 85, 35

// Pressure returns the level for a number of tokens in use.
func (w Window) Pressure(used int) Pressure {
	switch {
	case used*100 >= int(w)*fullAt:
		return Full
	case used*100 >= int(w)*warnAt:
		return Warn
	}
	return Roomy
}

// Fit is called before each request. It changes nothing until the window is [Full],
// and then compresses in one batch and reports true.
//
// used is the provider's own figure for the history, with its tools' definitions;
// 0 stands for our count.
func (w Window) Fit(messages []Message, used int) (result Result, compressed bool) {
	if used > 0 && w.Pressure(used) < Full {
		return unchanged(messages, used), false
	}
	counted := Tokens(messages)
	if used = max(used, counted); w.Pressure(used) < Full {
		return unchanged(messages, counted), false
	}
	// In our tokens, which may be larger than the provider's.
	target := int(w) * batchTarget / 100 * counted / max(used, 1)
	result = Batch(messages, target, int(w)*warnAt/100*counted/max(used, 1))
	return result, result.After < result.Before
}

// Batch compresses to about target tokens. It takes more, up to limit, where the
// pinned messages and the newest turn, which the model has yet to read, need it.
func Batch(messages []Message, target, limit int) Result {
	h := newHistory(messages)
	needed := 0
	for index, t := range h.turns {
		if t.pinned || index == len(h.turns)-1 {
			needed += h.size(t.messages)
		}
	}
	budget := max(target, min(needed+target/2, limit))
	result := h.toBudget(budget)
	if result.After > budget { // the pinned messages alone are over it
		return h.toBudget(result.After + target/2)
	}
	return result
}
