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

// dresser fills in what the gate adds to a finding. What it takes from a file is
// kept among the file's notes, so a re-check reads no file for an old finding.
type dresser struct {
	subject  *Subject
	fixes    map[string]string
	redacted map[*project.Source]*ir.Text
	messages map[string]string
	seen     map[string]int
	// keys are literals that only data flow shows to be secret, by path.
	keys map[string][]finding.Place
}

func newDresser(s *Subject, rules []Rule, all []finding.Finding) *dresser {
	d := &dresser{s, map[string]string{}, map[*project.Source]*ir.Text{}, map[string]string{}, map[string]int{}, map[string][]finding.Place{}}
	for _, f := range all {
		if f.Check == security.Check.Name && IsCredential(f) {
			d.keys[f.Path] = append(d.keys[f.Path], f.Place)
		}
	}
	for _, rule := range rules {
		d.fixes[rule.ID] = rule.Fix
	}
	return d
}

func (d *dresser) dress(f *finding.Finding) {
	f.Fix = cmp.Or(f.Fix, d.fixes[f.Rule])
	f.Message, f.Before, f.After = d.message(f.Message), redact.File(f.Path, f.Before), redact.File(f.Path, f.After)
	if f.CWE == nil {
		f.CWE = []int{}
	}
	d.quote(&f.Place)
	f.Flow, f.Related = d.quoteAll(f.Flow), d.quoteAll(f.Related)

	// Made from redacted text, or it would let a weak password be guessed.
	identity := d.fromText(f.Path, noteKey(f.Rule+" "+f.Scope, f.Place), func(text *ir.Text) string { return digest(f.Rule, f.Scope, codeAt(text, f.Place)) })
	f.Fingerprint = digest(identity, strconv.Itoa(d.seen[identity]))[:32]
	d.seen[identity]++
}

func (d *dresser) message(text string) string {
	if d.messages[text] == "" {
		d.messages[text] = redact.Text(text)
	}
	return d.messages[text]
}

func (d *dresser) quoteAll(steps []finding.Step) []finding.Step {
	steps = slices.Clone(steps)
	for index := range steps {
		d.quote(&steps[index].Place)
		steps[index].Note = d.message(steps[index].Note)
	}
	return steps
}

// maxQuoted is how many code points of a line are kept.
const maxQuoted = 400

func (d *dresser) quote(place *finding.Place) {
	if place.Line == 0 {
		return
	}
	place.Source = d.fromText(place.Path, "line "+strconv.Itoa(place.Line), func(text *ir.Text) string {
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
func (d *dresser) fromText(path, key string, take func(*ir.Text) string) string {
	source := d.subject.Project.Source(path)
	if source.Err() != nil && d.subject.Before != nil {
		source = d.subject.Before.Source(path)
	}
	if len(d.keys[path]) > 0 { // other files decide what is masked
		return take(d.text(source))
	}
	return source.Note(key, func() string { return take(d.text(source)) })
}

func (d *dresser) text(source *project.Source) *ir.Text {
	if d.redacted[source] == nil {
		text := ir.NewText(redact.File(source.Path, source.Text().Source))
		for _, key := range d.keys[source.Path] {
			span := key.Span(text)
			text = ir.NewText(text.Source[:span.Start] + strings.Map(masked, text.Slice(span)) + text.Source[span.End:])
		}
		d.redacted[source] = text
	}
	return d.redacted[source]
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
