package factor

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"
)

// market writes a sound panel of 20 assets over 260 days. Each field, if set, spoils it in one way.
type market struct {
	days     int
	ic       func(day int) (swaps int, sign float64)
	factor   func(day, asset int) int
	other    func(asset int) int
	lateness int
	bump     float64 // added to the second quintile's returns
}

const assets = 20

// mirrored reverses the order of the middle 2*swaps assets, which lowers a rank correlation.
func mirrored(asset, swaps int) int {
	if asset >= assets/2-swaps && asset < assets/2+swaps {
		return assets - 1 - asset
	}
	return asset
}

func (m market) csv() string {
	var out strings.Builder
	out.WriteString("date,asset,factor,fwd_return,regime,available_at,factor_old\n")
	for day := range max(m.days, 0) {
		date := time.Date(2020, 1, 1+day, 0, 0, 0, 0, time.UTC)
		for asset := range assets {
			value, other, swaps, sign := asset, mirrored(asset, 8), day%2, 1.0
			if m.factor != nil {
				value = m.factor(day, asset)
			}
			if m.other != nil {
				other = m.other(asset)
			}
			if m.ic != nil {
				swaps, sign = m.ic(day)
			}
			forward := sign * float64(mirrored(value, swaps)) / 1000
			if value/4 == 1 {
				forward += m.bump
			}
			fmt.Fprintf(&out, "%s,A%d,%d,%g,%s,%s,%d\n", date.Format(time.DateOnly), asset, value, forward,
				[]string{"bull", "bear"}[day/10%2], date.AddDate(0, 0, m.lateness).Format(time.DateOnly), other)
		}
	}
	return out.String()
}

func evaluate(t *testing.T, text string, settings Settings) *Evaluation {
	t.Helper()
	panel, err := Read("f.csv", text)
	if err != nil {
		t.Fatal(err)
	}
	e, err := Evaluate(t.Context(), panel, settings)
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func resultOf(e *Evaluation, name string) Veto {
	for _, veto := range e.Vetoes {
		if veto.Name == name {
			return veto
		}
	}
	return Veto{}
}

func TestEachVetoOnBothSidesOfItsThreshold(t *testing.T) {
	inBearDates := func(swaps int) func(int) (int, float64) {
		return func(day int) (int, float64) { return swaps * (day / 10 % 2), 1 }
	}
	inSecondHalf := func(swaps int) func(int) (int, float64) {
		return func(day int) (int, float64) { return swaps * (day / 130), 1 }
	}
	wrongOn := func(share int) func(int) (int, float64) {
		return func(day int) (int, float64) { return 0, math.Copysign(1, float64(day%100-share)) }
	}
	// One of the top four changes on each of the first so many days.
	trading := func(days int) func(int, int) int {
		return func(day, asset int) int {
			if min(day, days)%2 == 1 && (asset == 15 || asset == 16) {
				return 31 - asset
			}
			return asset
		}
	}
	like := func(swaps int) func(int) int { return func(asset int) int { return -mirrored(asset, swaps) } }
	// Mirroring 4, 5, 6, 7 and 8 pairs gives correlations of 0.87, 0.75, 0.57, 0.32 and -0.02.
	for name, sides := range map[string][2]market{
		"regime-flip":  {{days: 260, ic: inBearDates(7)}, {days: 260, ic: inBearDates(8)}},
		"sample-size":  {{days: 250}, {days: 249}},
		"monotonicity": {{days: 260, bump: 0.0039}, {days: 260, bump: 0.0041}},
		"turnover":     {{days: 253, factor: trading(8)}, {days: 253, factor: trading(9)}},
		"ic-stability": {{days: 300, ic: wrongOn(27)}, {days: 300, ic: wrongOn(28)}},
		"look-ahead":   {{days: 260}, {days: 260, lateness: 1}},
		"redundancy":   {{days: 260, other: like(5)}, {days: 260, other: like(4)}},
		"decay":        {{days: 260, ic: inSecondHalf(6)}, {days: 260, ic: inSecondHalf(7)}},
	} {
		for side, want := range []string{Pass, Vetoed} {
			if got := resultOf(evaluate(t, sides[side].csv(), Defaults()), name); got.Result != want {
				t.Errorf("%s: got %+v, want %s", name, got, want)
			}
		}
	}
}

const small = `date,asset,factor,close
2024-01-12,a,0.5,1000
2024-01-12,b,1.5,1000
2024-01-12,c,1.5,1000
2024-01-12,d,-2,1000
2024-01-15,a,1,1010.5
2024-01-15,b,2,1030
2024-01-15,c,3,990
2024-01-15,d,4,980
`

func TestICUsesTheNextReturnAndSharesTiedRanks(t *testing.T) {
	e := evaluate(t, small, Defaults())
	// Ranks 2, 3.5, 3.5, 1 against 3, 4, 2, 1.
	if want := 3 / math.Sqrt(4.5*5); len(e.IC) != 1 || math.Abs(e.IC[0].Value-want) > 1e-12 || e.Days != 2 {
		t.Errorf("got %+v, want one IC of %v over 2 days", e, want)
	}
	for _, name := range []string{"regime-flip", "look-ahead", "redundancy", "decay", "turnover"} {
		if got := resultOf(e, name).Result; got != NotEvaluated {
			t.Errorf("%s without its data is %s", name, got)
		}
	}
}

func TestAFactorThatStartsLateLooksAheadUnlessTheBacktestWaits(t *testing.T) {
	text := small + "2024-01-11,a,,1000\n"
	waiting := Defaults()
	waiting.Start = "2024-01-12"
	if late, waited := resultOf(evaluate(t, text, Defaults()), "look-ahead"), resultOf(evaluate(t, text, waiting), "look-ahead"); late.Result != Vetoed || waited.Result == Vetoed {
		t.Errorf("got %+v and %+v", late, waited)
	}
}

func TestRegimesFollowTheTrailingMarket(t *testing.T) {
	days := []day{{market: 0.1}, {market: -0.05}, {market: -0.02}, {market: 0.5}}
	if got := fmt.Sprint(trailingRegimes(days, 2)); got != "[0 0 1 -1]" {
		t.Errorf("got %s", got)
	}
}

func TestFilesAsSpreadsheetsSaveThem(t *testing.T) {
	want := evaluate(t, small, Defaults()).MeanIC
	for name, replacements := range map[string][]string{
		"semicolons and decimal commas": {",", ";", ".", ",", "2024-01-12", "12.01.2024", "2024-01-15", "15.01.2024"},
		"a title and empty rows":        {"date,asset", "Momentum,,,\r\n,,,\r\nDate, Asset", "\n", "\r\n,,,\r\n"},
		"formatted numbers":             {"1000", `"$1,000.00"`, ",-2,", ",(200%),", "2024-01-12", "1/12/2024 0:00", "2024-01-15", "1/15/2024 0:00"},
		"tabs and day counts":           {",", "\t", "2024-01-12", "45303", "2024-01-15", "2024年1月15日"},
	} {
		if got := evaluate(t, strings.NewReplacer(replacements...).Replace(small), Defaults()); got.MeanIC != want || got.IC[0].Date != "2024-01-12" {
			t.Errorf("%s: got %+v, want an IC of %v", name, got.IC, want)
		}
	}
}

func TestFaultsNameTheirCause(t *testing.T) {
	for text, want := range map[string]string{
		small + "2024-01-12,a,1,1\n":                      "f.csv:10: a on 2024-01-12 is already given at line 2",
		small + "2024-01-16,a,#DIV/0!,1\n":                `f.csv:10: factor is "#DIV/0!"`,
		small + "2024-01-16,a,1,1,000\n":                  "f.csv:10: the row has 5 cells",
		small + "Total,,1,1\n":                            "f.csv:10: the row lacks a date or an asset",
		small + "soon,a,1,1\n":                            `f.csv:10: date is "soon"`,
		"date,asset,factor,close\n01/02/2024,a,1,1\n":     `f.csv:2: date "01/02/2024" could have the day or the month first`,
		"date;asset;factor;close\n2024-01-02;a;1;1,234\n": `f.csv: the comma in "1,234" could mark`,
		"date,asset,factor\n":                             "f.csv:1: the header needs a column close or fwd_return",
		"day,ticker,value\n":                              "f.csv: no header names the columns",
	} {
		if _, err := Read("f.csv", text); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(small)
	f.Add(market{days: 2}.csv())
	f.Fuzz(func(t *testing.T, text string) {
		panel, err := Read("f.csv", text)
		if err != nil {
			return
		}
		if e, err := Evaluate(t.Context(), panel, Defaults()); err == nil && len(e.Vetoes) != len(vetoes) {
			t.Errorf("%d vetoes", len(e.Vetoes))
		}
	})
}

func TestSortedByOrdersLikeAComparison(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	values, rows := []float64{math.NaN(), 0, math.Copysign(0, -1)}, []int32{0, 1, 2}
	for range 2000 {
		values, rows = append(values, float64(random.IntN(7)-3)+random.NormFloat64()*math.Pow(10, -float64(random.IntN(16)))), append(rows, int32(len(rows)))
	}
	if got := pick(values, sortedBy(values, rows)); !slices.Equal(got, slices.Sorted(slices.Values(known(values)))) {
		t.Errorf("got %v", got)
	}
}

func TestAStartAfterTheLastDateIsNamed(t *testing.T) {
	panel, err := Read("f.csv", market{days: 3}.csv())
	if err != nil {
		t.Fatal(err)
	}
	settings := Defaults()
	settings.Start = "2030-01-01"
	if _, err := Evaluate(t.Context(), panel, settings); err == nil || !strings.Contains(err.Error(), "last date, 2020-01-03") {
		t.Error(err)
	}
}
