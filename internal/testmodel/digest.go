package testmodel

import (
	"crypto/sha256"
	"encoding/binary"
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

// Digest identifies a piece of code and some text that goes with it. It is blind to layout, comments,
// docstrings and the names of local variables, and to the name and modifiers of a Func that is the root.
func Digest(root ir.Node, extra string) string {
	locals := localNames(root)
	out := []byte(extra)
	root.Walk(func(node ir.Node) bool {
		text, flags := node.Text(), node.Flags()&meaningfulFlags
		switch {
		case node.Role() == ir.Doc:
			return false
		case node == root && node.Kind() == ir.Func:
			text, flags = "", 0
		case node.Kind() == ir.Name && locals[text] != "":
			text = locals[text]
		}
		children := 0
		for child := range node.Children() {
			if child.Role() != ir.Doc {
				children++
			}
		}
		out = append(out, byte(node.Kind()), byte(node.Role()), byte(children))
		out = append(append(out, text...), 0)
		if flags != 0 {
			out = binary.LittleEndian.AppendUint32(out, uint32(flags))
		}
		return true
	})
	sum := sha256.Sum256(out)
	return hex.EncodeToString(sum[:12])
}

// meaningfulFlags leaves out the modifiers that are a matter of style, such as let for var.
const meaningfulFlags = ^(ir.Declares | ir.Hoisted | ir.Constant | ir.Arrow | ir.Implicit)

// localNames numbers the variables that are assigned inside functions.
func localNames(root ir.Node) map[string]string {
	locals := map[string]string{}
	for name := range root.Find(ir.Name) {
		isTarget := name.Role() == ir.Target || name.Parent().Kind() == ir.List && name.Parent().Role() == ir.Target
		if isTarget && locals[name.Text()] == "" && name.Enclosing(ir.Func, ir.Class).Kind() == ir.Func {
			locals[name.Text()] = "$" + strconv.Itoa(len(locals))
		}
	}
	return locals
}
