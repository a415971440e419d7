package tamper

import (
	"strings"
	"sync"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/strs"
)

// factIndex is what single facts ask of all the facts of a test, which may be a table of thousands.
type factIndex struct {
	keys, shapes map[string]bool
	bySubject    map[string][]*fact
	byStrength   map[int]int
	// rows has the statements that state more than one condition.
	rows map[statement]bool

	// byContainer has each fact under the values that its subject is a part of.
	byContainer func() map[string][]*fact
	// subjectParts has every part of every subject.
	subjectParts func() map[string]bool
	// holdsValue reports whether a fact has a literal, or expects it as a word.
	holdsValue func(string) bool
}

type statement struct{ site, node ir.Node }

func (t *traced) index() *factIndex {
	if t.indexed == nil {
		t.indexed = indexFacts(t.facts)
	}
	return t.indexed
}

func indexFacts(facts []*fact) *factIndex {
	x := &factIndex{
		keys: map[string]bool{}, shapes: map[string]bool{}, byStrength: map[int]int{}, rows: map[statement]bool{},
		bySubject:    lists.GroupBy(facts, func(f *fact) string { return f.subjectKey }),
		byContainer:  sync.OnceValue(func() map[string][]*fact { return factsByContainer(facts) }),
		subjectParts: sync.OnceValue(func() map[string]bool { return subjectPartsOf(facts) }),
	}
	first := map[statement]*term{}
	for _, f := range facts {
		x.keys[f.key], x.shapes[f.shape] = true, true
		x.byStrength[f.strength()]++
		if at := (statement{f.Site, f.Node}); first[at] == nil {
			first[at] = f.Holds
		} else if first[at] != f.Holds {
			x.rows[at] = true
		}
	}
	held := sync.OnceValues(func() (map[string]bool, *strs.WordIndex) {
		values, expected := map[string]bool{}, make([]string, len(facts))
		for at, f := range facts {
			for _, value := range f.values() {
				values[value] = true
			}
			expected[at] = strings.Join(f.expectations(), "\n")
		}
		return values, strs.IndexWords(expected...)
	})
	x.holdsValue = func(value string) bool {
		values, expected := held()
		return values[value] || expected.Has(value)
	}
	return x
}

func factsByContainer(facts []*fact) map[string][]*fact {
	printer, byKey := newTermPrinter(), map[string][]*fact{}
	for _, f := range facts {
		for _, key := range printer.all(f.containers()) {
			if known := byKey[key]; len(known) == 0 || known[len(known)-1] != f {
				byKey[key] = append(known, f)
			}
		}
	}
	return byKey
}

func subjectPartsOf(facts []*fact) map[string]bool {
	printer, parts, seen := newTermPrinter(), map[string]bool{}, map[*term]bool{}
	for _, f := range facts {
		walkTerm(f.subject, func(t *term) bool {
			isFirst := !seen[t]
			seen[t], parts[printer.print(t)] = true, true
			return isFirst
		})
	}
	return parts
}

// atLeast counts the facts of some strength or more.
func (x *factIndex) atLeast(least int) (n int) {
	for s, facts := range x.byStrength {
		if s >= least {
			n += facts
		}
	}
	return n
}
