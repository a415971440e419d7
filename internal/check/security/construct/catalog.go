package construct

import (
	"embed"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/strictyaml"
)

//go:embed data/*.yaml
var data embed.FS

// entry is a fact about a library. data/README.md describes its fields.
type entry struct {
	Rule    string   `yaml:"rule" required:"true"`
	Test    string   `yaml:"test"`
	Call    []string `yaml:"call"`
	Value   []string `yaml:"value"`
	Set     []string `yaml:"set"`
	On      []string `yaml:"on"`
	Arg     []string `yaml:"arg"`
	Is      []string `yaml:"is"`
	Default string   `yaml:"default"`
	Below   int64    `yaml:"below"`
	Say     string   `yaml:"say"`

	rule *finding.Rule
}

// catalog holds one language's entries, by the last part of each of their names.
type catalog struct {
	calls, values, settings map[string][]*entry
	digests                 map[string][]*entry // the calls that make or feed a fast hash
}

var (
	catalogs = map[ir.Language]func() *catalog{
		ir.Python: catalogOf("any", "python"), ir.JavaScript: catalogOf("any", "javascript"), ir.Go: catalogOf("any", "go"), ir.Java: catalogOf("any", "java"),
	}
	configurationCatalog = catalogOf("configuration")
)

func catalogOf(files ...string) func() *catalog {
	return sync.OnceValue(func() *catalog {
		c := &catalog{map[string][]*entry{}, map[string][]*entry{}, map[string][]*entry{}, map[string][]*entry{}}
		for _, name := range files {
			if err := c.read("data/" + name + ".yaml"); err != nil {
				panic(err) // the data is embedded, and tested
			}
		}
		return c
	})
}

func (c *catalog) read(file string) error {
	text, err := data.ReadFile(file)
	if err != nil {
		return err
	}
	var content struct {
		Entries []entry `yaml:"entries"`
	}
	if err := strictyaml.Decode(file, text, &content); err != nil {
		return err
	}
	for at := range content.Entries {
		e := &content.Entries[at]
		known := slices.IndexFunc(Rules, func(rule *finding.Rule) bool { return rule.ID == e.Rule })
		if known < 0 || testNamed(e.Test) == nil {
			return fmt.Errorf("%s: unknown rule %q or test %q", file, e.Rule, e.Test)
		}
		e.rule = Rules[known]
		for _, patterns := range []*[]string{&e.Call, &e.Value, &e.Set, &e.On, &e.Is} {
			*patterns = expandAll(*patterns)
		}
		if strings.HasPrefix(e.Test, "digest") {
			e.addTo(c.digests, e.Call)
		}
		if e.Test == "digest-input" { // of interest only where a password is
			continue
		}
		e.addTo(c.calls, e.Call)
		e.addTo(c.values, e.Value)
		e.addTo(c.settings, e.Set)
	}
	return nil
}

// addTo puts the entry in a table under the last part of each pattern.
func (e *entry) addTo(table map[string][]*entry, patterns []string) {
	for _, pattern := range patterns {
		if last := ir.LastPart(pattern); !slices.Contains(table[last], e) {
			table[last] = append(table[last], e)
		}
	}
}

// expandAll writes out the alternatives in patterns such as "a.(b|c).d".
func expandAll(patterns []string) []string {
	var all []string
	for _, pattern := range patterns {
		bar := strings.IndexByte(pattern, '|')
		if bar < 0 {
			all = append(all, pattern)
			continue
		}
		start, end := strings.LastIndexByte(pattern[:bar], '('), bar+strings.IndexByte(pattern[bar:], ')')
		for choice := range strings.SplitSeq(pattern[start+1:end], "|") {
			all = append(all, expandAll([]string{pattern[:start] + choice + pattern[end+1:]})...)
		}
	}
	return all
}

// matches reports whether a name fits a pattern, in which "*" is any text.
func matches(pattern, name string) bool {
	prefix, pattern, wild := strings.Cut(pattern, "*")
	rest, fits := strings.CutPrefix(name, prefix)
	if !wild {
		return name == prefix
	}
	for fits {
		var part string
		if part, pattern, wild = strings.Cut(pattern, "*"); !wild {
			return strings.HasSuffix(rest, part)
		}
		_, rest, fits = strings.Cut(rest, part)
	}
	return false
}

func matchesAny(patterns []string, names ...string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return matches(pattern, name) })
	})
}
