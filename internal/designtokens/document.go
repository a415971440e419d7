package designtokens

import (
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/strictyaml"
)

// document is a DESIGN.md's front matter or a DTCG file: a tree of named values
// that may refer to each other.
type document struct {
	*Source
	entries []entry
	named   map[string]entry
}

type entry struct {
	name, declaredType string
	value              *yaml.Node
}

// readDocument returns nil for a file that is neither.
func readDocument(file *project.Source) (*document, error) {
	isDesign := strings.EqualFold(path.Base(file.Path), "DESIGN.md")
	if extension := path.Ext(file.Path); !isDesign && extension != ".json" && extension != ".tokens" {
		return nil, nil // without reading it
	}
	text, format := file.Text().Source, DTCG
	if isDesign {
		if format, text = DesignMD, frontMatter(text); !slices.ContainsFunc(designGroups, func(group string) bool { return strings.Contains(text, group+":") }) {
			return nil, nil
		}
	} else if !strings.Contains(text, `"$value"`) || !(strings.Contains(text, `"$type"`) || strings.Contains(strings.ToLower(file.Path), "token")) {
		return nil, nil
	}
	var root yaml.Node
	if fault, ok := errors.AsType[*strictyaml.Error](strictyaml.Decode(file.Path, []byte(text), &root)); ok {
		if format == DTCG {
			fault.Message = strings.Replace(fault.Message, "YAML", "JSON", 1)
		}
		return nil, fmt.Errorf("line %d: %s", fault.Line, fault.Message)
	}
	d := &document{Source: newSource(file, format), named: map[string]entry{}}
	d.Verbatim = text
	d.collect(&root, "", "")
	if format == DTCG && len(d.entries) == 0 && !json.Valid([]byte(text)) { // YAML takes much for plain text
		return nil, errors.New("not valid JSON; remove any comment from it")
	}
	return d, nil
}

var designGroups = []string{"colors", "typography", "rounded", "spacing"}

// frontMatter keeps the opening "---", so that lines keep their numbers.
func frontMatter(text string) string {
	if !strings.HasPrefix(strings.TrimSpace(text), "---") {
		return ""
	}
	start := strings.Index(text, "---") + len("---")
	matter, _, _ := strings.Cut(text[start:], "\n---")
	return text[:start] + matter + "\n"
}

func member(node *yaml.Node, key string) *yaml.Node {
	if node != nil && node.Kind == yaml.MappingNode {
		for pair := range slices.Chunk(node.Content, 2) {
			if pair[0].Value == key {
				return pair[1]
			}
		}
	}
	return nil
}

func (d *document) collect(node *yaml.Node, name, declaredType string) {
	if own := member(node, "$type"); own != nil {
		declaredType = own.Value
	}
	d.named[name] = entry{name, declaredType, node}
	if value := member(node, "$value"); value != nil {
		d.named[name] = entry{name, declaredType, value}
		d.entries = append(d.entries, d.named[name])
	} else if node.Kind != yaml.MappingNode && d.Format == DesignMD {
		d.entries = append(d.entries, d.named[name])
	}
	if node.Kind != yaml.MappingNode {
		return
	}
	for pair := range slices.Chunk(node.Content, 2) {
		if key := pair[0].Value; !strings.HasPrefix(key, "$") || key == "$root" {
			d.collect(pair[1], strings.TrimPrefix(name+"."+key, "."), declaredType)
		}
	}
}

// resolveDocuments turns entries into tokens. A DTCG file may refer to the others of its package.
func resolveDocuments(documents []*document) {
	for _, d := range documents {
		reach := []*document{d}
		for _, other := range documents {
			if d.Format == DTCG && other.Format == DTCG && other.Folder == d.Folder {
				reach = append(reach, other)
			}
		}
		for _, e := range d.entries {
			d.addEntry(e, e.value.Line, reach)
		}
	}
}

const maxReferences = 32

// follow replaces a reference by what it leads to.
func (d *document) follow(e entry, line int, reach []*document) (entry, bool) {
	for range maxReferences {
		target, isReference := referenceOf(e.value)
		if !isReference {
			return e, true
		}
		index := slices.IndexFunc(reach, func(other *document) bool { return other.named[target].value != nil })
		if index < 0 {
			d.Broken = append(d.Broken, fmt.Sprintf("%s:%d: %s refers to %s, which is no token", d.Path, line, e.name, target))
			return e, false
		}
		next := reach[index].named[target]
		if e.value = next.value; e.declaredType == "" {
			e.declaredType = next.declaredType
		}
	}
	d.Broken = append(d.Broken, fmt.Sprintf("%s:%d: %s refers to itself in a cycle", d.Path, line, e.name))
	return e, false
}

func referenceOf(node *yaml.Node) (string, bool) {
	if pointer := member(node, "$ref"); pointer != nil {
		return strings.ReplaceAll(strings.TrimSuffix(strings.TrimPrefix(pointer.Value, "#/"), "/$value"), "/", "."), true
	}
	name, opened := strings.CutPrefix(node.Value, "{")
	name, closed := strings.CutSuffix(name, "}")
	return name, opened && closed && !strings.ContainsAny(name, "{}")
}

func (d *document) addEntry(e entry, line int, reach []*document) {
	if d.Format == DesignMD && strings.HasPrefix(e.name, "colors.") && e.value.ShortTag() == "!!null" {
		d.Broken = append(d.Broken, fmt.Sprintf("%s:%d: %s has no value; in YAML a colour that starts with # needs quotes", d.Path, line, e.name))
	}
	e, resolved := d.follow(e, line, reach)
	if !resolved {
		return
	}
	for _, part := range []string{"fontFamily", "fontSize"} {
		if value := member(e.value, part); value != nil && d.Format == DTCG {
			if inner, resolved := d.follow(entry{e.name + "." + part, "", value}, line, reach); resolved {
				d.addToken(inner, line)
			}
		}
	}
	d.addToken(e, line)
}

func (d *document) addToken(e entry, line int) {
	if kind := kindOf(e); kind != "" {
		d.add(Token{
			Name: e.name, Kind: kind, Written: asCSS(kind, e.value), Place: finding.Place{Path: d.Path, Line: line},
			OfComponent: strings.HasPrefix(e.name, "components."),
		})
	}
}

func kindOf(e entry) Kind {
	name := strings.ToLower(e.name)
	last := ir.LastPart(name)
	switch {
	case e.declaredType == "color", e.declaredType == "" && (strings.HasPrefix(name, "colors.") || strings.HasSuffix(last, "color")):
		return Colour
	case e.declaredType == "fontFamily", last == "fontfamily":
		return Font
	case e.declaredType != "" && e.declaredType != "dimension":
		return ""
	case strings.HasPrefix(name, "components."), strings.HasPrefix(name, "typography."):
		return kindOfLength(last)
	}
	return kindOfLength(name)
}

// asCSS spells a structured value as a style sheet would.
func asCSS(kind Kind, node *yaml.Node) string {
	texts := func(list *yaml.Node) (all []string) {
		for _, item := range list.Content {
			all = append(all, strings.Replace(item.Value, "none", "0", 1))
		}
		return all
	}
	amount, unit := member(node, "value"), member(node, "unit")
	switch {
	case node.Kind == yaml.SequenceNode:
		return strings.Join(texts(node), ", ")
	case amount != nil && unit != nil:
		return amount.Value + unit.Value
	case kind == Colour && member(node, "components") != nil && member(node, "colorSpace") != nil:
		return colourAsCSS(node, texts(member(node, "components")))
	case kind != Colour && kind != Font && (node.ShortTag() == "!!int" || node.ShortTag() == "!!float"):
		return node.Value + "px"
	}
	return node.Value
}

// colourAsCSS prefers the hex fallback, since components are often rounded.
func colourAsCSS(node *yaml.Node, components []string) string {
	alpha := 1.0
	if given := member(node, "alpha"); given != nil {
		alpha, _ = strconv.ParseFloat(given.Value, 64) // not a number is no colour
	}
	if hex := member(node, "hex"); hex != nil && (alpha == 1 || len(hex.Value) != len("#rrggbb")) {
		return hex.Value
	} else if hex != nil {
		return fmt.Sprintf("%s%02x", hex.Value, int(alpha*255+0.5))
	}
	space := member(node, "colorSpace").Value
	for index, component := range components {
		number, _ := strconv.ParseFloat(component, 64) // likewise
		if space == "srgb" {
			components[index] = fmt.Sprintf("%.0f", number*255)
		} else if index > 0 && (space == "hsl" || space == "hwb") {
			components[index] += "%"
		}
	}
	return fmt.Sprintf("%s(%s / %g)", strings.TrimPrefix(space, "s"), strings.Join(components, " "), alpha)
}
