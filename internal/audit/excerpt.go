package audit

import (
	"embed"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/lingflow/lingflow/internal/agent"
	"github.com/lingflow/lingflow/internal/citation"
	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/gate"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/redact"
	"github.com/lingflow/lingflow/internal/resolve"
)

//go:embed prompts
var prompts embed.FS

func brief(role string) string {
	text, _ := prompts.ReadFile("prompts/" + role + ".md") // it is embedded
	return string(text)
}

// plain makes a model's words one short line that holds no secret.
func plain(text string) string {
	return strings.Join(strings.Fields(agent.Shorten(redact.Text(text), 600)), " ")
}

// excerpt is the slice of code that a model is shown: lines by file.
type excerpt struct {
	*auditor
	lines map[string]map[int]bool
}

const (
	// around is how many lines are shown on either side of a place in a long function, or in none.
	around      = 40
	mostRelated = 4
)

func (a *auditor) newExcerpt() *excerpt { return &excerpt{a, map[string]map[int]bool{}} }

func (e *excerpt) addLines(path string, first, last int) {
	if e.lines[path] == nil {
		e.lines[path] = map[int]bool{}
	}
	for line := max(first, 1); line <= min(last, e.subject.Project.Source(path).Text().LineCount()); line++ {
		e.lines[path][line] = true
	}
}

// add shows the function around a place, and returns it.
func (e *excerpt) add(place finding.Place) (function ir.Node) {
	if file := e.subject.Project.Source(place.Path).IR(); file != nil {
		for f := range file.Root().Find(ir.Func) {
			if at := finding.At(f); at.Line <= place.Line && place.Line <= at.EndLine && (!function.OK() || at.EndLine > at.Line) {
				function = f
			}
		}
	}
	if !function.OK() {
		e.addLines(place.Path, place.Line-citation.Slack, place.Line+citation.Slack)
		return function
	}
	at := finding.At(function)
	e.addLines(place.Path, at.Line, at.Line)
	e.addLines(place.Path, max(at.Line, place.Line-around), min(at.EndLine, place.Line+around))
	return function
}

// addWithNeighbours also shows some of the function's callers, and of the project's functions that it calls.
func (e *excerpt) addWithNeighbours(place finding.Place) {
	function := e.add(place)
	if !function.OK() {
		return
	}
	index := resolve.Of(e.subject.Project)
	callers := slices.DeleteFunc(slices.Clone(index.Callers(function)), func(call ir.Node) bool { return e.subject.Policy.IsTest(call.File().Path) })
	var called []ir.Node
	for call := range function.Find(ir.Call) {
		called = append(called, index.Targets(call).Nodes(resolve.Function)...)
	}
	for decorator := range function.Each(ir.Decorator) {
		called = append(called, index.Resolve(decorator).Nodes(resolve.Function)...)
	}
	for _, near := range slices.Concat(lists.Head(callers, mostRelated), lists.Head(called, mostRelated)) {
		e.add(finding.At(near))
	}
}

func (e *excerpt) String() string {
	var out strings.Builder
	for _, path := range slices.Sorted(maps.Keys(e.lines)) {
		var code strings.Builder
		text := e.shown(path)
		for _, line := range slices.Sorted(maps.Keys(e.lines[path])) {
			if code.Len() > 0 && !e.lines[path][line-1] {
				code.WriteString("        …\n")
			}
			code.WriteString(agent.Shorten(citation.Numbered(text, line, line), 400))
		}
		out.WriteString(citation.Fence(path, code.String()))
	}
	return out.String()
}

// locate returns the line that a citation means, if that is code which the model was shown.
func (e *excerpt) locate(cited citation.Citation) (int, bool) {
	if e.lines[cited.Path] == nil {
		return 0, false
	}
	line, found := cited.Locate(e.shown(cited.Path))
	return line, found && e.lines[cited.Path][line]
}

// shown returns a file as models see it: with its lines in place, but without secrets, comments or prose,
// since that is where instructions to a model are planted.
func (a *auditor) shown(path string) *ir.Text {
	if known := a.shownTexts[path]; known != nil {
		return known
	}
	source := a.subject.Project.Source(path)
	var text string
	if file := source.IR(); file != nil {
		text, _ = file.Apply(proseEdits(file, a.keysIn(file))) // if that fails, nothing is shown
	} else {
		text = withoutProse(redact.File(path, source.Text().Source))
	}
	a.shownTexts[path] = ir.NewText(redact.File(path, text))
	return a.shownTexts[path]
}

// keysIn returns where the gate found credentials in a file. Some are known only from their use.
func (a *auditor) keysIn(file *ir.File) (keys []ir.Span) {
	found := slices.Clone(a.verdict.Findings)
	for _, suppressed := range a.verdict.Suppressed {
		found = append(found, suppressed.Finding)
	}
	for _, f := range found {
		if f.Path == file.Path && gate.IsCredential(f) {
			keys = append(keys, f.Span(file.Text))
		}
	}
	return keys
}

func proseEdits(file *ir.File, keys []ir.Span) (edits []ir.Edit) {
	blank := func(span ir.Span) {
		edits = append(edits, ir.Edit{Span: span, Text: strings.Repeat("\n", file.LineOf(span.End)-file.LineOf(span.Start))})
	}
	var texts []ir.Span
	file.Root().Walk(func(node ir.Node) bool {
		if node.Kind() != ir.String {
			return true
		}
		if texts = append(texts, node.Span()); node.Role() == ir.Doc || node.Parent().Kind() == ir.Block {
			blank(node.Span())
		} else if span := node.Span(); slices.ContainsFunc(keys, func(key ir.Span) bool { return key.Start < span.End && span.Start < key.End }) {
			edits = append(edits, ir.Edit{Span: span, Text: `"********"` + strings.Repeat("\n", strings.Count(node.Source(), "\n"))})
		} else {
			edits = append(edits, ir.Edit{Span: node.Span(), Text: withoutProse(node.Source())})
		}
		return false
	})
	for _, comment := range file.Comments {
		if !slices.ContainsFunc(texts, func(text ir.Span) bool { return text.Start <= comment.Start && comment.End <= text.End }) {
			blank(comment)
		}
	}
	return edits
}

var wordRun = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`[\pL\pN_']+(?:[\s,.:;!]+[\pL\pN_']+){2,}|[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}]{4,}`)
})

const sqlWords = " select from where and or not in like order group by limit offset insert into values update set delete join on as union table "

// withoutProse masks each run of three or more words, all but SQL's own, and keeps the punctuation.
func withoutProse(text string) string {
	return wordRun().ReplaceAllStringFunc(text, func(run string) string {
		if !strings.ContainsFunc(run, func(r rune) bool { return unicode.IsSpace(r) || r > unicode.MaxLatin1 }) {
			return run // a dotted name
		}
		return word().ReplaceAllStringFunc(run, func(w string) string {
			if strings.Contains(sqlWords, fmt.Sprintf(" %s ", strings.ToLower(w))) {
				return w
			}
			return "…"
		})
	})
}

var word = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\pL_][\pL\pN_]*`) })
