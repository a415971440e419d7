package cleanup

import (
	"strconv"

	"github.com/lingflow/lingflow/internal/cache"
	"github.com/lingflow/lingflow/internal/check"
	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/project"
)

// summary is all that the judge of the whole project knows of one file.
type summary struct {
	source *project.Source
	// mentions are those of the code that counts as used whatever else is.
	mentions packed
	declares packed
	symbols  []symbol
	classes  []class
	// program is set if the file starts a program.
	program bool
	// fingerprints has one for each line of code; see [fingerprint].
	fingerprints         packed
	public, undocumented int
	references           []reference

	// lineNumbers has that of each fingerprint, once a copy is reported in the file.
	lineNumbers []int
}

// symbol is a definition or an import that may be unused.
type symbol struct {
	name string
	// class is the one that the symbol is a member of, or in Go the receiver's type.
	class string
	kind  symbolKind
	reach reach
	// parent is 1 + the index of the symbol in whose body it stands, or 0.
	parent int
	// node is the ID of what defines it, and offset where its name stands.
	node, offset int
	mentions     packed

	summary *summary
	hash    uint64
	live    bool
}

type symbolKind int

const (
	anImport symbolKind = iota
	aVariable
	aFunction
	aType
)

// class says what a class extends, by the last part of each name.
type class struct {
	name  string
	bases []string
}

func (s *symbol) finding() finding.Finding {
	rule, noun := unusedDefinition, "function"
	switch {
	case s.kind == anImport:
		rule, noun = unusedImport, "import"
	case s.kind == aVariable && s.class != "":
		rule, noun = unusedVariable, "field"
	case s.kind == aVariable:
		rule, noun = unusedVariable, "variable"
	case s.kind == aType:
		noun = "type"
	case s.class != "":
		noun = "method"
	}
	found := rule.In(placeOf(s.summary.source, s.offset, len(s.name)), "Nothing in use refers to the "+noun+" `"+s.name+"`.")
	found.Scope = s.class
	return found
}

// placeOf returns where some bytes stand. The file is read only the first time.
func placeOf(source *project.Source, offset, length int) finding.Place {
	r := cache.ReaderOf(source.Note("place "+strconv.Itoa(offset)+" "+strconv.Itoa(length), func() string {
		var w cache.Writer
		text := source.Text()
		place := finding.In(source.Path, text, ir.Span{Start: uint32(min(offset, len(text.Source))), End: uint32(min(offset+length, len(text.Source)))})
		for _, number := range []int{place.Line, place.Column, place.EndLine, place.EndColumn} {
			w.Int(number)
		}
		return string(w.Bytes())
	}))
	return finding.Place{Path: source.Path, Line: r.Int(), Column: r.Int(), EndLine: r.Int(), EndColumn: r.Int()}
}

func (s *summary) encode() []byte {
	var w cache.Writer
	for _, keys := range []packed{s.mentions, s.declares, s.fingerprints} {
		w.String(string(keys))
	}
	w.Bool(s.program)
	w.Int(s.public)
	w.Int(s.undocumented)
	cache.WriteList(&w, s.symbols, func(w *cache.Writer, s symbol) {
		w.String(s.name)
		w.String(s.class)
		for _, n := range []int{int(s.kind), int(s.reach), s.parent, s.node, s.offset} {
			w.Int(n)
		}
		w.String(string(s.mentions))
	})
	cache.WriteList(&w, s.classes, func(w *cache.Writer, c class) {
		w.String(c.name)
		cache.WriteList(w, c.bases, (*cache.Writer).String)
	})
	cache.WriteList(&w, s.references, func(w *cache.Writer, r reference) {
		w.String(r.text)
		w.Int(int(r.kind))
		w.Int(r.offset)
	})
	return w.Bytes()
}

func (s *summary) decode(facts []byte) {
	r := cache.NewReader(facts)
	s.mentions, s.declares, s.fingerprints = r.Raw(), r.Raw(), r.Raw()
	s.program, s.public, s.undocumented = r.Bool(), r.Int(), r.Int()
	s.symbols = cache.ReadList(r, func(r *cache.Reader) symbol {
		name := r.String()
		return symbol{
			name: name, class: r.String(), kind: symbolKind(r.Int()), reach: reach(r.Int()),
			parent: r.Int(), node: r.Int(), offset: r.Int(), mentions: r.Raw(), summary: s, hash: hashOf(name),
		}
	})
	s.classes = cache.ReadList(r, func(r *cache.Reader) class {
		return class{r.String(), cache.ReadList(r, (*cache.Reader).String)}
	})
	s.references = cache.ReadList(r, func(r *cache.Reader) reference {
		return reference{r.String(), referenceKind(r.Int()), r.Int()}
	})
}

// readSummaries returns a summary for each file that has facts.
func readSummaries(pass *check.Pass) []summary {
	summaries := make([]summary, 0, len(pass.Files)) // never moved, since symbols point into it
	for index, source := range pass.Files {
		if facts := pass.Facts[index]; len(facts) > 0 {
			summaries = append(summaries, summary{source: source})
			summaries[len(summaries)-1].decode(facts)
		}
	}
	return summaries
}
