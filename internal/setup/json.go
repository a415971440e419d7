package setup

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// document is a JSON file that is edited in place, so that its order and layout stay.
type document struct {
	root hujson.Value
	// indent is one level, or "" in a file of one line.
	indent string
}

func parseDocument(text string) (*document, error) {
	if strings.TrimSpace(text) == "" {
		text = "{}\n"
	}
	root, err := hujson.Parse([]byte(text))
	if err != nil {
		return nil, fmt.Errorf("this is not valid JSON: %s", strings.TrimPrefix(err.Error(), "hujson: "))
	}
	object, ok := root.Value.(*hujson.Object)
	if !ok {
		return nil, errors.New("this is not a JSON object")
	}
	d := &document{root: root, indent: "  "}
	if len(object.Members) > 0 {
		before := string(object.Members[0].Name.BeforeExtra)
		if d.indent = ""; strings.Contains(before, "\n") {
			d.indent = cmp.Or(before[strings.LastIndex(before, "\n")+1:], "  ")
		}
	}
	return d, nil
}

// String is "" for a document with nothing left in it.
func (d *document) String() string {
	if text := d.root.String(); strings.Join(strings.Fields(text), "") != "{}" {
		return text
	}
	return ""
}

// member returns an object's member, or nil. Of two with one name, hosts read the last.
func member(value *hujson.Value, name string) *hujson.Value {
	members := membersOf(value)
	for index := range slices.Backward(members) {
		if textOf(&members[index].Name) == name {
			return &members[index].Value
		}
	}
	return nil
}

func membersOf(value *hujson.Value) []hujson.ObjectMember {
	if value != nil {
		if object, ok := value.Value.(*hujson.Object); ok {
			return object.Members
		}
	}
	return nil
}

func elementsOf(value *hujson.Value) []hujson.Value {
	if value != nil {
		if array, ok := value.Value.(*hujson.Array); ok {
			return array.Elements
		}
	}
	return nil
}

func textOf(value *hujson.Value) string {
	if value != nil {
		if literal, ok := value.Value.(hujson.Literal); ok {
			return literal.String()
		}
	}
	return ""
}

// insert puts a value at a path of names, and makes what is missing on the way.
// A last name of "" appends to an array.
func (d *document) insert(value any, path ...string) error {
	at, depth := &d.root, 0
	for ; depth < len(path)-1 && member(at, path[depth]) != nil; depth++ {
		at = member(at, path[depth])
	}
	for _, name := range slices.Backward(path[depth+1:]) {
		if name == "" {
			value = []any{value}
		} else {
			value = map[string]any{name: value}
		}
	}
	item, err := d.encode(value, depth+1)
	if err != nil {
		return err
	}
	array, isArray := at.Value.(*hujson.Array)
	object, isObject := at.Value.(*hujson.Object)
	switch {
	case isArray && path[depth] == "":
		item.BeforeExtra, array.AfterExtra = d.newline(depth+1), d.closing(array.AfterExtra, len(array.Elements), depth)
		array.Elements = append(array.Elements, item)
	case isObject && path[depth] != "":
		item.BeforeExtra, object.AfterExtra = hujson.Extra(" "), d.closing(object.AfterExtra, len(object.Members), depth)
		name := hujson.Value{BeforeExtra: d.newline(depth + 1), Value: hujson.String(path[depth])}
		object.Members = append(object.Members, hujson.ObjectMember{Name: name, Value: item})
	default:
		return fmt.Errorf("%s holds the wrong kind of value; mend or remove it", strings.Join(path[:depth], "."))
	}
	return nil
}

func (d *document) encode(value any, depth int) (hujson.Value, error) {
	var raw bytes.Buffer
	encoder := json.NewEncoder(&raw)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(strings.Repeat(d.indent, depth), d.indent)
	if err := encoder.Encode(value); err != nil {
		return hujson.Value{}, err
	}
	return hujson.Parse(bytes.TrimSpace(raw.Bytes()))
}

func (d *document) newline(depth int) hujson.Extra {
	if d.indent == "" {
		return nil
	}
	return hujson.Extra("\n" + strings.Repeat(d.indent, depth))
}

func (d *document) closing(old hujson.Extra, items, depth int) hujson.Extra {
	if items == 0 && len(bytes.TrimSpace(old)) == 0 {
		return d.newline(depth)
	}
	return old
}

// prune removes the items of an array or object for which drop holds, which may
// itself edit them, and reports whether that left it empty.
func prune(value *hujson.Value, drop func(name string, item *hujson.Value) bool) (emptied bool) {
	if value == nil {
		return false
	}
	switch container := value.Value.(type) {
	case *hujson.Array:
		container.Elements, emptied = without(container.Elements, func(item *hujson.Value) (string, *hujson.Value) { return "", item }, drop)
	case *hujson.Object:
		container.Members, emptied = without(container.Members, func(m *hujson.ObjectMember) (string, *hujson.Value) { return textOf(&m.Name), &m.Value }, drop)
	}
	return emptied
}

func without[T any](items []T, open func(*T) (string, *hujson.Value), drop func(string, *hujson.Value) bool) (kept []T, emptied bool) {
	for index := range items {
		if !drop(open(&items[index])) {
			kept = append(kept, items[index])
		}
	}
	if len(kept) > 0 && len(kept) < len(items) {
		_, last := open(&kept[len(kept)-1])
		last.AfterExtra = nil // or a comma would trail
	}
	return kept, len(kept) == 0 && len(items) > 0
}

// editJSON turns an edit of a document into one of its text.
func editJSON(change func(*document) error) func(string) (string, error) {
	return func(text string) (string, error) {
		d, err := parseDocument(text)
		if err != nil {
			return "", err
		}
		err = change(d)
		return d.String(), err
	}
}
