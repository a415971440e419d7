package model

import (
	"io/fs"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/policy"
	"github.com/lingflow/lingflow/internal/strictyaml"
)

func TestBuiltinModelsAreValidProjectModels(t *testing.T) {
	names, _ := fs.Glob(builtin, "builtin/*/*.yaml")
	if len(names) == 0 {
		t.Fatal("no built-in models")
	}
	for _, name := range names {
		text, _ := builtin.ReadFile(name)
		var strict File
		if err := strictyaml.Decode(name, text, &strict); err != nil {
			t.Error(err)
			continue
		}
		viaLibrary, viaPlain := newSet(), newSet()
		if err := strict.addTo(viaLibrary); err != nil {
			t.Error(err)
		}
		if err := readPlain(string(text)).addTo(viaPlain); err != nil {
			t.Error(err)
		}
		if !reflect.DeepEqual(viaLibrary, viaPlain) {
			t.Errorf("%s: the two readers disagree", name)
		}
	}
}

func load(text string) (*Library, error) {
	rules, err := policy.New(map[string]string{"models/own.yaml": text})
	if err != nil {
		return nil, err
	}
	return Load(rules)
}

func TestFaultsNameTheLineAndTheChoices(t *testing.T) {
	for text, want := range map[string]string{
		"sinks:\n  - class: sqli\n    call: a.b\n":              `own.yaml:2: "sqli" is not a known class; choose from all, sql,`,
		"sinks:\n  - class: sql\n":                              "own.yaml:2: a sink needs one of call, set and key",
		"sinks:\n  - {class: sql, call: 'db.run()'}\n":          "without call brackets",
		"sinks:\n  - {class: sql, call: db.*}\n":                "must end in a name",
		"sinks:\n  - {class: sql, call: db.run, args: -1}\n":    `"-1" is not an argument`,
		"sinks:\n  - {class: sql, call: db.run, when: shell}\n": `"shell" is not a condition`,
		"sources:\n  - origin: local\n":                         "a source needs one of",
		"propagators:\n  - {call: a.b, op: teleport}\n":         `"teleport" is not a known op`,
		"version: 1\nlanguage: ruby\n":                          `own.yaml:2: "ruby" is not a known language; choose from python,`,
		"version: 2\n":                                          "version 2 is newer",
		"sink: []\n":                                            "sinks",
	} {
		if _, err := load(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestAProjectsModelsKeepToTheirLanguage(t *testing.T) {
	library, err := load("language: [Go, java]\nsources:\n  - parameter: [payload, (raw|user)Input]\n")
	if err != nil {
		t.Fatal(err)
	}
	if library.For(ir.Go).Parameters["userInput"] == nil || library.For(ir.Python).Parameters["payload"] != nil {
		t.Error("the source must apply to Go, and not to Python")
	}
}

func TestPatterns(t *testing.T) {
	for _, c := range []struct {
		pattern string
		owners  []string
		want    bool
	}{
		{"os.run", []string{"os"}, true},
		{"os.run", []string{"chaos"}, false},
		{"run", []string{""}, true},
		{"run", []string{"os"}, false},
		{".run", nil, true},
		{".run", []string{""}, false},
		{".run", []string{NoReceiver, "os"}, false},
		{".objects.run", []string{"django.Model.objects"}, true},
		{"(a|b).*.(go|run)", []string{"other", "b.x.y"}, true},
		{"a.*.run", []string{"a"}, false},
		{"example.com/db.run", []string{"example.com/db"}, true},
	} {
		var index Index[bool]
		if err := index.add(Words{c.pattern}, true); err != nil {
			t.Fatal(err)
		}
		if got := len(slices.Collect(index.Find(c.owners, "run"))) > 0; got != c.want {
			t.Errorf("%s on %q: got %v", c.pattern, c.owners, got)
		}
	}
}

func BenchmarkBuiltin(b *testing.B) {
	for _, language := range languages {
		b.Run(language, func(b *testing.B) {
			for b.Loop() {
				compile(language, nil)
			}
		})
	}
}
