package testmodel

import (
	"regexp"
	"slices"
	"sort"
	"strings"
	"sync"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/strs"
)

// Claim is a criterion that a test says it checks.
type Claim struct {
	Spec string // "" for a bare id
	ID   string // always in the form "AC-1"
}

func (c Claim) String() string {
	if c.Spec == "" {
		return c.ID
	}
	return c.Spec + "/" + c.ID
}

// claimPattern takes "ac" at the start of a word, or "AC" and "Ac" after a hump, so
// that HMAC256 and mac_1 claim nothing.
var claimPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:([\pL\pN][\pL\pN_.-]*)/(?i:ac)|(?:^|[^A-Za-z0-9])(?i:ac)|[a-z]A[Cc])[-_]?0*([0-9]+)`)
})

// Claims returns the criteria that the test names in its name, its suites' names,
// its docstring or display name, a comment on or in it, or a subtest's title.
func (t Test) Claims() []Claim {
	var claims []Claim
	for _, text := range slices.Concat(t.Suites, t.Descriptions(), t.subtitles()) {
		for _, match := range claimPattern().FindAllStringSubmatch(text, -1) {
			claim := Claim{Spec: strings.TrimSuffix(match[1], ".md"), ID: "AC-" + match[2]}
			if other := claimPattern().FindStringSubmatch(claim.Spec); other != nil && other[0] == claim.Spec {
				claims = append(claims, Claim{ID: "AC-" + other[2]}) // AC-1/AC-2 names two, and no spec
				claim.Spec = ""
			}
			if !slices.Contains(claims, claim) {
				claims = append(claims, claim)
			}
		}
	}
	return claims
}

// Descriptions returns what the test says of itself: its name, docstring, display name,
// and the comments on it and in it.
func (t Test) Descriptions() []string {
	words := []string{t.Name, t.Func.Child(ir.Doc).Text(), t.Node.DecoratorNamed("DisplayName").Argument(0, "value").Text()}
	file, span := t.Node.File(), t.Span()
	span.Start = leadingComments(file, span.Start)
	span.End = max(span.End, file.LineSpan(t.EndLine).End)
	for _, comment := range commentsIn(file, span) {
		words = append(words, file.Slice(comment))
	}
	return slices.DeleteFunc(words, func(text string) bool { return text == "" })
}

func (t Test) subtitles() []string {
	var titles []string
	for text := range t.Node.Find(ir.String) {
		switch parent := text.Parent(); parent.Kind() {
		case ir.Call:
			if strs.OneOf(LastName(parent), "Run", "test", "subTest", "dynamicTest", "Tag") {
				titles = append(titles, text.Text())
			}
		case ir.Pair:
			if strs.OneOf(parent.Text(), "name", "id", "desc", "title") && strings.Contains(text.Text(), "AC-") {
				titles = append(titles, text.Text())
			}
		}
	}
	return titles
}

// leadingComments returns where the whole-line comments directly above offset begin.
func leadingComments(file *ir.File, offset uint32) uint32 {
	index := sort.Search(len(file.Comments), func(i int) bool { return file.Comments[i].Start >= offset })
	for ; index > 0; index-- {
		comment := file.Comments[index-1]
		before := file.Source[file.LineSpan(file.LineOf(comment.Start)).Start:comment.Start]
		if file.LineOf(comment.End-1) < file.LineOf(offset)-1 || strings.TrimSpace(before) != "" {
			break
		}
		offset = comment.Start
	}
	return offset
}

// Documentation returns a function's or class's docstring and the comments above it.
func Documentation(definition ir.Node) string {
	file, start := definition.File(), Test{Node: definition}.Span().Start
	return file.Source[leadingComments(file, start):start] + definition.Child(ir.Doc).Text()
}

func commentsIn(file *ir.File, span ir.Span) []ir.Span {
	from := func(offset uint32) int {
		return sort.Search(len(file.Comments), func(i int) bool { return file.Comments[i].Start >= offset })
	}
	return file.Comments[from(span.Start):from(span.End)]
}

// Says reports whether the test's own words hold one of the lower-case phrases.
func (t Test) Says(phrases ...string) bool {
	return strs.Contains(" "+strings.Join(strs.Words(strings.Join(t.Descriptions(), " ")), " ")+" ", phrases...)
}
