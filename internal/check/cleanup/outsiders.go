package cleanup

import (
	"path"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/strs"
)

// whyOutsidersMayUse says how code that is not judged may call a private definition by its name, or returns "".
func (p *planner) whyOutsidersMayUse(u *usage, s *symbol) string {
	node, language := nodeOf(s), s.sheet.source.Language
	owner := node.Enclosing(ir.Class)
	switch {
	case s.reach&byText == 0:
	case language == ir.Python && owner.OK():
		return "Python finds a method by its name, so a library may call it"
	case language == ir.JavaScript && owner.Child(ir.Base).OK():
		return "it is public at run time, and a supertype may use it"
	case language == ir.Java && hasWord(node.File().Source, "native"):
		return "native code may use it"
	case compound(s.name) && u.toldOf(s):
		return "a document or vendored code names it"
	case language == ir.Python && !p.Unreleased && u.audience.packageOf(folder{path.Dir(node.File().Path), language}).indexed:
		return "the package is published, and Python lets its users import any name"
	}
	return ""
}

// installed are the folders of other people's packages, which know nothing of the project.
const installed strs.List = "node_modules bower_components site-packages"

// toldOf reports whether a symbol's name stands in a file that does not count as a user.
func (u *usage) toldOf(s *symbol) bool {
	if u.hearsay == nil {
		u.hearsay = newKeySet(256)
		for _, file := range u.paths {
			if !countsAsUser(file) && !pathHas(file, installed) && !records.OccursIn(strings.ToLower(file)) {
				source := u.project.Source(file)
				u.hearsay.addAll(packed(source.Note("words", func() string { return string(textMentions(source)) })))
			}
		}
	}
	return u.hearsay.has(inText.keyOf(s.hash))
}

func countsAsUser(file string) bool {
	return !layout.IsVendored(file) && !layout.IsProse(file) && !dataFiles.HasSuffixOf(file) && !strings.Contains(path.Base(file), ".min.")
}

// passedOver reports whether a Python package picks other names from a symbol's module to offer, and no document names this one.
func (u *usage) passedOver(s *symbol) bool {
	file := s.sheet.source.Path
	return u.mentioned.has(packageSpace(file).key(path.Base(file))) && !u.mentioned.has(moduleSpace(stemOf(file)).key(allMembers)) && !u.toldOf(s)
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
		for _, source := range p.pass.Files {
			if source.Language == ir.Python && usesWithoutImport(source.Text(), parts[index]+"."+parts[index+1]) {
				return true
			}
		}
	}
	return false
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
