package testmodel

import (
	"crypto/sha256"
	"encoding/hex"
	"strconv"

	"github.com/lingflow/lingflow/internal/ir"
)

// Digest identifies the test's normalised body, with its decorators and table. It
// is blind to the test's name, layout, comments, docstring and local names.
func (t Test) Digest() string {
	if t.Node.Kind() != ir.Call {
		return Digest(t.Node, ExampleOutput(t.Node))
	}
	var rest string
	for arg := range t.Node.Each(ir.Arg) {
		if arg.Kind() != ir.String && arg.Kind() != ir.Template {
			rest += Digest(arg, "")
		}
	}
	return Digest(t.Node.Child(ir.Callee), rest)
}

// Digest identifies a piece of code and some text that goes with it, apart from
// the code's own name, layout, comments, docstrings and local names.
func Digest(root ir.Node, extra string) string {
	locals := map[string]string{}
	root.Walk(func(node ir.Node) bool {
		bound := node.Role() == ir.Target || (node.Parent().Kind() == ir.List && node.Parent().Role() == ir.Target)
		if node.Kind() == ir.Name && bound && locals[node.Text()] == "" {
			locals[node.Text()] = "$" + strconv.Itoa(len(locals))
		}
		return true
	})
	out := []byte(extra)
	root.Walk(func(node ir.Node) bool {
		text := node.Text()
		switch {
		case node.Role() == ir.Doc:
			return false
		case node == root && node.Kind() == ir.Func:
			text = ""
		case node.Kind() == ir.Name && locals[text] != "":
			text = locals[text]
		}
		children := 0
		for child := range node.Children() {
			if child.Role() != ir.Doc {
				children++
			}
		}
		out = append(append(append(out, byte(node.Kind()), byte(node.Role()), byte(children)), text...), 0)
		return true
	})
	sum := sha256.Sum256(out)
	return hex.EncodeToString(sum[:12])
}
