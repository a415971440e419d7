package regex

import "testing"

func TestBacktracks(t *testing.T) {
	for source, want := range map[string]bool{
		`^(a+)+$`: true, `(\w+\s?)*$`: true, `(.*a){20}`: true,
		`^\w+$`: false, `(\w+\.)+com`: false, `(a+){2}`: false, `(`: false,
	} {
		if got := Backtracks(Parse(source)); got != want {
			t.Errorf("%s: got %v", source, got)
		}
	}
}

func TestWhatAPatternAdmits(t *testing.T) {
	type admits struct {
		start, end, quote, ownPath bool
		prefix                     string
	}
	for source, want := range map[string]admits{
		`^[a-z]+\Z`:          {start: true, end: true},
		`^a|b$`:              {},
		`^https://a\.com/.*`: {start: true, quote: true, prefix: "https://a.com/"},
		`^/(?!/).*$`:         {start: true, end: true, quote: true, ownPath: true, prefix: "/"},
		`^/.*$`:              {start: true, end: true, quote: true, prefix: "/"},
	} {
		re := Parse(source)
		got := admits{Anchored(re, Start), Anchored(re, End), MayMatch(re, '\''), OpensOwnPath(re, source), LiteralPrefix(re)}
		if got != want {
			t.Errorf("%s: got %+v, want %+v", source, got, want)
		}
	}
}
