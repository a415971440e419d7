package policy

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// CWE is a weakness's number, written 89 or CWE-89.
type CWE int

// UnmarshalText implements [encoding.TextUnmarshaler].
func (c *CWE) UnmarshalText(text []byte) error {
	number, err := strconv.Atoi(strings.TrimLeft(strings.TrimPrefix(strings.ToUpper(string(text)), "CWE"), "-_: "))
	if err != nil || number < 1 {
		return fmt.Errorf("%q is not a CWE such as CWE-89 or a list such as [CWE-77, CWE-78]", text)
	}
	*c = CWE(number)
	return nil
}

// UnmarshalJSON reads back the number that a verdict holds.
func (c *CWE) UnmarshalJSON(text []byte) error {
	return c.UnmarshalText([]byte(strings.Trim(string(text), `"`)))
}

// Includes reports whether a finding's weakness is this one, or a case of it.
func (c CWE) Includes(other int) bool {
	return int(c) == other || slices.ContainsFunc(c.cases(), func(narrower CWE) bool { return narrower.Includes(other) })
}

// cases returns the narrower weaknesses that rules report, and that a team means
// too when it names this one.
func (c CWE) cases() []CWE {
	switch c {
	case 22:
		return []CWE{23, 36}
	case 74:
		return []CWE{77, 79, 91, 93, 94, 943}
	case 77:
		return []CWE{78, 88, 917}
	case 91:
		return []CWE{643}
	case 93:
		return []CWE{113, 117}
	case 94:
		return []CWE{95, 1336}
	case 200:
		return []CWE{209, 215, 532}
	case 285:
		return []CWE{862, 863}
	case 327:
		return []CWE{326, 328, 329, 780, 916}
	case 328:
		return []CWE{916}
	case 330:
		return []CWE{338}
	case 522:
		return []CWE{256, 916}
	case 798:
		return []CWE{259, 321}
	case 863:
		return []CWE{639}
	case 916:
		return []CWE{759, 760}
	case 943:
		return []CWE{89, 90, 643}
	}
	return nil
}
