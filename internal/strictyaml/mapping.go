package strictyaml

import (
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
)

type entry struct{ key, value *yaml.Node }

// entries returns a mapping's own pairs, and then those merged in with "<<" whose keys are new.
func (d *decoder) entries(node *yaml.Node, name string) ([]entry, error) {
	if err := d.enter(node); err != nil {
		return nil, err
	}
	defer d.leave()
	if node = followed(node); node.Kind != yaml.MappingNode {
		return nil, d.fail(node, "%s must be keys with values (\"key: value\"), not %s", name, shown(node))
	}
	var entries []entry
	var merged []*yaml.Node
	lineOf := map[string]int{}
	for pair := range slices.Chunk(node.Content, 2) {
		key, value := pair[0], pair[1]
		if line, repeated := lineOf[key.Value]; repeated {
			return nil, d.fail(key, "the key %q is already given at line %d", key.Value, line)
		}
		if lineOf[key.Value] = key.Line; key.ShortTag() == "!!merge" {
			merged = itemsOf(value)
		} else {
			entries = append(entries, entry{key, value})
		}
	}
	for _, source := range merged {
		inherited, err := d.entries(source, "what << merges")
		if err != nil {
			return nil, err
		}
		d.values += len(inherited)
		for _, e := range inherited {
			if _, given := lineOf[e.key.Value]; !given {
				lineOf[e.key.Value], entries = e.key.Line, append(entries, e)
			}
		}
	}
	return entries, nil
}

func (d *decoder) mapping(node *yaml.Node, out reflect.Value, name, choices string) error {
	entries, err := d.entries(node, name)
	if err != nil {
		return err
	}
	if out.IsNil() {
		out.Set(reflect.MakeMap(out.Type()))
	}
	for _, e := range entries {
		key, value := reflect.New(out.Type().Key()).Elem(), reflect.New(out.Type().Elem()).Elem()
		if err := d.value(e.key, key, "a key of "+name, choices); err != nil {
			return err
		}
		if err := d.value(e.value, value, e.key.Value, ""); err != nil {
			return err
		}
		out.SetMapIndex(key, value)
	}
	return nil
}

func (d *decoder) structure(node *yaml.Node, out reflect.Value, name string) error {
	entries, err := d.entries(node, name)
	if err != nil {
		return err
	}
	var keys []string
	var fields []reflect.StructField
	for _, field := range reflect.VisibleFields(out.Type()) {
		key, _, _ := strings.Cut(field.Tag.Get("yaml"), ",")
		if field.Type == reflect.TypeFor[Line]() {
			out.FieldByIndex(field.Index).SetInt(int64(node.Line))
		} else if key != "" && key != "-" {
			keys, fields = append(keys, key), append(fields, field)
		}
	}
	given := make([]bool, len(keys))
	for _, e := range entries {
		index := slices.Index(keys, e.key.Value)
		if index < 0 {
			return d.fail(e.key, "unknown key %q; choose from %s", e.key.Value, strings.Join(keys, ", "))
		}
		given[index] = !isNull(e.value)
		if err := d.value(e.value, out.FieldByIndex(fields[index].Index), e.key.Value, fields[index].Tag.Get("choices")); err != nil {
			return err
		}
	}
	for index, field := range fields {
		if field.Tag.Get("required") != "" && !given[index] {
			return d.fail(node, "%s lacks the key %q", name, keys[index])
		}
	}
	return nil
}
