package view

import (
	"testing"

	"github.com/lingflow/lingflow/internal/ir"
)

// FuzzRead holds that every output of any text lies within it and reads no empty name.
func FuzzRead(f *testing.F) {
	for _, text := range []string{
		`<a href="{{ a }}" onclick="f({{ b }})" c={{ d }}>{{ e|safe }}{% raw f %}`, `<script>{{ a }}</script>{% set b = c.d %}`,
		`<c:out value="${a}" escapeXml="false"/>${b}`, `{{#each a}}{{{b}}}{{/each}}`, `<%- a[0] %>`, "p!= a",
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for file, language := range map[string]ir.Language{"a.html": ir.Python, "a.jsp": ir.Java, "a.ejs": ir.JavaScript, "a.pug": ir.JavaScript} {
			for _, output := range Read(file, text, language, false).Outputs {
				if output.Span.Start > output.Span.End || int(output.Span.End) > len(text) {
					t.Errorf("%s: span %v", file, output.Span)
				}
				for _, read := range output.Reads {
					if len(read) == 0 {
						t.Errorf("%s: an empty name", file)
					}
				}
			}
		}
	})
}
