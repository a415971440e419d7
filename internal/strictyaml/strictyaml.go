// Package strictyaml reads the YAML files that users write. Every error names
// the file, the line and the valid choices.
//
// [Decode] fills a value by reflection. mapping.go reads keys, and syntax.go explains
// what the parser refuses.
package strictyaml

import (
	"encoding"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/repo"
)

// Error is a fault at one line of a file.
type Error struct {
	File    string
	Line    int
	Message string
}

func (e *Error) Error() string { return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Message) }

// Line is where a struct's mapping starts. A field of this type, embedded or not, receives it.
type Line int

// Validator is a type that checks itself once it is decoded. Its error is given
// the line of the value.
type Validator interface{ Validate() error }

// Decode reads a YAML or JSON file into out, which is a pointer. What the file
// leaves out keeps its value.
//
// Keys are the `yaml` tags of a struct's fields. The tag `choices:"a,b"` limits a
// string, in any case, and `required:"true"` demands a key. One value stands for
// a list of one. Types may implement [encoding.TextUnmarshaler] and [Validator];
// a field of type [yaml.Node] keeps its part for [DecodeNode].
func Decode(file string, raw []byte, out any) error {
	text := joinSurrogates(repo.Decode(raw))
	decoder := yaml.NewDecoder(strings.NewReader(text))
	var document, extra yaml.Node
	if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
		return nil
	} else if err != nil {
		return syntaxError(file, text, err)
	}
	if err := decoder.Decode(&extra); err != nil && !errors.Is(err, io.EOF) {
		return syntaxError(file, text, err)
	}
	if len(extra.Content) > 0 && !isNull(extra.Content[0]) {
		return &Error{file, extra.Content[0].Line, "a second document starts here; the file holds only one"}
	}
	if len(document.Content) == 0 {
		return nil
	}
	return DecodeNode(file, document.Content[0], out)
}

// DecodeNode is Decode for a part of a file.
func DecodeNode(file string, node *yaml.Node, out any) error {
	d := decoder{file: file}
	return d.value(node, reflect.ValueOf(out).Elem(), "the file", "")
}

// Limits that stop a small file whose aliases unfold without end.
const (
	maxValues = 2_000_000
	maxDepth  = 100
)

type decoder struct {
	file          string
	values, depth int
}

// enter counts a step into a node. Unless it fails, call leave afterwards.
func (d *decoder) enter(node *yaml.Node) error {
	d.values, d.depth = d.values+1, d.depth+1
	switch {
	case d.values > maxValues:
		return d.fail(node, "the file holds more than %d values", maxValues)
	case d.depth > maxDepth:
		return d.fail(node, "this is more than %d levels deep; does an alias stand inside its own anchor?", maxDepth)
	}
	return nil
}

func (d *decoder) leave() { d.depth-- }

func (d *decoder) fail(node *yaml.Node, format string, args ...any) error {
	return &Error{d.file, node.Line, fmt.Sprintf(format, args...)}
}

// followed returns what an alias stands for, or else the node itself.
func followed(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

func isNull(node *yaml.Node) bool {
	node = followed(node)
	return node.Kind == 0 || (node.Kind == yaml.ScalarNode && node.ShortTag() == "!!null")
}

// itemsOf returns a list's items. One value stands for a list of one.
func itemsOf(node *yaml.Node) []*yaml.Node {
	if node = followed(node); node.Kind == yaml.SequenceNode {
		return lists.Filter(node.Content, func(item *yaml.Node) bool { return !isNull(item) })
	}
	return []*yaml.Node{node}
}

func (d *decoder) value(node *yaml.Node, out reflect.Value, name, choices string) error {
	if err := d.enter(node); err != nil {
		return err
	}
	defer d.leave()
	if node = followed(node); isNull(node) {
		return nil
	}
	if out.Kind() == reflect.Pointer {
		if out.IsNil() {
			out.Set(reflect.New(out.Type().Elem()))
		}
		out = out.Elem()
	}
	if err := d.fill(node, out, name, choices); err != nil {
		return err
	}
	if validator, ok := out.Addr().Interface().(Validator); ok {
		if err := validator.Validate(); err != nil {
			return d.fail(node, "%v", err)
		}
	}
	return nil
}

func (d *decoder) fill(node *yaml.Node, out reflect.Value, name, choices string) error {
	switch target := out.Addr().Interface().(type) {
	case *yaml.Node:
		*target = *node
		return nil
	case encoding.TextUnmarshaler:
		if node.Kind != yaml.ScalarNode {
			return d.fail(node, "%s must be a single value", name)
		}
		if err := target.UnmarshalText([]byte(strings.TrimSpace(node.Value))); err != nil {
			return d.fail(node, "%s: %v", name, err)
		}
		return nil
	}
	switch out.Kind() {
	case reflect.Struct:
		return d.structure(node, out, name)
	case reflect.Map:
		return d.mapping(node, out, name, choices)
	case reflect.Slice:
		return d.list(node, out, name, choices)
	case reflect.String:
		return d.text(node, out, name, choices)
	}
	fractional := out.CanInt() && node.ShortTag() == "!!float" && out.Type().PkgPath() != "time"
	if fractional || node.Decode(out.Addr().Interface()) != nil {
		return d.fail(node, "%s must be %s, not %s", name, expected(out), shown(node))
	}
	return nil
}

func (d *decoder) text(node *yaml.Node, out reflect.Value, name, choices string) error {
	if node.Kind != yaml.ScalarNode {
		return d.fail(node, "%s must be text, not %s; quote it if it holds \": \" or starts with a bracket", name, shown(node))
	}
	if choices == "" {
		out.SetString(node.Value)
		return nil
	}
	valid := strings.Split(choices, ",")
	index := slices.IndexFunc(valid, func(choice string) bool { return strings.EqualFold(choice, strings.TrimSpace(node.Value)) })
	if index < 0 {
		return d.fail(node, "%s cannot be %q; choose from %s", name, node.Value, strings.Join(valid, ", "))
	}
	out.SetString(valid[index])
	return nil
}

func (d *decoder) list(node *yaml.Node, out reflect.Value, name, choices string) error {
	items := itemsOf(node)
	out.Set(reflect.MakeSlice(out.Type(), len(items), len(items)))
	for index, item := range items {
		if err := d.value(item, out.Index(index), "an item of "+name, choices); err != nil {
			return err
		}
	}
	return nil
}

func expected(out reflect.Value) string {
	switch {
	case out.Type().PkgPath() == "time":
		return "a duration such as 90s or 10m"
	case out.Kind() == reflect.Bool:
		return "true or false"
	case out.CanFloat():
		return "a number"
	}
	return "a whole number"
}

func shown(node *yaml.Node) string {
	switch node.Kind {
	case yaml.MappingNode:
		return "keys with values"
	case yaml.SequenceNode:
		return "a list"
	}
	return fmt.Sprintf("%q", node.Value)
}
