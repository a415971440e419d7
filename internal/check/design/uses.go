package design

import (
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/cache"
	"github.com/lingflow/lingflow/internal/css"
	"github.com/lingflow/lingflow/internal/designtokens"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/strs"
)

// use is a literal where a token could stand.
type use struct {
	kind    designtokens.Kind
	literal string
	span    ir.Span
}

func writeUse(w *cache.Writer, u use) {
	w.String(string(u.kind))
	w.String(u.literal)
	w.Int(int(u.span.Start))
	w.Int(int(u.span.End))
}

func readUse(r *cache.Reader) use {
	return use{designtokens.Kind(r.String()), r.String(), ir.Span{Start: uint32(r.Int()), End: uint32(r.Int())}}
}

// gatherer collects uses. Every offset is into the file's text.
type gatherer struct{ uses []use }

func (g *gatherer) literal(kind designtokens.Kind, text string, offset int) {
	if value, ok := designtokens.Parse(kind, text); ok && !value.Neutral(kind) {
		g.uses = append(g.uses, use{kind, text, ir.Span{Start: uint32(offset), End: uint32(offset + len(text))}})
	}
}

func (g *gatherer) styles(text string, offset int) {
	for d := range css.Declarations(text) {
		if !slices.ContainsFunc(d.Within, func(rule string) bool { return strings.HasPrefix(rule, "@font-face") }) {
			g.declaration(d.Property, d.Value, offset+d.Offset)
		}
	}
}

func (g *gatherer) declaration(property, value string, offset int) {
	kind := kindOfProperty(property)
	if css.IsVariable(property) {
		kind, _ = designtokens.KindOfVariable(property, value)
	}
	switch {
	case kind == "" && css.IsVariable(property) && strings.Contains(property, "shadow"):
		g.colours(value, offset, true)
	case property == "font":
		g.fontShorthand(value, offset)
	case kind == designtokens.Font:
		g.firstFamily(value, offset)
	case kind == designtokens.Colour:
		g.colours(value, offset, strings.Contains(property, "shadow") || property == "filter")
	case kind != "" && !strings.ContainsAny(value, "*+"): // a sum in SCSS
		for at, word := range css.Split(value, " \t\n/") {
			g.literal(kind, word, offset+at)
		}
	}
}

func kindOfProperty(property string) designtokens.Kind {
	family, _, _ := strings.Cut(property, "-")
	switch {
	case property == "font-family":
		return designtokens.Font
	case property == "font-size":
		return designtokens.FontSize
	case family == "border" && strings.HasSuffix(property, "radius"):
		return designtokens.Radius
	case family == "margin", family == "padding", strings.HasSuffix(property, "gap"):
		return designtokens.Spacing
	case strings.HasSuffix(property, "color"), strings.HasSuffix(property, "shadow"), property == "text-decoration", property == "column-rule",
		strs.OneOf(family, "background", "border", "outline", "fill", "stroke", "filter"):
		return designtokens.Colour
	}
	return ""
}

// colours looks inside gradients and shadows too, but not at a variable's fallback.
func (g *gatherer) colours(value string, offset int, shadow bool) {
	for at, word := range css.Split(value, " \t\n,") {
		name, arguments, isCall := strings.Cut(word, "(")
		if colour, ok := designtokens.Parse(designtokens.Colour, word); ok && (!shadow || !colour.Shade()) {
			g.literal(designtokens.Colour, word, offset+at)
		} else if !ok && isCall && (!shadow || name == "drop-shadow") && takesColours(strings.ToLower(name)) && strings.Count(arguments, "(") < maxCalls {
			g.colours(strings.TrimSuffix(arguments, ")"), offset+at+len(name)+1, shadow)
		}
	}
}

// maxCalls bounds how deep a value is looked into.
const maxCalls = 64

// takesColours knows the functions of CSS, SCSS and Less whose arguments are colours.
func takesColours(function string) bool {
	return strings.HasSuffix(function, "gradient") || strings.HasPrefix(function, "color.") || slices.Contains([]string{
		"color-mix", "light-dark", "drop-shadow", "rgba", "darken", "lighten", "mix", "fade", "transparentize", "saturate", "desaturate",
	}, function)
}

// firstFamily leaves the fallbacks alone.
func (g *gatherer) firstFamily(value string, offset int) {
	for at, family := range css.Split(value, ",") {
		g.literal(designtokens.Font, family, offset+at)
		return
	}
}

// fontShorthand reads "[style] [weight] size[/line-height] families".
func (g *gatherer) fontShorthand(value string, offset int) {
	for at, word := range css.Split(value, " \t\n") {
		size, _, _ := strings.Cut(word, "/")
		if strings.ContainsAny(size[:min(1, len(size))], "0123456789.") && strings.Trim(size, "0123456789") != "" {
			g.literal(designtokens.FontSize, size, offset+at)
			if families := value[at+len(word):]; !strings.HasPrefix(strings.TrimSpace(families), "/") && !strings.HasSuffix(word, "/") {
				g.firstFamily(families, offset+at+len(word))
			}
			return
		}
	}
}

// classes finds Tailwind's arbitrary values, as in "md:bg-[#123]/50" or "[padding:3px]".
func (g *gatherer) classes(text string, offset int) {
	for start := 0; ; {
		open := strings.IndexByte(text[start:], '[')
		if open < 0 {
			return
		}
		open += start
		length := strings.IndexAny(text[open+1:], "[] \n")
		if length < 0 {
			return
		}
		utility := text[start+strings.LastIndexAny(text[start:open], " \t\n:!\"'`")+1 : open]
		if start = open + 1; text[start+length] == ']' && !strings.HasPrefix(text[start+length+1:], ":") {
			g.arbitrary(strings.TrimPrefix(utility, "-"), strings.ReplaceAll(text[start:start+length], "_", " "), offset+start)
		}
	}
}

func (g *gatherer) arbitrary(utility, value string, offset int) {
	hint, rest, hinted := strings.Cut(value, ":")
	if hinted {
		value, offset = rest, offset+len(hint)+1
	}
	if utility == "" && hinted {
		g.declaration(hint, value, offset)
	}
	family, _, valued := strings.Cut(utility, "-")
	if !valued {
		return
	}
	switch family {
	case "text":
		g.declaration("color", value, offset)
		g.declaration("font-size", value, offset)
	case "bg", "border", "ring", "outline", "fill", "stroke", "from", "via", "to", "accent", "caret", "decoration", "divide", "placeholder":
		g.declaration("color", value, offset)
	case "shadow", "drop":
		g.declaration("box-shadow", value, offset)
	case "rounded":
		g.declaration("border-radius", value, offset)
	case "font":
		if strings.Trim(value, "0123456789") != "" { // else a weight
			g.declaration("font-family", value, offset)
		}
	case "p", "px", "py", "pt", "pr", "pb", "pl", "ps", "pe", "m", "mx", "my", "mt", "mr", "mb", "ml", "ms", "me", "gap", "space":
		g.declaration("padding", value, offset)
	}
}
