package report

import (
	"embed"
	"html/template"
	"io"
	"strings"

	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/gate"
	"github.com/lingflow/lingflow/internal/terminal"
)

//go:embed templates/*.html
var templates embed.FS

// Stylesheet is the style of every page that lingflow makes.
//
//go:embed templates/style.css
var Stylesheet string

// Templates returns a new set with the shared parts of a page, to which a caller
// adds its own:
//
//	"head"     the start of a self-contained document; takes its title
//	"verdict"  all of a *gate.Verdict
//	"gates", "matrix", "sections", "not-checked"   parts of one
//	"finding"  one finding.Finding
func Templates() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"stylesheet": func() template.CSS { return template.CSS(Stylesheet) },
		"visible":    terminal.SafeLines,
		"trim":       strings.TrimSpace,
		"count":      terminal.Count,
		"location":   Location,
		"cwes":       CWEs,
		"why":        Why,
		"scope":      Scope,
		"tally":      Tally,
		"standing":   Standing,
		"evidence":   Evidence,
		"sections":   Sections,
		"notChecked": NotChecked,
		"prominent":  func(v *gate.Verdict) []finding.Finding { found, _ := Prominent(v); return found },
		"informing":  func(v *gate.Verdict) []finding.Finding { _, found := Prominent(v); return found },
	}).ParseFS(templates, "templates/*.html"))
}

// HTML writes a verdict as one self-contained page.
func HTML(out io.Writer, v *gate.Verdict) error { return Templates().ExecuteTemplate(out, "check", v) }
