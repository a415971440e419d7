package view

import (
	"fmt"
	"strconv"
	"strings"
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

// outputsOf spells each output as its place and the names that it reads.
func outputsOf(file, text string, language ir.Language) (outputs []string) {
	for _, output := range Read(file, text, language, false).Outputs {
		outputs = append(outputs, fmt.Sprint([]string{"markup", "link", "script"}[output.Place], output.Reads))
	}
	return outputs
}

func TestJinjaOutputs(t *testing.T) {
	for text, want := range map[string]string{
		`<p title="{{ a }}">{{ b }}{# {{ c|safe }} #}{{ d|e|safe }}`:                             "",
		`{{ a|safe }}{{ unescape(b)|safe }}{{ unsanitized|safe }}`:                               "markup[[a]] markup[[b]] markup[[unsanitized]]",
		`{% for a in b.c %}{{ a.d|safe }}{% endfor %}`:                                           "markup[[b c [] d]]",
		`<a href="{{ a }}" onclick="f({{ b }})" c={{ d }}>`:                                      "link[[a]] script[[b]] script[[d]]",
		`<script>f({{ a }}, "{{ b }}")</script>{{ c }}<script type="text/html">{{ d }}</script>`: "script[[a]]",
	} {
		if got := strings.Join(outputsOf("a.html", text, ir.Python), " "); got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func BenchmarkRead(b *testing.B) {
	for _, lines := range []int{2_000, 20_000} {
		text := "<script></script>" + strings.Repeat("some text {{ a }}\n", lines)
		b.Run(strconv.Itoa(lines), func(b *testing.B) {
			for b.Loop() {
				Read("a.html", text, ir.Python, false)
			}
		})
	}
}
