package designtokens

import (
	"strings"

	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/resolve"
)

// These end the reading of an object that holds itself, or of objects that each hold the next many times.
const (
	maxThemeDepth  = 10
	maxThemeValues = 100_000
)

// themeReader reads the literals of a Tailwind configuration's theme. It runs nothing.
type themeReader struct {
	*Source
	names  *resolve.Index
	values int
}

func readTailwind(p *project.Project, file *project.Source) *Source {
	r := themeReader{Source: newSource(file, Tailwind), names: resolve.Of(p)}
	for pair := range file.IR().Root().Find(ir.Pair) {
		if pair.Text() == "theme" {
			r.readTheme(pair.Child(ir.Value))
		}
	}
	return r.Source
}

func (r *themeReader) readTheme(theme ir.Node) {
	kinds := map[string]Kind{"colors": Colour, "fontFamily": Font, "fontSize": FontSize, "borderRadius": Radius, "spacing": Spacing}
	for pair := range r.names.Origin(theme).Each(ir.Item) {
		if pair.Text() == "extend" && theme.Parent().Text() == "theme" {
			r.readTheme(pair.Child(ir.Value))
		} else if kind := kinds[pair.Text()]; kind != "" {
			r.readValue(kind, pair.Text(), pair.Child(ir.Value), 0)
		}
	}
}

func (r *themeReader) readValue(kind Kind, name string, value ir.Node, depth int) {
	if r.values++; depth > maxThemeDepth || r.values > maxThemeValues {
		r.Open[kind] = true
		return
	}
	switch value = r.names.Origin(value); value.Kind() {
	case ir.String:
		r.add(Token{Name: name, Kind: kind, Written: strings.Replace(value.Text(), "<alpha-value>", "1", 1), Place: finding.At(value)})
	case ir.List: // a font with its fallbacks, or a size with its line height
		r.readValue(kind, name, value.Child(ir.Item), depth+1)
	case ir.Map:
		for item := range value.Each(ir.Item) {
			r.readValue(kind, name+"."+item.Text(), item.Child(ir.Value), depth+1)
		}
	case ir.Number, ir.None:
	default:
		r.Open[kind] = true
	}
}
