// Package model holds what the taint engine knows about libraries: where data
// enters, where it is dangerous, and what makes it safe. The built-in models and
// a project's own have one format, which docs/models.md describes.
//
// A [File] is that format (file.go). Its entries are compiled (compile.go) into the [Set]
// of a language (set.go), in which an [Index] finds them by name (index.go). load.go
// reads the files, and the rest are the vocabulary: classes, ops, slots and conditions.
package model

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
)

// File is one model file.
type File struct {
	Version     int               `yaml:"version"`
	Language    Languages         `yaml:"language"`
	Types       []TypeEntry       `yaml:"types"`
	Sources     []SourceEntry     `yaml:"sources"`
	Handlers    []HandlerEntry    `yaml:"handlers"`
	Sinks       []SinkEntry       `yaml:"sinks"`
	Sanitizers  []SanitizerEntry  `yaml:"sanitizers"`
	Guards      []GuardEntry      `yaml:"guards"`
	Propagators []PropagatorEntry `yaml:"propagators"`
	Marks       []MarkEntry       `yaml:"marks"`
}

const formatVersion = 1

var languages = []string{string(ir.Python), string(ir.JavaScript), string(ir.Go), string(ir.Java)}

// Validate implements [strictyaml.Validator].
func (f *File) Validate() error {
	if f.Version > formatVersion {
		return fmt.Errorf("version %d is newer than this lingflow, which reads version %d", f.Version, formatVersion)
	}
	return nil
}

// Languages are those that a file applies to; none stands for all.
type Languages []string

func (l Languages) names() []string { return strings.Fields(strings.ToLower(strings.Join(l, " "))) }

// Validate implements [strictyaml.Validator].
func (l *Languages) Validate() error {
	for _, language := range l.names() {
		if !slices.Contains(languages, language) {
			return unknownChoice(language, "language", languages)
		}
	}
	return nil
}

// Words is a list, or one text with spaces between the items.
type Words []string

func (w Words) fields() []string {
	var all []string
	for _, text := range w {
		all = slices.AppendSeq(all, strings.FieldsSeq(text))
	}
	return all
}

// TypeEntry gives several names one name, for other entries to use.
type TypeEntry struct {
	Name Words  `yaml:"name" required:"true"`
	Is   string `yaml:"is" required:"true"`
}

// SourceEntry says where untrusted data enters.
type SourceEntry struct {
	Name       Words  `yaml:"name"`
	Into       Words  `yaml:"into"`
	Parameter  Words  `yaml:"parameter"`
	Variable   Words  `yaml:"variable"`
	Annotation Words  `yaml:"annotation"`
	Origin     string `yaml:"origin" choices:"request,archive,local,stored"`
	Holds      string `yaml:"holds" choices:"fields,captures"`
	Safe       Words  `yaml:"safe"`
	Unless     Words  `yaml:"unless"`
}

// HandlerEntry says which functions a framework calls, and with what.
type HandlerEntry struct {
	Decorator  Words  `yaml:"decorator"`
	Call       Words  `yaml:"call"`
	Signature  Words  `yaml:"signature"`
	Reads      Words  `yaml:"reads"`
	Base       Words  `yaml:"base"`
	Method     Words  `yaml:"method"`
	After      Words  `yaml:"after"`
	Parameters Words  `yaml:"parameters"`
	Fields     string `yaml:"fields" choices:"input"`
	Keys       Words  `yaml:"keys"`
	Except     Words  `yaml:"except"`
	Returns    Words  `yaml:"returns"`
	When       Words  `yaml:"when"`
	Unless     Words  `yaml:"unless"`
}

// SinkEntry says where untrusted data is dangerous.
type SinkEntry struct {
	Class  Words  `yaml:"class" required:"true"`
	Call   Words  `yaml:"call"`
	Set    Words  `yaml:"set"`
	Key    Words  `yaml:"key"`
	Args   Words  `yaml:"args"`
	Form   string `yaml:"form" choices:"argv,text,keys,view,probe,link,request,markup,raw"`
	When   Words  `yaml:"when"`
	Unless Words  `yaml:"unless"`
}

// SanitizerEntry names calls whose result is safe for some classes.
type SanitizerEntry struct {
	Call  Words  `yaml:"call" required:"true"`
	Class Words  `yaml:"class" required:"true"`
	Only  string `yaml:"only" choices:"in-quotes,outside-quotes,between-tags"`
}

// GuardEntry names calls that vouch for an argument.
type GuardEntry struct {
	Call   Words  `yaml:"call" required:"true"`
	Class  Words  `yaml:"class" required:"true"`
	Args   Words  `yaml:"args"`
	Passes string `yaml:"passes" choices:"truthy,returns,no-error,found,must-find"`
}

// PropagatorEntry says how data moves through a call.
type PropagatorEntry struct {
	Call     Words  `yaml:"call" required:"true"`
	Op       string `yaml:"op"`
	From     Words  `yaml:"from"`
	To       string `yaml:"to"`
	Restores Words  `yaml:"restores"`
	When     Words  `yaml:"when"`
	Unless   Words  `yaml:"unless"`
}

// MarkEntry names calls that change how later sinks behave.
type MarkEntry struct {
	Mark   string `yaml:"mark" required:"true"`
	Clears string `yaml:"clears"`
	Call   Words  `yaml:"call" required:"true"`
	When   Words  `yaml:"when"`
	Unless Words  `yaml:"unless"`
}

// An entry is valid if a set accepts it.

// Validate implements [strictyaml.Validator].
func (e *TypeEntry) Validate() error { return e.addTo(newSet()) }

// Validate implements [strictyaml.Validator].
func (e *SourceEntry) Validate() error { return e.addTo(newSet()) }

// Validate implements [strictyaml.Validator].
func (e *HandlerEntry) Validate() error { return e.addTo(newSet()) }

// Validate implements [strictyaml.Validator].
func (e *SinkEntry) Validate() error { return e.addTo(newSet()) }

// Validate implements [strictyaml.Validator].
func (e *SanitizerEntry) Validate() error { return e.addTo(newSet()) }

// Validate implements [strictyaml.Validator].
func (e *GuardEntry) Validate() error { return e.addTo(newSet()) }

// Validate implements [strictyaml.Validator].
func (e *PropagatorEntry) Validate() error { return e.addTo(newSet()) }

// Validate implements [strictyaml.Validator].
func (e *MarkEntry) Validate() error { return e.addTo(newSet()) }

func unknownChoice(value, what string, choices []string) error {
	return fmt.Errorf("%q is not a known %s; choose from %s", value, what, strings.Join(choices, ", "))
}
