package policy

import (
	"errors"
	"fmt"
	"slices"

	"github.com/lingflow/lingflow/internal/strictyaml"
)

// Constitution is constitution.yaml. Once loaded, Principles holds the team's
// own, and then the built-in ones of its frameworks that they do not replace.
type Constitution struct {
	Version    string      `yaml:"version"`
	Domain     string      `yaml:"domain"`
	Frameworks []string    `yaml:"regulatory_frameworks" choices:"CWE-Top25,OWASP-Top10"`
	Principles []Principle `yaml:"principles"`
}

// The levels of a principle that the built-in ones have. A team's may also be MAY.
const (
	Must   = "MUST"
	Should = "SHOULD"
)

// Principle is one thing that a team asks of its code.
type Principle struct {
	strictyaml.Line `json:"-"`

	ID         string `yaml:"id" required:"true" json:"id"`
	CWE        []CWE  `yaml:"cwe" json:"cwe,omitempty"`
	Name       string `yaml:"name" json:"name"`
	Level      string `yaml:"level" choices:"MUST,SHOULD,MAY" json:"level"`
	Constraint string `yaml:"constraint" json:"constraint"`
	Pattern    string `yaml:"implementation_pattern" json:"implementation_pattern,omitempty"`
	Rationale  string `yaml:"rationale" json:"rationale,omitempty"`
	// Topics are words whose presence in a task makes the principle apply to it.
	Topics []string `yaml:"topics" json:"-"`
	// Forbid makes the principle executable.
	Forbid []Ban `yaml:"forbid" json:"-"`
	// BuiltIn is set unless the team wrote the principle.
	BuiltIn bool `json:"built_in,omitempty"`
}

// Title returns the id, with the name if that says more.
func (p *Principle) Title() string {
	if p.Name == p.ID {
		return p.ID
	}
	return p.ID + " (" + p.Name + ")"
}

// Ban forbids calls or imports, by the names that they resolve to.
type Ban struct {
	Calls   []string `yaml:"call"`
	Imports []string `yaml:"import"`
	Paths   Globs    `yaml:"paths"` // everywhere, if empty
	Except  Globs    `yaml:"except"`
}

// Validate implements [strictyaml.Validator].
func (b *Ban) Validate() error {
	if len(b.Calls)+len(b.Imports) == 0 {
		return errors.New("forbid names nothing; give it call or import")
	}
	return nil
}

func defaultConstitution() Constitution {
	return Constitution{Frameworks: []string{cweTop25, owaspTop10}}
}

// complete fills in defaults and adds the built-in principles.
func (c *Constitution) complete(file string) error {
	for index := range c.Principles {
		principle := &c.Principles[index]
		if first := slices.IndexFunc(c.Principles, func(p Principle) bool { return p.ID == principle.ID }); first < index {
			return &strictyaml.Error{File: file, Line: int(principle.Line),
				Message: fmt.Sprintf("the id %q is already used at line %d", principle.ID, c.Principles[first].Line)}
		}
		if principle.Level == "" {
			principle.Level = Must
		}
		if principle.Name == "" {
			principle.Name = principle.ID
		}
	}
	own := len(c.Principles)
	for _, standard := range builtIn {
		replaced := false
		for index := range own {
			if principle := &c.Principles[index]; principle.replaces(standard.Principle) {
				replaced = true
				if principle.Topics == nil {
					principle.Topics = standard.Topics
				}
			}
		}
		if !replaced && slices.ContainsFunc(standard.frameworks, func(name string) bool { return slices.Contains(c.Frameworks, name) }) {
			standard.BuiltIn = true
			c.Principles = append(c.Principles, standard.Principle)
		}
	}
	return nil
}

func (p *Principle) replaces(standard Principle) bool {
	return p.ID == standard.ID || (len(standard.CWE) > 0 && slices.Contains(p.CWE, standard.CWE[0]))
}
