package gate

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/lingflow/lingflow/internal/check/security"
	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/redact"
)

// annotator fills in what the gate adds to a finding. What it takes from a file is
// kept among the file's notes, so a re-check reads no file for an old finding.
type annotator struct {
	subject  *Subject
	fixes    map[string]string
	redacted map[*project.Source]*ir.Text
	messages map[string]string
	seen     map[string]int
	// keys are literals that only data flow shows to be secret, by path.
	keys map[string][]finding.Place
}

func newAnnotator(s *Subject, rules []Rule, all []finding.Finding) *annotator {
	a := &annotator{s, map[string]string{}, map[*project.Source]*ir.Text{}, map[string]string{}, map[string]int{}, map[string][]finding.Place{}}
	for _, f := range all {
		if f.Check == security.Check.Name && IsCredential(f) {
			a.keys[f.Path] = append(a.keys[f.Path], f.Place)
		}
	}
	for _, rule := range rules {
		a.fixes[rule.ID] = rule.Fix
	}
	return a
}

func (a *annotator) annotate(f *finding.Finding) {
	f.Fix = cmp.Or(f.Fix, a.fixes[f.Rule])
	f.Message, f.Before, f.After = a.message(f.Message), redact.File(f.Path, f.Before), redact.File(f.Path, f.After)
	if f.CWE == nil {
		f.CWE = []int{}
	}
	a.quote(&f.Place)
	f.Flow, f.Related = a.quoteAll(f.Flow), a.quoteAll(f.Related)

	// Made from redacted text, or it would let a weak password be guessed.
	identity := a.fromText(f.Path, noteKey(f.Rule+" "+f.Scope, f.Place), func(text *ir.Text) string { return digest(f.Rule, f.Scope, codeAt(text, f.Place)) })
	f.Fingerprint = digest(identity, strconv.Itoa(a.seen[identity]))[:32]
	a.seen[identity]++
}

func (a *annotator) message(text string) string {
	if a.messages[text] == "" {
		a.messages[text] = redact.Text(text)
	}
	return a.messages[text]
}

func (a *annotator) quoteAll(steps []finding.Step) []finding.Step {
	steps = slices.Clone(steps)
	for index := range steps {
		a.quote(&steps[index].Place)
		steps[index].Note = a.message(steps[index].Note)
	}
	return steps
}

// maxQuoted is how many code points of a line are kept.
const maxQuoted = 400

func (a *annotator) quote(place *finding.Place) {
	if place.Line == 0 {
		return
	}
	place.Source = a.fromText(place.Path, "line "+strconv.Itoa(place.Line), func(text *ir.Text) string {
		line, count := text.Line(place.Line), 0
		for offset := range line {
			if count++; count > maxQuoted {
				return line[:offset] + "…"
			}
		}
		return line
	})
}

// fromText returns what take makes of a file with its secrets masked; of a deleted one as it was.
func (a *annotator) fromText(path, key string, take func(*ir.Text) string) string {
	source := a.subject.Project.Source(path)
	if source.Err() != nil && a.subject.Before != nil {
		source = a.subject.Before.Source(path)
	}
	if len(a.keys[path]) > 0 { // other files decide what is masked
		return take(a.text(source))
	}
	return source.Note(key, func() string { return take(a.text(source)) })
}

func (a *annotator) text(source *project.Source) *ir.Text {
	if a.redacted[source] == nil {
		text := ir.NewText(redact.File(source.Path, source.Text().Source))
		a.redacted[source] = withoutKeys(text, a.keys[source.Path])
	}
	return a.redacted[source]
}

// withoutKeys masks places, which may overlap, and keeps every line and column.
func withoutKeys(text *ir.Text, keys []finding.Place) *ir.Text {
	if len(keys) == 0 {
		return text
	}
	slices.SortFunc(keys, finding.Place.Compare)
	var kept strings.Builder
	var done uint32
	for _, key := range keys {
		if span := key.Span(text); span.End > done {
			span.Start = max(span.Start, done)
			kept.WriteString(text.Source[done:span.Start] + strings.Map(masked, text.Slice(span)))
			done = span.End
		}
	}
	return ir.NewText(kept.String() + text.Source[done:])
}

func masked(r rune) rune {
	if strings.ContainsRune("\r\n\"'`", r) {
		return r
	}
	return '*'
}

// noteKey names a note about a place.
func noteKey(about string, place finding.Place) string {
	key := append(make([]byte, 0, 96), about...)
	for _, number := range []int{place.Line, place.Column, place.EndLine, place.EndColumn} {
		key = strconv.AppendInt(append(key, ' '), int64(number), 10)
	}
	return string(key)
}
