package setup

import (
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
)

// addToYAML puts lines first under a path of keys, and makes the keys that are missing.
func addToYAML(path []string, lines ...string) func(string) (string, error) {
	return func(text string) (string, error) {
		if foreignLine(text) != "" {
			return text, nil
		}
		text, err := removeBlock(text)
		if err != nil {
			return "", err
		}
		var root yaml.Node
		if err := yaml.Unmarshal([]byte(text), &root); err != nil {
			return "", fmt.Errorf("this is not valid YAML: %w", err)
		}
		at, indent, missing := len(text), 0, path
		for node := firstChild(&root); len(missing) > 0; missing = missing[1:] {
			key, value := entryOf(node, missing[0])
			if key == nil {
				break
			}
			node, at, indent = value, endOfLine(text, key.Line), key.Column+1
			if len(value.Content) > 0 {
				indent = value.Column - 1
			}
		}
		block := lines
		for _, key := range slices.Backward(missing) {
			block = strings.Split(key+":\n  "+strings.Join(block, "\n  "), "\n")
		}
		text = putBlock(text, at, strings.Repeat(" ", indent), block...)
		if yaml.Unmarshal([]byte(text), new(any)) != nil {
			return "", fmt.Errorf("write %s as an indented block, or add this to it yourself:\n%s", strings.Join(path, "."), strings.Join(lines, "\n"))
		}
		return text, nil
	}
}

func firstChild(node *yaml.Node) *yaml.Node {
	if len(node.Content) == 0 {
		return node
	}
	return node.Content[0]
}

func entryOf(node *yaml.Node, name string) (key, value *yaml.Node) {
	if node.Kind == yaml.MappingNode {
		for pair := range slices.Chunk(node.Content, 2) {
			if pair[0].Value == name {
				return pair[0], pair[1]
			}
		}
	}
	return nil, nil
}

func endOfLine(text string, number int) (offset int) {
	for line := range strings.Lines(text) {
		if offset, number = offset+len(line), number-1; number == 0 {
			break
		}
	}
	return offset
}
