package trace

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v4"

	"github.com/lingflow/lingflow/internal/compress/jsontext"
	"github.com/lingflow/lingflow/internal/spec"
	"github.com/lingflow/lingflow/internal/strictyaml"
)

// Dir holds what people enter, in a file for each requirement.
const Dir = spec.Dir + "/trace"

// Format is the version of those files, and of stored measurements.
const Format = 1

// Fact is one line of a requirement's file.
type Fact struct {
	Line strictyaml.Line

	Format      int    `yaml:"format"`
	Title       string `yaml:"title"`
	Status      Status `yaml:"status"`
	Parent      string `yaml:"parent"`
	DependsOn   string `yaml:"depends_on"`
	Test        string `yaml:"test"`
	Code        string `yaml:"code"`
	Task        string `yaml:"task"`
	Commit      string `yaml:"commit"`
	Branch      string `yaml:"branch"`
	PullRequest string `yaml:"pull_request"`
	// Criterion narrows a test to one criterion.
	Criterion string `yaml:"criterion"`
}

// pairs returns the keys that are set, with their values.
func (f Fact) pairs() [][2]string {
	return slices.DeleteFunc([][2]string{
		{"title", f.Title}, {"status", string(f.Status)}, {"parent", f.Parent}, {"depends_on", f.DependsOn}, {"test", f.Test},
		{"code", f.Code}, {"task", f.Task}, {"commit", f.Commit}, {"branch", f.Branch}, {"pull_request", f.PullRequest}, {"criterion", f.Criterion},
	}, func(pair [2]string) bool { return pair[1] == "" })
}

// singleKey returns the fact's key if a requirement has only one such.
func (f Fact) singleKey() string {
	if f.Title == "" && f.Status == "" && f.Parent == "" {
		return ""
	}
	return f.pairs()[0][0]
}

func (f Fact) same(other Fact) bool { return slices.Equal(f.pairs(), other.pairs()) }

// Validate implements [strictyaml.Validator].
func (f *Fact) Validate() error {
	for _, value := range []*string{&f.Title, &f.Parent, &f.DependsOn, &f.Test, &f.Code, &f.Task, &f.Commit, &f.Branch, &f.PullRequest, &f.Criterion} {
		*value = strings.TrimSpace(*value)
	}
	f.Status = Status(strings.NewReplacer("-", "_", " ", "_").Replace(strings.ToLower(string(f.Status))))
	f.Criterion = strings.ToUpper(f.Criterion)
	keys := len(f.pairs()) + min(f.Format, 1)
	switch {
	case f.Criterion != "" && f.Test == "":
		return errors.New("a criterion goes with a test")
	case keys > 1 && (keys > 2 || f.Criterion == ""):
		return errors.New("each fact is a list item of its own, so that the file merges well: open each line with \"- \"")
	case f.Status == Verified:
		return errors.New("only passing tests make a requirement verified; run: lingflow trace --tests")
	case !slices.Contains([]Status{"", Draft, Approved, InProgress, Implemented, Released, Cancelled}, f.Status):
		return fmt.Errorf("%q is no status; choose from draft, approved, in_progress, implemented, released, cancelled", f.Status)
	case keys == 0:
		return errors.New("this fact has no value; one that opens with # needs quotes")
	}
	return nil
}

func (f Fact) String() string {
	var parts []string
	for _, pair := range f.pairs() {
		value := pair[1]
		if strings.ContainsFunc(value, func(r rune) bool { return !isIDRune(r) && r != '/' }) || !unicode.IsLetter([]rune(value)[0]) || strings.EqualFold(value, "null") {
			value = jsontext.Quote(value)
		}
		parts = append(parts, pair[0]+": "+value)
	}
	if len(parts) == 1 {
		return parts[0]
	}
	return "{" + strings.Join(parts, ", ") + "}"
}

func isIDRune(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsNumber(r) || strings.ContainsRune("-_.", r)
}

func factsFile(id string) string { return Dir + "/" + id + ".yaml" }

// readFacts leaves out the lines that give the format.
func readFacts(file string, raw []byte) ([]Fact, error) {
	var loose []map[string]yaml.Node // a newer format may have keys that this one lacks
	if strictyaml.Decode(file, raw, &loose) == nil {
		for _, item := range loose {
			var format int
			if node, given := item["format"]; given && node.Decode(&format) == nil && format > Format {
				return nil, &strictyaml.Error{File: file, Line: node.Line, Message: fmt.Sprintf("format %d is from a newer lingflow; upgrade to use it", format)}
			}
		}
	}
	var facts []Fact
	err := strictyaml.Decode(file, raw, &facts)
	return slices.DeleteFunc(facts, func(fact Fact) bool { return len(fact.pairs()) == 0 }), err
}

// checkAgreement finds what a merge of two different titles, statuses or parents leaves behind.
func checkAgreement(file string, facts []Fact) error {
	first := map[string]Fact{}
	for _, fact := range facts {
		key := fact.singleKey()
		if earlier, given := first[key]; given && key != "" && !earlier.same(fact) {
			return &strictyaml.Error{File: file, Line: int(fact.Line), Message: fmt.Sprintf("line %d gives another %s; keep one of the two", earlier.Line, key)}
		}
		first[key] = fact
	}
	return nil
}

// fileOf finds a requirement's file however its name is spelled.
func (s *source) fileOf(id string) string {
	files, _ := s.tree.Dir(Dir)
	if index := slices.IndexFunc(files, func(file string) bool { return strings.EqualFold(factsOwner(file), id) }); index >= 0 {
		return files[index]
	}
	return factsFile(id)
}

// factsOwner returns the id of the requirement whose file this is, or "".
func factsOwner(file string) string {
	extension := path.Ext(file)
	if path.Dir(file) != Dir || strings.HasPrefix(path.Base(file), ".") || (!strings.EqualFold(extension, ".yaml") && !strings.EqualFold(extension, ".yml")) {
		return ""
	}
	return strings.TrimSuffix(path.Base(file), extension)
}
