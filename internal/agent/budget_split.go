package agent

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
