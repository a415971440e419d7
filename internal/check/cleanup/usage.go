package cleanup

import (
	"slices"

	"github.com/lingflow/lingflow/internal/check"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/strs"
)

// usage works out which symbols are in use: those that code in use mentions.
type usage struct {
	project   *project.Project
	summaries []summary
	mentioned *keySet
	// candidates are the symbols that are not known to be in use.
	candidates []candidate
	packaging  *packaging
	// bases are each class's supertypes, and mixed the classes that share a subclass with one from outside.
	bases map[string][]string
	mixed map[string]bool
	paths []string
	// outsideWords holds the words of the files that do not count as users, once they are asked for.
	outsideWords *keySet
}

// candidate is a symbol with the keys, any of which puts it to use.
type candidate struct {
	*symbol
	keys [3]key
	// receiver is the key of a Go method's type, which must be in use too.
	receiver key
	// unnamed is set if it needs no mention, but is in use whenever what holds it is.
	unnamed bool
}

func newUsage(pass *check.Pass, summaries []summary, paths []string) *usage {
	u := &usage{project: pass.Project, summaries: summaries, paths: paths, packaging: newPackaging(pass.Project, summaries)}
	count := 0
	for index := range summaries {
		count += len(summaries[index].symbols)
	}
	u.candidates, u.mentioned = make([]candidate, 0, count), newKeySet(4*count+len(paths))
	for index := range summaries {
		u.addSummary(&summaries[index])
	}
	u.propagate()
	if len(u.candidates) > 0 {
		u.addUnsurveyed()
	}
	u.settle(u.usedIndirectly)
	return u
}

func (u *usage) addSummary(s *summary) {
	u.mentioned.addAll(s.mentions)
	if len(s.symbols) == 0 {
		return
	}
	own, inPackage, published := fileSpace(s.source.Path), packageSpace(s.source.Path), u.packaging.published(s.source)
	for index := range s.symbols {
		c := candidate{symbol: &s.symbols[index]}
		keys := c.keys[:0]
		for _, way := range [...]struct {
			reach
			space
		}{{byFile, own}, {byPackage, inPackage}, {byCode, inCode}, {byText, inText}} {
			if c.reach&way.reach != 0 {
				keys = append(keys, way.keyOf(c.hash))
			}
		}
		c.unnamed = c.reach&byReceiver != 0 || (published && c.reach&(byWorld|ifOffered) == byWorld)
		if s.source.Language == ir.Go && c.class != "" {
			if c.receiver = inPackage.key(c.class); strs.IsCapitalised(c.class) {
				c.receiver = inCode.key(c.class)
			}
		}
		u.candidates = append(u.candidates, c)
	}
}

// propagate puts to use all that is reached from what is in use.
func (u *usage) propagate() {
	for u.useAll(u.reached) {
		slices.Reverse(u.candidates) // chains run both ways through a file
	}
}

// useAll puts to use the candidates that pass a test, and reports whether there were any.
func (u *usage) useAll(test func(candidate) bool) bool {
	before := len(u.candidates)
	u.candidates = slices.DeleteFunc(u.candidates, func(c candidate) bool {
		if test(c) {
			u.use(c.symbol)
		}
		return c.live
	})
	return len(u.candidates) < before
}

func (u *usage) reached(c candidate) bool {
	if !u.holderInUse(c) {
		return false
	}
	for _, k := range c.keys {
		if k != 0 && u.mentioned.has(k) {
			return true
		}
	}
	return c.unnamed
}

func (u *usage) holderInUse(c candidate) bool {
	return (c.parent == 0 || c.summary.symbols[c.parent-1].live) && (c.receiver == 0 || u.mentioned.has(c.receiver))
}

func (u *usage) use(s *symbol) {
	s.live = true
	u.mentioned.addAll(s.mentions)
	if s.kind == aType && s.summary.source.Language == ir.Go && strs.IsCapitalised(s.name) { // for its methods
		u.mentioned.add(inCode.keyOf(s.hash))
	}
}

// settle puts to use each symbol that is to be kept, and all that it reaches.
func (u *usage) settle(keep func(candidate) bool) {
	u.propagate()
	for u.useAll(keep) {
		u.propagate()
	}
}

// maxUnsurveyed is the size above which a file that the gate skips is taken for a bundle or for data.
const maxUnsurveyed = 1 << 20

// addUnsurveyed reads the files that no check judges but that may use a symbol:
// generated and excluded code, and templates outside the paths that were asked for.
func (u *usage) addUnsurveyed() {
	next := 0
	for _, file := range u.paths {
		if next < len(u.summaries) && u.summaries[next].source.Path == file {
			next++
			continue
		}
		if !countsAsUser(file) {
			continue
		}
		source := u.project.Source(file)
		u.mentioned.addAll(packed(source.Note("words as a user", func() string {
			if len(source.Text().Source) > maxUnsurveyed && source.Language != ir.Go {
				return ""
			}
			return string(textMentions(source))
		})))
	}
}

// dead returns the symbols that are not in use, less those within another.
func (u *usage) dead() []*symbol {
	var dead []*symbol
	for index := range u.summaries {
		symbols := u.summaries[index].symbols
		for i := range symbols {
			if s := &symbols[i]; !s.live && (s.parent == 0 || symbols[s.parent-1].live) {
				dead = append(dead, s)
			}
		}
	}
	return dead
}
