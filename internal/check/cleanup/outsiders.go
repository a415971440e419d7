package cleanup

import (
	"path"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/strs"
)

// whyOutsidersMayUse says how code that is not judged may call a private definition by its name, or returns "".
func (p *planner) whyOutsidersMayUse(u *usage, s *symbol, traits fileTraits) string {
	node, language := nodeOf(s), s.summary.source.Language
	owner := node.Enclosing(ir.Class)
	switch {
	case s.reach&byText == 0:
	case language == ir.Python && owner.OK():
		return "Python finds a method by its name, so a library may call it"
	case language == ir.JavaScript && owner.Child(ir.Base).OK():
		return "it is public at run time, and a supertype may use it"
	case traits.hasNative:
		return "native code may use it"
	case compound(s.name) && u.namedOutsideCode(s):
		return "a document or vendored code names it"
	case language == ir.Python && !p.Unreleased && u.packaging.packageOf(folder{path.Dir(node.File().Path), language}).indexed:
		return "the package is published, and Python lets its users import any name"
	}
	return ""
}

// installedFolders are the folders of other people's packages, which know nothing of the project.
const installedFolders strs.List = "node_modules bower_components site-packages"

// namedOutsideCode reports whether a symbol's name stands in a file that does not count as a user.
func (u *usage) namedOutsideCode(s *symbol) bool {
	if u.outsideWords == nil {
		u.outsideWords = newKeySet(256)
		for _, file := range u.paths {
			if !countsAsUser(file) && !pathHas(file, installedFolders) && !historyDocs.OccursIn(strings.ToLower(file)) {
				source := u.project.Source(file)
				u.outsideWords.addAll(packed(source.Note("words", func() string { return string(textMentions(source)) })))
			}
		}
	}
	return u.outsideWords.has(inText.keyOf(s.hash))
}

func countsAsUser(file string) bool {
	return !layout.IsVendored(file) && !layout.IsProse(file) && !dataFiles.HasSuffixOf(file) && !strings.Contains(path.Base(file), ".min.")
}

// passedOver reports whether a Python package picks other names from a symbol's module to offer, and no document names this one.
func (u *usage) passedOver(s *symbol) bool {
	file := s.summary.source.Path
	return u.mentioned.has(packageSpace(file).key(path.Base(file))) && !u.mentioned.has(moduleSpace(stemOf(file)).key(allMembers)) && !u.namedOutsideCode(s)
}

// lazyPackages are those of Python's own that do not load all their modules.
const lazyPackages strs.List = "concurrent ctypes email html http importlib logging multiprocessing unittest urllib xml"

// loadsForOthers reports whether some code says "package.module", and counts on a Python import to have loaded it.
func (p *planner) loadsForOthers(node ir.Node) bool {
	if node.File().Language != ir.Python {
		return false
	}
	parts := strings.FieldsFunc(node.Text()+"."+node.Child(ir.Key).Text(), func(r rune) bool { return r == '.' })
	if len(parts) < 2 || !lazyPackages.Has(parts[0]) && !slices.ContainsFunc(resolve.Of(p.pass.Project).Resolve(node), func(ref resolve.Ref) bool { return ref.Kind == resolve.Module }) {
		return false
	}
	for index := range len(parts) - 1 {
		if p.reachedThroughPackage(parts[index] + "." + parts[index+1]) {
			return true
		}
	}
	return false
}

func (p *planner) reachedThroughPackage(dotted string) bool {
	reached, known := p.throughPackage[dotted]
	if !known {
		reached = slices.ContainsFunc(p.pass.Files, func(source *project.Source) bool {
			return source.Language == ir.Python && usesWithoutImport(source.Text(), dotted)
		})
		p.throughPackage[dotted] = reached
	}
	return reached
}

func usesWithoutImport(text *ir.Text, dotted string) (uses bool) {
	for offset := range occurrences(text.Source, dotted) {
		switch line := strings.Fields(text.Line(text.LineOf(uint32(offset)))); {
		case line[0] == "import" && !slices.Contains(line, "as"):
			return false
		case line[0] != "import" && line[0] != "from" && strings.HasPrefix(text.Source[offset+len(dotted):], "."):
			uses = true
		}
	}
	return uses
}
