package cleanup

import (
	"path"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/check"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/strs"
)

// usage works out which symbols are in use: those that code in use mentions.
type usage struct {
	project   *project.Project
	sheets    []sheet
	mentioned *keySet
	// waiting are the symbols that are not known to be in use.
	waiting  []waiter
	audience *audience
	// bases are each class's supertypes, and mixed the classes that share a subclass with one from outside.
	bases map[string][]string
	mixed map[string]bool
	paths []string
	// hearsay holds the words of the files that do not count as users, once they are asked for.
	hearsay *keySet
}

// waiter is a symbol with the keys, any of which puts it to use.
type waiter struct {
	*symbol
	keys [3]key
	// receiver is the key of a Go method's type, which must be in use too.
	receiver key
	// unnamed is set if it needs no mention, but is in use whenever what holds it is.
	unnamed bool
}

func newUsage(pass *check.Pass, sheets []sheet, paths []string) *usage {
	u := &usage{project: pass.Project, sheets: sheets, paths: paths, audience: newAudience(pass.Project, sheets)}
	count := 0
	for index := range sheets {
		count += len(sheets[index].symbols)
	}
	u.waiting, u.mentioned = make([]waiter, 0, count), newKeySet(4*count+len(paths))
	for index := range sheets {
		u.addSheet(&sheets[index])
	}
	u.spread()
	if len(u.waiting) > 0 {
		u.addUnsurveyed()
	}
	u.settle(u.excused)
	return u
}

func (u *usage) addSheet(s *sheet) {
	u.mentioned.addAll(s.mentions)
	if len(s.symbols) == 0 {
		return
	}
	own, inPackage, published := fileSpace(s.source.Path), packageSpace(s.source.Path), u.audience.published(s.source)
	for index := range s.symbols {
		w := waiter{symbol: &s.symbols[index]}
		keys := w.keys[:0]
		for _, way := range [...]struct {
			reach
			space
		}{{byFile, own}, {byPackage, inPackage}, {byCode, inCode}, {byText, inText}} {
			if w.reach&way.reach != 0 {
				keys = append(keys, way.keyOf(w.hash))
			}
		}
		w.unnamed = w.reach&byReceiver != 0 || (published && w.reach&(byWorld|ifOffered) == byWorld)
		if s.source.Language == ir.Go && w.class != "" {
			if w.receiver = inPackage.key(w.class); strs.IsCapitalised(w.class) {
				w.receiver = inCode.key(w.class)
			}
		}
		u.waiting = append(u.waiting, w)
	}
}

// spread puts to use all that is reached from what is in use.
func (u *usage) spread() {
	for before := -1; before != len(u.waiting); slices.Reverse(u.waiting) { // chains run both ways through a file
		before = len(u.waiting)
		u.waiting = slices.DeleteFunc(u.waiting, func(w waiter) bool { return u.reached(w) && u.use(w.symbol) })
	}
}

func (u *usage) reached(w waiter) bool {
	if !u.holderInUse(w) {
		return false
	}
	for _, k := range w.keys {
		if k != 0 && u.mentioned.has(k) {
			return true
		}
	}
	return w.unnamed
}

func (u *usage) holderInUse(w waiter) bool {
	return (w.parent == 0 || w.sheet.symbols[w.parent-1].live) && (w.receiver == 0 || u.mentioned.has(w.receiver))
}

func (u *usage) use(s *symbol) bool {
	s.live = true
	u.mentioned.addAll(s.mentions)
	if s.kind == aType && s.sheet.source.Language == ir.Go && strs.IsCapitalised(s.name) { // for its methods
		u.mentioned.add(inCode.keyOf(s.hash))
	}
	return true
}

// settle puts to use each symbol that is to be kept, and all that it reaches.
func (u *usage) settle(keep func(waiter) bool) {
	for before := -1; before != len(u.waiting); {
		u.spread()
		before = len(u.waiting)
		u.waiting = slices.DeleteFunc(u.waiting, func(w waiter) bool { return keep(w) && u.use(w.symbol) })
	}
}

// maxUnsurveyed is the size above which a file that the gate skips is taken for a bundle or for data.
const maxUnsurveyed = 1 << 20

// addUnsurveyed reads the files that no check judges but that may use a symbol:
// generated and excluded code, and templates outside the paths that were asked for.
func (u *usage) addUnsurveyed() {
	next := 0
	for _, file := range u.paths {
		if next < len(u.sheets) && u.sheets[next].source.Path == file {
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

// excused finds the rarer uses, which are too slow to look for in every symbol.
func (u *usage) excused(w waiter) bool {
	if !u.holderInUse(w) {
		return false
	}
	source := w.sheet.source
	module := moduleSpace(stemOf(source.Path))
	if w.reach&byModule != 0 && (u.mentioned.has(module.keyOf(w.hash)) || u.mentioned.has(module.key(allMembers))) {
		return true
	}
	if w.reach&ifOffered != 0 && u.audience.published(source) && !u.passedOver(w.symbol) {
		return true
	}
	if source.Language == ir.Go && u.mentioned.has(linkedSpace(path.Dir(source.Path)).keyOf(w.hash)) {
		return true
	}
	if source.Language == ir.Python && u.loadedByName(w, module) {
		return true
	}
	if w.reach&bySupertype != 0 && u.extendsUnknown(w) {
		return true
	}
	for end := 2; w.reach&byText != 0 && end < len(w.name); end++ {
		if u.mentioned.has(asPrefix.key(w.name[:end])) || (w.name[end] == '_' && u.mentioned.has(inText.key(w.name[end:]))) {
			return true
		}
	}
	return false
}

// loadedByName reports whether a Python symbol may be reached under another name: it is mangled, its class
// is named in a string, as in Django's settings, or its module is handed to something that looks into it.
func (u *usage) loadedByName(w waiter, module space) bool {
	public := w.reach&byWorld != 0
	if w.class != "" {
		mangled := "_" + strings.TrimLeft(w.class, "_") + w.name
		return u.mentioned.has(inCode.key(mangled)) || (public && u.mentioned.has(module.key(w.class)) && u.mentioned.has(inText.key(w.class)))
	}
	return u.mentioned.has(module.key(anyMember)) ||
		(u.mentioned.has(module.key(handedOn)) && (public || u.mentioned.has(inText.keyOf(w.hash))))
}

func (u *usage) extendsUnknown(w waiter) bool {
	if u.bases == nil {
		u.relateClasses()
	}
	name := w.class
	if w.kind == aType {
		if name = w.name; len(u.bases[name]) > 0 && u.mentioned.has(inCode.key("__subclasses__")) {
			return true
		}
	}
	return u.open(name, map[string]bool{}) || (w.kind != aType && u.mixed[name])
}

func (u *usage) relateClasses() {
	u.bases, u.mixed = map[string][]string{}, map[string]bool{}
	for index := range u.sheets {
		for _, c := range u.sheets[index].classes {
			u.bases[c.name] = append(u.bases[c.name], c.bases...)
		}
	}
	var mix func(name string)
	mix = func(name string) {
		for _, base := range u.bases[name] {
			if !u.mixed[base] {
				u.mixed[base] = true
				mix(base)
			}
		}
	}
	for name, bases := range u.bases {
		if len(bases) > 1 && u.open(name, map[string]bool{}) {
			mix(name)
		}
	}
}

// open reports whether a class has a supertype from outside the project. One that
// extends its namesake has.
func (u *usage) open(name string, seen map[string]bool) bool {
	bases, known := u.bases[name]
	if !known || slices.Contains(bases, name) {
		return true
	}
	seen[name] = true
	return slices.ContainsFunc(bases, func(base string) bool { return !seen[base] && u.open(base, seen) })
}

// dead returns the symbols that are not in use, less those within another.
func (u *usage) dead() []*symbol {
	var dead []*symbol
	for index := range u.sheets {
		symbols := u.sheets[index].symbols
		for i := range symbols {
			if s := &symbols[i]; !s.live && (s.parent == 0 || symbols[s.parent-1].live) {
				dead = append(dead, s)
			}
		}
	}
	return dead
}
