package designtokens

import (
	"strings"

	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/resolve"
)

// readTailwind reads the literals of a configuration's theme. It runs nothing.
func readTailwind(p *project.Project, file *project.Source) *Source {
	source, names := newSource(file, Tailwind), resolve.Of(p)
	var readTheme func(theme ir.Node)
	readTheme = func(theme ir.Node) {
		for pair := range names.Origin(theme).Each(ir.Item) {
			kind := map[string]Kind{"colors": Colour, "fontFamily": Font, "fontSize": FontSize, "borderRadius": Radius, "spacing": Spacing}[pair.Text()]
			if pair.Text() == "extend" && theme.Parent().Text() == "theme" {
				readTheme(pair.Child(ir.Value))
			} else if kind != "" {
				source.addTailwind(names, kind, pair.Text(), pair.Child(ir.Value))
			}
		}
	}
	for pair := range file.IR().Root().Find(ir.Pair) {
		if pair.Text() == "theme" {
			readTheme(pair.Child(ir.Value))
		}
	}
	return source
}

// maxNameParts ends an object that holds itself.
const maxNameParts = 8

func (s *Source) addTailwind(names *resolve.Index, kind Kind, name string, value ir.Node) {
	if value = names.Origin(value); strings.Count(name, ".") > maxNameParts {
		return
	}
	switch value.Kind() {
	case ir.String:
		s.add(Token{Name: name, Kind: kind, Written: strings.Replace(value.Text(), "<alpha-value>", "1", 1), Place: finding.At(value)})
	case ir.List: // a font with its fallbacks, or a size with its line height
		s.addTailwind(names, kind, name, value.Child(ir.Item))
	case ir.Map:
		for item := range value.Each(ir.Item) {
			s.addTailwind(names, kind, name+"."+item.Text(), item.Child(ir.Value))
		}
	case ir.Number, ir.None:
	default:
		s.Open[kind] = true
	}
}
