package design

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/lingflow/lingflow/internal/check/checktest"
)

// greys make a few variables a design system.
const greys = ":root { --grey-1: #101820; --grey-2: #202830; --grey-3: #303840; --grey-4: #404850; --grey-5: #505860; --grey-6: #606870; --grey-7: #707880 }"

func TestFixtures(t *testing.T) { checktest.Run(t, Check, "testdata/*.txtar") }

func TestEveryFormatGivesTheSameJudgement(t *testing.T) {
	const page = "a { color: #1a73e9; border-color: rgb(26 115 232); padding: 1rem 13px; border-radius: 5px; font: 15px Arial }"
	for name, text := range map[string]string{
		"DESIGN.md": "---\r\ncolors: {base: '#1A73E8', brand: '{colors.base}', ink: black}\r\nspacing: {md: 16px}\r\nrounded: {sm: 4px}\r\n" +
			"typography:\r\n  body: {fontFamily: Inter, fontSize: 1rem}\r\n---\r\n# Design\r\n",
		"design/core.tokens.json": `{"color": {"$type": "color", "base": {"$value": {"colorSpace": "srgb", "components": [0.102, 0.451, 0.91]}}},
			"spacing": {"md": {"$type": "dimension", "$value": {"value": 1, "unit": "rem"}}}, "radius": {"sm": {"$type": "dimension", "$value": "4px"}},
			"body": {"$type": "typography", "$value": {"fontFamily": ["Inter", "serif"], "fontSize": {"value": 16, "unit": "px"}}}}`,
		"tailwind.config.ts": `const base = '#1a73e8'; export default {theme: {spacing: {md: '1rem'}, extend: {colors: {base: {DEFAULT: base}},
			borderRadius: {sm: '4px'}, fontFamily: {body: ['Inter', ...more]}, fontSize: {body: ['1rem', {lineHeight: '2'}]}}}} satisfies Config`,
		"theme.css": "@theme { --color-base: #1a73e8; --spacing-md: 1rem; --radius-sm: 4px; --font-body: 'Inter', serif; --text-body: 1rem }",
		"root.css":  ":root { --base: hsl(214.1 81.7% 50.6%); --space-md: 1rem; --radius: 4px; --font-body: Inter; --font-size-body: 16px }",
	} {
		var got []string
		files := map[string]string{name: text, "src/page.css": page}
		if !strings.HasPrefix(strings.ToLower(name), "design") {
			files["greys.css"] = greys
		}
		for _, f := range checktest.Judge(t, Check, files).Findings {
			judged, _, _ := strings.Cut(f.Message, " is not")
			got = append(got, judged)
		}
		want := []string{"The colour #1a73e9", "The spacing 13px", "The radius 5px", "The font size 15px", "The font Arial"}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
	}
}

func TestTheNearestTokenIsNamed(t *testing.T) {
	found := checktest.Judge(t, Check, map[string]string{"greys.css": greys, "a.css": ":root { --ink: #111; --alarm: #d00; --paper: #fff } a { color: crimson }"}).Findings
	if len(found) != 1 || found[0].Message != "The colour crimson is not a design token; the nearest is --alarm (#d00)." {
		t.Errorf("got %+v", found)
	}
}

func TestWhatCannotBeReadIsNamed(t *testing.T) {
	result := checktest.Judge(t, Check, map[string]string{
		"a/DESIGN.md":          "---\ncolors:\n  ink: 'black\n---\n",
		"b/DESIGN.md":          "---\ncolors:\n  ink: '{colors.gone}'\n---\n",
		"c/DESIGN.md":          "# How the queue works\ncolors: none\n",
		"d/tailwind.config.js": "module.exports = {theme: {colors: {...require('tailwindcss/colors'), ink: '#111'}}}",
		"d/greys.css":          greys,
		"d/a.css":              "a { color: #ef4444 }",
	})
	want := []string{
		"a design token: b/DESIGN.md:3: colors.ink refers to colors.gone, which is no token",
		"colour tokens: d/tailwind.config.js computes some, and is never run",
	}
	if diff := cmp.Diff(want, result.NotChecked); diff != "" || len(result.Findings) > 0 || len(result.Unchecked) != 1 || result.Unchecked[0].Path != "a/DESIGN.md" {
		t.Errorf("%s\n%+v", diff, result)
	}
}

func TestAnAttributeOverWindowsLinesIsJudged(t *testing.T) {
	found := checktest.Judge(t, Check, map[string]string{
		"greys.css": greys, "a.css": ":root { --ink: #111 }", "a.html": "<p style=\"color: #111;\r\n  background: red\"\r\n class=\"a\r\n bg-[#123]\">",
	}).Findings
	if len(found) != 2 || found[0].Line != 2 || found[1].Line != 4 {
		t.Errorf("got %+v", found)
	}
}
