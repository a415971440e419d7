// Package spec reads a specification: a Markdown file whose front matter says what
// kind of work it is, and whose criteria tests can claim. [Parse] returns a [Spec];
// criteria.go knows the ways in which people and other tools write criteria.
package spec

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/markdown"
	"github.com/lingflow/lingflow/internal/policy"
	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/strictyaml"
	"github.com/lingflow/lingflow/internal/strs"
)

// Dir is the folder of a project's specs.
const Dir = "specs"

// Kind says what a change must prove.
type Kind string

// The kinds.
const (
	Feature  Kind = "feature"
	Fix      Kind = "fix"
	Refactor Kind = "refactor"
	Tests    Kind = "tests"
	Chore    Kind = "chore"
)

// NeedsRed reports whether a test must fail before the code exists.
func (k Kind) NeedsRed() bool { return k == Feature || k == Fix }

// NeedsTests reports whether the work brings tests, one for each criterion.
func (k Kind) NeedsTests() bool { return k.NeedsRed() || k == Tests }

// FrontMatter is the part of a spec's front matter that lingflow reads. Other
// keys belong to other tools.
type FrontMatter struct {
	Kind Kind `yaml:"kind" choices:"feature,fix,refactor,tests,chore" json:"kind"`
	// Unlock opens paths that no role can otherwise write.
	Unlock policy.Globs `yaml:"unlock" json:"unlock,omitempty"`
}

// Spec is one specification.
type Spec struct {
	Path string `json:"path"`
	// Name is how tests refer to it: "refund" in refund/AC-1.
	Name  string `json:"name"`
	Title string `json:"title"`
	FrontMatter
	Criteria []Criterion `json:"criteria"`
	// Questions are what the author could not decide.
	Questions []string `json:"questions,omitempty"`
	Text      string   `json:"text"`
}

// Criterion is one checkable statement.
type Criterion struct {
	// ID has the form AC-1, however it was written.
	ID   string `json:"id"`
	Tag  string `json:"tag,omitempty"` // "boundary", "error" or ""
	Text string `json:"text"`
	Line int    `json:"line"`
}

// Cites reports whether a criterion holds an id or a phrase, in any case and
// however its lines are wrapped. In a spec without criteria, all the text counts.
func (s *Spec) Cites(words string) bool {
	squeeze := func(text string) string { return strings.ToLower(strings.Join(strings.Fields(text), " ")) }
	phrase := squeeze(strings.TrimRight(words, ".。 "))
	if len(s.Criteria) == 0 {
		return strs.ContainsWord(squeeze(s.Text), phrase)
	}
	return slices.ContainsFunc(s.Criteria, func(criterion Criterion) bool { return strs.ContainsWord(squeeze(criterion.Text), phrase) })
}

// IsSpec reports whether a path is where a spec would be.
func IsSpec(file string) bool {
	return strings.HasPrefix(file, Dir+"/") && strings.EqualFold(path.Ext(file), ".md")
}

// NameOf returns the name of the spec at a path: that of the file, or for
// spec.md that of its folder.
func NameOf(file string) string {
	name := strings.TrimSuffix(path.Base(file), path.Ext(file))
	if folder := path.Base(path.Dir(file)); strings.EqualFold(name, "spec") && folder != Dir && folder != "." && folder != "/" {
		return folder
	}
	return name
}

// Parse reads the spec at a path. Errors name the line.
func Parse(file string, raw []byte) (*Spec, error) {
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(repo.Decode(raw))
	s := &Spec{Path: file, Name: NameOf(file), Text: text, FrontMatter: FrontMatter{Kind: Feature}}
	lines := strings.Split(text, "\n")
	err := s.readFrontMatter(lines)
	if err != nil {
		return nil, err
	}

	blocks := markdown.Blocks(lines)
	s.Title, s.Questions = titleOf(blocks), questionsOf(blocks)
	s.Criteria, err = criteriaOf(file, blocks)
	return s, err
}

func (s *Spec) readFrontMatter(lines []string) error {
	open, end := markdown.FrontMatter(lines)
	if open < 0 {
		return nil
	} else if end < 0 {
		return &strictyaml.Error{File: s.Path, Line: open + 1, Message: "the front matter that opens here is not closed by ---"}
	}
	var keys map[string]yaml.Node
	if err := strictyaml.Decode(s.Path, []byte(strings.Join(lines[:end], "\n")), &keys); err != nil {
		return err
	}
	ours := &yaml.Node{Kind: yaml.MappingNode}
	for key, value := range keys {
		if key = strings.ToLower(key); key == "kind" || key == "unlock" {
			ours.Content = append(ours.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: key, Line: value.Line}, &value)
		}
	}
	if err := strictyaml.DecodeNode(s.Path, ours, &s.FrontMatter); err != nil {
		return err
	}
	if index := slices.IndexFunc(s.Unlock, func(glob policy.Glob) bool { return layout.IsPolicy(string(glob)) }); index >= 0 {
		return &strictyaml.Error{File: s.Path, Line: open + 1, Message: fmt.Sprintf("unlock cannot open %s: no spec unlocks the policy", s.Unlock[index])}
	}
	return nil
}

func titleOf(blocks []markdown.Block) string {
	if index := slices.IndexFunc(blocks, func(b markdown.Block) bool { return b.Kind == markdown.Heading }); index >= 0 {
		return blocks[index].Text
	}
	return ""
}

func questionsOf(blocks []markdown.Block) []string {
	var questions []string
	for _, b := range blocks {
		listed := b.Kind == markdown.Item && strs.Contains(b.Section, "open question", "待定", "未决", "开放问题")
		if none := strings.ToLower(strings.Trim(b.Text, ".。()*_")); none == "none" || none == "无" {
			continue
		}
		if listed || strings.Contains(b.Text, "[NEEDS CLARIFICATION") {
			questions = append(questions, b.Text)
		}
	}
	return questions
}
