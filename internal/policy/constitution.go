package policy

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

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

// Covers reports whether any of some weaknesses is one of the principle's, or a case of one.
func (p *Principle) Covers(weaknesses ...int) bool {
	return slices.ContainsFunc(p.CWE, func(own CWE) bool { return slices.ContainsFunc(weaknesses, own.Includes) })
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
	for _, name := range slices.Concat(b.Calls, b.Imports) {
		if name == "" || strings.ContainsAny(name, ", \t，、") {
			return fmt.Errorf("%q is not one name such as os.system; write several as [a, b]", name)
		}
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
		principle.Level, principle.Name = cmp.Or(principle.Level, Must), cmp.Or(principle.Name, principle.ID)
	}
	written := slices.Clone(c.Principles)
	for _, standard := range builtIn {
		replaced := false
		for index, own := range written {
			if own.ID == standard.ID || slices.Contains(own.CWE, standard.CWE[0]) {
				replaced = true
				c.Principles[index].inherit(standard.Principle, own.Topics == nil, written)
			}
		}
		if !replaced && slices.ContainsFunc(standard.frameworks, func(name string) bool { return slices.Contains(c.Frameworks, name) }) {
			standard.BuiltIn = true
			c.Principles = append(c.Principles, standard.Principle)
		}
	}
	return nil
}

// inherit gives a team's principle what the built-in one that it replaces stood for:
// its topics if asked, and the weaknesses that none of the written principles covers.
func (p *Principle) inherit(standard Principle, topics bool, written []Principle) {
	if topics {
		p.Topics = append(p.Topics, standard.Topics...)
	}
	for _, weakness := range standard.CWE {
		if !slices.ContainsFunc(written, func(own Principle) bool { return own.Covers(int(weakness)) }) {
			p.CWE = append(p.CWE, weakness)
		}
	}
}
