package policy

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Security is policies/security.yaml.
type Security struct {
	Version string `yaml:"version"`
	// Levels are the layers of the security judgement that are switched on.
	Levels []string   `yaml:"validation_levels" choices:"syntax,policy,semantics,risk"`
	Risk   Thresholds `yaml:"risk_thresholds"`
	// DeploymentGates is the list as written; read it through [Security.Limits].
	DeploymentGates []DeploymentGate `yaml:"deployment_gates"`
	// Gates names the informing checks whose findings ask for review.
	Gates []string `yaml:"gates" choices:"cleanup,architecture"`
	Paths Paths    `yaml:"paths"`
	// SecurityReviewers are the e-mail addresses that may decide a security review.
	SecurityReviewers []string `yaml:"security_reviewers"`
}

// Level reports whether a layer of the security judgement is on.
func (s *Security) Level(name string) bool { return slices.Contains(s.Levels, name) }

// Thresholds are the upper ends of the bands of risk.
type Thresholds struct {
	Approve int `yaml:"auto_approve"`
	Review  int `yaml:"manual_review"`
	Reject  int `yaml:"reject"`
}

// Validate implements [strictyaml.Validator].
func (t *Thresholds) Validate() error {
	if t.Approve < 1 || t.Approve > t.Review || t.Review > t.Reject || t.Reject > 100 {
		return fmt.Errorf("risk_thresholds must rise from 1 to at most 100, but auto_approve is %d, manual_review %d and reject %d",
			t.Approve, t.Review, t.Reject)
	}
	return nil
}

// DeploymentGate is an item of deployment_gates. It sets any of the [Limits].
type DeploymentGate struct {
	Coverage   *Percent `yaml:"test_coverage_min"`
	PaperTests *int     `yaml:"paper_tests_max"`
	Violations *int     `yaml:"security_violations_max"`
	Compliance *Percent `yaml:"must_principles_compliance"`
}

// Validate implements [strictyaml.Validator].
func (g *DeploymentGate) Validate() error {
	if (g.PaperTests != nil && *g.PaperTests < 0) || (g.Violations != nil && *g.Violations < 0) {
		return errors.New("a maximum must be 0 or more")
	}
	return nil
}

// Limits are what a change must keep within.
type Limits struct {
	Coverage   float64 // least percentage of lines covered
	PaperTests int     // most paper tests
	Violations int     // most high and critical findings
	Compliance float64 // least percentage of the MUST principles with a rule that hold
}

// Limits returns the deployment gates, with defaults for those not given.
func (s *Security) Limits() Limits {
	limits := Limits{Coverage: 80, Compliance: 100}
	for _, gate := range s.DeploymentGates {
		override(&limits.Coverage, (*float64)(gate.Coverage))
		override(&limits.PaperTests, gate.PaperTests)
		override(&limits.Violations, gate.Violations)
		override(&limits.Compliance, (*float64)(gate.Compliance))
	}
	return limits
}

func override[T any](value, given *T) {
	if given != nil {
		*value = *given
	}
}

// Percent is a number from 0 to 100, written with or without "%".
type Percent float64

// UnmarshalText implements [encoding.TextUnmarshaler].
func (p *Percent) UnmarshalText(text []byte) error {
	number, marked := strings.CutSuffix(string(text), "%")
	value, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	if err != nil || !(value >= 0 && value <= 100) {
		return fmt.Errorf("%q is not a percentage from 0 to 100", text)
	}
	if !marked && value > 0 && value <= 1 {
		return fmt.Errorf("%s could be a fraction; write %.4g%% or %s%%", text, value*100, text)
	}
	*p = Percent(value)
	return nil
}

// Paths adds a project's own patterns to the built-in classes of files.
type Paths struct {
	Vendored   Globs `yaml:"vendored"`   // skipped; a change to them needs a review
	Generated  Globs `yaml:"generated"`  // skipped until they change
	Tests      Globs `yaml:"tests"`      // test code
	Exclude    Globs `yaml:"exclude"`    // never judged, and counted
	Inert      Globs `yaml:"inert"`      // cannot run, whatever their names say
	Unanalysed Globs `yaml:"unanalysed"` // a change to them needs a review
}

func defaultSecurity() Security {
	return Security{
		Levels: []string{"syntax", "policy", "semantics", "risk"},
		Risk:   Thresholds{Approve: 20, Review: 50, Reject: 100},
	}
}
