package designtokens

import (
	"path"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/css"
	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/strs"
)

// readStylesheet returns Tailwind's @theme, and the custom properties that hold for a whole page.
func readStylesheet(file *project.Source) []*Source {
	sources := []*Source{newSource(file, Tailwind), newSource(file, CustomProperties)}
	var verbatim [2]strings.Builder
	for d := range css.Declarations(file.Text().Source) {
		format, defines := formatOf(d)
		if !defines {
			continue
		}
		verbatim[format-Tailwind].WriteString(d.Property + ": " + d.Value + ";\n")
		if kind, written := KindOfVariable(d.Property, d.Value); kind != "" {
			place := finding.In(file.Path, file.Text(), ir.Span{Start: uint32(d.Offset), End: uint32(d.Offset + len(d.Value))})
			sources[format-Tailwind].add(Token{
				Name: d.Property, Kind: kind, Written: written, Place: place,
				OfComponent: isLibrarySetting(d.Property), Step: format == Tailwind && d.Property == "--spacing",
			})
		}
	}
	if !slices.ContainsFunc(sources[1].Tokens, func(token Token) bool { return !token.OfComponent }) {
		sources = sources[:1]
	}
	for index, source := range sources {
		source.Verbatim = verbatim[index].String()
	}
	return sources
}

// isLibraryCopy reports whether a stylesheet lies in a folder that is named for a release, as pdfjs-5.2.1 is, or among a site's plugins.
func isLibraryCopy(file string) bool {
	released := slices.ContainsFunc(strings.Split(path.Dir(file), "/"), func(folder string) bool {
		version := strings.TrimPrefix(folder[strings.LastIndexAny(folder, "-@")+1:], "v")
		return strings.Contains(version, ".") && strings.Trim(version, "0123456789.") == "" && version != "."
	})
	return released || strs.Contains("/"+file, "/public/plugins/", "/static/plugins/", "/public/lib/", "/static/lib/", "/static/libs/")
}

const libraryPrefixes strs.List = "bs bulma docsearch el fa fc ifm ion mat mdc pico sl swiper toastify van vp"

// isLibrarySetting reports whether a variable belongs to a UI library or a documentation theme. To set a
// few of those is no design system: the rest of the library's values would all be off-token.
func isLibrarySetting(variable string) bool {
	owner, _, _ := strings.Cut(strings.TrimPrefix(variable, "--"), "-")
	return libraryPrefixes.Has(owner) || (owner == "md" && !strs.HasPrefix(variable, "--md-sys-", "--md-ref-"))
}

// formatOf reports whether a declaration defines a token, and in which format.
func formatOf(d css.Declaration) (Format, bool) {
	if !strings.HasPrefix(d.Property, "--") || len(d.Within) == 0 {
		return 0, false
	}
	selector := d.Within[len(d.Within)-1]
	if strings.HasPrefix(selector, "@theme") {
		return Tailwind, true
	}
	return CustomProperties, selector == "html" || selector == "body" || strs.Contains(selector, ":root", ":host", "theme", ".dark", ".light") ||
		slices.ContainsFunc(d.Within, func(outer string) bool { return strings.HasPrefix(outer, ":root") })
}

// KindOfVariable tells what a variable holds from its name and value, and returns
// the value in a form that [Parse] reads.
func KindOfVariable(name, value string) (Kind, string) {
	if strings.Count(value, "%") == 2 && !strings.Contains(value, "(") && len(strings.Fields(value)) == 3 {
		value = "hsl(" + value + ")" // kept bare so that a utility can add an opacity
	}
	lower := strings.ToLower(name)
	if _, isRGB := Parse(Colour, "rgb("+value+")"); isRGB && (strings.Contains(lower, "rgb") || strings.Contains(lower, "colo")) {
		value = "rgb(" + value + ")" // likewise
	}
	_, isColour := Parse(Colour, value)
	switch length := kindOfLength(name); {
	case isColour, strings.HasPrefix(name, "--color-"):
		return Colour, value
	case length != "":
		return length, value
	case strings.Contains(lower, "font") && !strings.ContainsAny(value[:min(1, len(value))], "0123456789.") &&
		!strs.Contains(lower, "weight", "style", "feature", "variation", "size", "colo"):
		return Font, value
	}
	return "", value
}
