package factor

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// SettingsFile is where a project's policy keeps its [Settings].
const SettingsFile = "factor.yaml"

// Settings are the vetoes' thresholds.
type Settings struct {
	MinDays        int     `yaml:"min_days"`
	MaxTurnover    float64 `yaml:"max_turnover"` // a year; 2 is 200%
	MaxInstability float64 `yaml:"max_ic_instability"`
	MaxCorrelation float64 `yaml:"max_correlation"`
	MaxDecay       float64 `yaml:"max_decay"`
	RegimeWindow   int     `yaml:"regime_window"`
	// PeriodsPerYear is 0 to take it from the dates.
	PeriodsPerYear float64 `yaml:"periods_per_year"`
	// Start is the backtest's first date; by default the file's.
	Start string `yaml:"backtest_start"`
	// Waive names the vetoes that may go without their data.
	Waive []string `yaml:"waive" choices:"regime-flip,sample-size,monotonicity,turnover,ic-stability,look-ahead,redundancy,decay"`
}

// Defaults returns the default thresholds.
func Defaults() Settings {
	return Settings{MinDays: 250, MaxTurnover: 2, MaxInstability: 2, MaxCorrelation: 0.8, MaxDecay: 0.5, RegimeWindow: 120}
}

// Validate implements [strictyaml.Validator].
func (s *Settings) Validate() error {
	if _, err := time.Parse(time.DateOnly, s.Start); s.Start != "" && err != nil {
		return fmt.Errorf("the backtest's start is %q, which is not a date such as 2024-01-31", s.Start)
	}
	if !(min(s.MaxTurnover, s.MaxInstability, s.MaxCorrelation, s.MaxDecay, s.PeriodsPerYear, float64(s.MinDays), float64(s.RegimeWindow-1)) >= 0) {
		return errors.New("no threshold may be negative, and regime_window must be at least 1")
	}
	for _, name := range s.Waive {
		if !slices.Contains(vetoNames(), name) {
			return fmt.Errorf("there is no veto %q; choose from %s", name, strings.Join(vetoNames(), ", "))
		}
	}
	if s.MaxCorrelation > 1 {
		return errors.New("max_correlation must be at most 1")
	}
	return nil
}
