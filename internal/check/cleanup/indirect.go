package cleanup

import (
	"path"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
)

// usedIndirectly finds the rarer uses, which are too slow to look for in every symbol.
func (u *usage) usedIndirectly(c candidate) bool {
	if !u.holderInUse(c) {
		return false
	}
	source := c.summary.source
	module := moduleSpace(stemOf(source.Path))
	if c.reach&byModule != 0 && (u.mentioned.has(module.keyOf(c.hash)) || u.mentioned.has(module.key(allMembers))) {
		return true
	}
	if c.reach&ifOffered != 0 && u.packaging.published(source) && !u.passedOver(c.symbol) {
		return true
	}
	if source.Language == ir.Go && u.mentioned.has(linkedSpace(path.Dir(source.Path)).keyOf(c.hash)) {
		return true
	}
	if source.Language == ir.Python && u.loadedByName(c, module) {
		return true
	}
	if c.reach&bySupertype != 0 && u.extendsUnknown(c) {
		return true
	}
	for end := 2; c.reach&byText != 0 && end < len(c.name); end++ {
		if u.mentioned.has(asPrefix.key(c.name[:end])) || (c.name[end] == '_' && u.mentioned.has(inText.key(c.name[end:]))) {
			return true
		}
	}
	return false
}

// loadedByName reports whether a Python symbol may be reached under another name: it is mangled, its class
// is named in a string, as in Django's settings, or its module is handed to something that looks into it.
func (u *usage) loadedByName(c candidate, module space) bool {
	public := c.reach&byWorld != 0
	if c.class != "" {
		mangled := "_" + strings.TrimLeft(c.class, "_") + c.name
		return u.mentioned.has(inCode.key(mangled)) || (public && u.mentioned.has(module.key(c.class)) && u.mentioned.has(inText.key(c.class)))
	}
	return u.mentioned.has(module.key(anyMember)) ||
		(u.mentioned.has(module.key(usedAsValue)) && (public || u.mentioned.has(inText.keyOf(c.hash))))
}

func (u *usage) extendsUnknown(c candidate) bool {
	if u.bases == nil {
		u.relateClasses()
	}
	name := c.class
	if c.kind == aType {
		if name = c.name; len(u.bases[name]) > 0 && u.mentioned.has(inCode.key("__subclasses__")) {
			return true
		}
	}
	return u.hasOutsideBase(name, map[string]bool{}) || (c.kind != aType && u.mixed[name])
}

func (u *usage) relateClasses() {
	u.bases, u.mixed = map[string][]string{}, map[string]bool{}
	for index := range u.summaries {
		for _, c := range u.summaries[index].classes {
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
		if len(bases) > 1 && u.hasOutsideBase(name, map[string]bool{}) {
			mix(name)
		}
	}
}

// hasOutsideBase reports whether a class has a supertype from outside the project. One that
// extends its namesake has.
func (u *usage) hasOutsideBase(name string, seen map[string]bool) bool {
	bases, known := u.bases[name]
	if !known || slices.Contains(bases, name) {
		return true
	}
	seen[name] = true
	return slices.ContainsFunc(bases, func(base string) bool { return !seen[base] && u.hasOutsideBase(base, seen) })
}
