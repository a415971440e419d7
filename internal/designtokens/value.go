package designtokens

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/mazznoer/csscolorparser"

	"github.com/lingflow/lingflow/internal/strs"
)

// Kind is what a token is for.
type Kind string

// The kinds that are judged.
const (
	Colour   Kind = "colour"
	Font     Kind = "font"
	FontSize Kind = "font size"
	Radius   Kind = "radius"
	Spacing  Kind = "spacing"
)

// Value is a literal in the form in which it is compared.
type Value struct {
	family string
	pixels float64
	colour csscolorparser.Color
	// converted is set for a colour that was not written in sRGB, and may round either way.
	converted bool
}

// rootFontSize is the browsers' default.
const rootFontSize = 16

// Parse reads a literal of a kind. It fails for what has no fixed value: a
// keyword, a variable, a calculation, or a length that depends on its context.
func Parse(kind Kind, text string) (Value, bool) {
	text = strings.ToLower(strings.TrimSpace(text))
	switch kind {
	case Colour:
		return parseColour(text)
	case Font:
		family := strings.Join(strings.Fields(strings.Trim(text, `"'`)), " ")
		return Value{family: family}, family != "" && !strings.ContainsAny(family, "($@{") && !slices.Contains(genericFonts, family)
	}
	number, scale := strings.TrimSuffix(text, "px"), 1.0
	if inRem, isRem := strings.CutSuffix(text, "rem"); isRem {
		number, scale = inRem, rootFontSize
	}
	length, err := strconv.ParseFloat(number, 64)
	return Value{pixels: math.Abs(length * scale)}, err == nil && number != text && !math.IsNaN(length)
}

var genericFonts = []string{
	"inherit", "initial", "unset", "revert", "revert-layer", "serif", "sans-serif", "monospace", "cursive", "fantasy", "math", "emoji",
	"system-ui", "ui-serif", "ui-sans-serif", "ui-monospace", "ui-rounded", "-apple-system", "blinkmacsystemfont",
}

func parseColour(text string) (Value, bool) {
	bareHex := strings.Trim(text, "0123456789abcdef") == "" // the parser takes "100" for #100
	if bareHex || strings.Contains(text, "var(") || strings.Contains(text, "from ") {
		return Value{}, false
	}
	if components, isSRGB := strings.CutPrefix(text, "color(srgb "); isSRGB {
		text = asRGB(components)
	}
	colour, err := csscolorparser.Parse(text)
	return Value{colour: colour.Clamp(), converted: strings.Contains(text, "(") && !strings.HasPrefix(text, "rgb")}, err == nil
}

// asRGB rewrites the arguments of color(srgb ...), which run from 0 to 1.
func asRGB(arguments string) string {
	channels, alpha, translucent := strings.Cut(strings.TrimSuffix(arguments, ")"), "/")
	parts := strings.Fields(channels)
	for index, part := range parts {
		if number, err := strconv.ParseFloat(part, 64); err == nil {
			parts[index] = strconv.FormatFloat(255*number, 'f', 2, 64)
		}
	}
	if translucent {
		parts = append(parts, "/", alpha)
	}
	return "rgb(" + strings.Join(parts, " ") + ")"
}

// Neutral reports whether a value needs no token: nothing, or a hairline.
func (v Value) Neutral(kind Kind) bool {
	return (kind == Colour && v.colour.A == 0) || (kind == Spacing && v.pixels <= 1) || (kind != Colour && kind != Font && v.pixels == 0)
}

// Shade reports whether a colour is black or white that lets the rest through, as shadows are.
func (v Value) Shade() bool {
	sum := v.colour.R + v.colour.G + v.colour.B
	return v.colour.A < 1 && (sum == 0 || sum == 3)
}

// tolerance is the most by which two lengths, opacities or channels that count as equal may differ.
const tolerance = 0.01

// standsFor reports whether a token's value stands for another. An opaque colour
// stands for itself at any opacity.
func (v Value) standsFor(other Value) bool {
	slack := 0.51 / 255
	if v.converted || other.converted {
		slack = 1.01 / 255
	}
	a, b := v.colour, other.colour
	return v.family == other.family && math.Abs(v.pixels-other.pixels) < tolerance &&
		max(math.Abs(a.R-b.R), math.Abs(a.G-b.G), math.Abs(a.B-b.B)) <= slack && (a.A == 1 || math.Abs(a.A-b.A) < tolerance)
}

// distance says how unlike a token another value looks. For colours it is the "redmean"
// approximation, scaled to be no less than the difference [Value.along] any axis.
func (v Value) distance(other Value) float64 {
	a, b := v.colour, other.colour
	red, green, blue, alpha, mean := a.R-b.R, a.G-b.G, a.B-b.B, a.A-b.A, (a.R+b.R)/2
	if a.A == 1 { // it stands for itself at any opacity
		alpha = 0
	}
	return math.Abs(v.pixels-other.pixels) + math.Sqrt(((2+mean)*red*red+4*green*green+(3-mean)*blue*blue+alpha*alpha)/2)
}

// along returns a length, or a colour's red, green or blue.
func (v Value) along(axis int) float64 {
	return v.pixels + [...]float64{v.colour.R, v.colour.G, v.colour.B}[axis]
}

// kindOfLength tells from a token's name what its length is for, or "".
func kindOfLength(name string) Kind {
	name = strings.ToLower(name)
	has := func(words ...string) bool { return strs.Contains(name, words...) }
	switch {
	case has("letter", "line-height", "lineheight", "leading", "tracking", "word-spac", "shadow"):
		return ""
	case has("radius", "radii", "rounded", "corner"):
		return Radius
	case has("spac", "gap", "padding", "margin", "gutter"):
		return Spacing
	case has("font", "typography") && has("size"), strings.HasPrefix(strings.TrimLeft(name, "-$@"), "text-"):
		return FontSize
	}
	return ""
}
