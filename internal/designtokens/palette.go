package designtokens

import (
	"cmp"
	"path"
	"slices"

	"github.com/lingflow/lingflow/internal/lists"
)

// Palette is the tokens of one kind that hold for a file.
type Palette struct {
	families map[string]bool
	steps    []float64
	// allowed holds every token, and proposed those that are not one component's.
	allowed, proposed tree
}

// Palettes makes each palette of a set once. It is for one goroutine.
type Palettes struct {
	set     Set
	folders map[string]bool
	made    map[paletteKey]*Palette
}

// paletteKey has the innermost folder that some source governs.
type paletteKey struct {
	folder string
	kind   Kind
}

// NewPalettes returns those of a set.
func NewPalettes(set Set) *Palettes {
	p := &Palettes{set, map[string]bool{}, map[paletteKey]*Palette{}}
	for _, source := range set {
		p.folders[source.Folder] = true
	}
	return p
}

// For returns the palette for a file. It is nil where tokens are not adopted, or the kind is not defined, or not wholly known.
func (p *Palettes) For(file string, kind Kind) *Palette {
	key := paletteKey{path.Dir(file), kind}
	for key.folder != "." && !p.folders[key.folder] {
		key.folder = path.Dir(key.folder)
	}
	palette, made := p.made[key]
	if !made {
		if p.set.isAdopted(file) {
			palette = newPalette(kind, p.set.tokensFor(file, kind))
		}
		p.made[key] = palette
	}
	return palette
}

// minAdopted is how many names make a design system of variables, which most projects have a few of.
const minAdopted = 8

// isAdopted reports whether a file's project means its styles to keep to tokens.
func (set Set) isAdopted(file string) bool {
	names := map[string]bool{}
	for _, source := range set {
		if !source.governs(file) {
			continue
		}
		if source.Format < Tailwind { // a file that has no other purpose
			return true
		}
		for _, token := range lists.Filter(source.Tokens, Token.isProposed) {
			names[token.Name] = true
		}
	}
	return len(names) >= minAdopted
}

// tokensFor returns the tokens of the first format that defines the kind for a file,
// and those of the later ones if it refers to custom properties.
func (set Set) tokensFor(file string, kind Kind) (tokens []Token) {
	var formats []Format
	deferred := false
	for _, source := range set {
		if !source.governs(file) || (len(formats) > 0 && !slices.Contains(formats, source.Format) && !deferred) {
			continue
		}
		if source.Open[kind] {
			return nil
		}
		own := lists.Filter(source.Tokens, func(token Token) bool { return token.Kind == kind })
		onlyAdds := source.Format == Tailwind && len(source.Tokens) < minAdopted
		if slices.ContainsFunc(own, Token.isProposed) && !onlyAdds {
			formats = append(formats, source.Format)
		}
		tokens, deferred = append(tokens, own...), deferred || source.Defers[kind]
	}
	return tokens
}

func (t Token) isProposed() bool { return !t.OfComponent }

func newPalette(kind Kind, tokens []Token) *Palette {
	proposed := lists.Filter(tokens, Token.isProposed)
	if len(proposed) == 0 {
		return nil
	}
	p := &Palette{families: map[string]bool{}, allowed: newTree(kind, tokens), proposed: newTree(kind, proposed)}
	for _, token := range tokens {
		if kind == Font {
			p.families[token.Value.family] = true
		} else if token.Step {
			p.steps = append(p.steps, token.Value.pixels)
		}
	}
	return p
}

// Allows reports whether a value is a token's.
func (p *Palette) Allows(value Value) bool {
	if value.family != "" {
		return p.families[value.family]
	}
	allowed := slices.ContainsFunc(p.steps, func(step float64) bool {
		halves := 2 * value.pixels / step
		return halves == float64(int(halves))
	})
	p.allowed.search(value, func(near *point) float64 {
		allowed = allowed || near.Value.standsFor(value)
		return tolerance
	})
	return allowed
}

// Nearest returns the token that looks most like a value, and of several the first.
func (p *Palette) Nearest(value Value) Token {
	var nearest *point
	var least float64
	p.proposed.search(value, func(near *point) float64 {
		if distance := near.Value.distance(value); nearest == nil || cmp.Or(cmp.Compare(distance, least), near.order-nearest.order) < 0 {
			nearest, least = near, distance
		}
		return least
	})
	return nearest.Token
}
