package ir

import (
	"strconv"
	"strings"
)

// String returns the subtree as an S-expression, for tests and debugging:
//
//	(Call callee:(Name "f") arg:(Spread +named value:(Name "options")))
//
// The role Item is left out, and each statement starts a line.
func (n Node) String() string {
	var out strings.Builder
	n.dump(&out, 0)
	return out.String()
}

func (n Node) dump(out *strings.Builder, indent int) {
	out.WriteString("(" + n.Kind().String())
	if text := n.Text(); text != "" {
		out.WriteString(" " + strconv.Quote(text))
	}
	if n.Flags() != 0 {
		out.WriteString(" " + n.Flags().String())
	}
	gap := " "
	if kind := n.Kind(); kind == Module || kind == Block || kind == Switch {
		indent++
		gap = "\n" + strings.Repeat("  ", indent)
	}
	for child := range n.Children() {
		out.WriteString(gap)
		if child.Role() != Item {
			out.WriteString(child.Role().String() + ":")
		}
		child.dump(out, indent)
	}
	out.WriteByte(')')
}

func (k Kind) String() string { return kindNames[k] }

func (r Role) String() string { return roleNames[r] }

func (f Flag) String() string {
	var out strings.Builder
	for bit, name := range flagNames {
		if f&(1<<bit) != 0 {
			out.WriteString("+" + name)
		}
	}
	return out.String()
}

var kindNames = [...]string{
	None: "None", Module: "Module", Imports: "Imports", Import: "Import", Export: "Export",
	Class: "Class", Func: "Func", Param: "Param", TypeName: "TypeName", Block: "Block",
	Assign: "Assign", Return: "Return", If: "If", Loop: "Loop", ForEach: "ForEach", Switch: "Switch",
	Case: "Case", Try: "Try", Catch: "Catch", Throw: "Throw", With: "With", Jump: "Jump",
	Labeled: "Labeled", Assert: "Assert", Delete: "Delete", Outer: "Outer", Defer: "Defer",
	Pass: "Pass", Name: "Name", Label: "Label", This: "This", Member: "Member", Index: "Index",
	Slice: "Slice", Call: "Call", Pair: "Pair", Spread: "Spread", String: "String", Number: "Number",
	Bool: "Bool", Null: "Null", Regex: "Regex", Template: "Template", Binary: "Binary", Unary: "Unary",
	Choice: "Choice", List: "List", Map: "Map", Comprehension: "Comprehension", Await: "Await",
	Yield: "Yield", Cast: "Cast", Element: "Element", Other: "Other", Error: "Error",
}

var roleNames = [...]string{
	Item: "item", Target: "target", Value: "value", Type: "type", Callee: "callee", Arg: "arg",
	Object: "object", Key: "key", Left: "left", Right: "right", Test: "test", Then: "then",
	Else: "else", Body: "body", Init: "init", Post: "post", Parameter: "parameter", Result: "result",
	Receiver: "receiver", Decorator: "decorator", Base: "base", Handler: "handler", Finally: "finally",
	Pattern: "pattern", Doc: "doc", Mention: "mention",
}

var flagNames = [...]string{
	"declares", "hoisted", "constant", "static", "exported", "private", "abstract", "async",
	"constructor", "accessor", "arrow", "new", "rest", "named", "field", "tuple", "implicit",
	"bodyFirst", "fallsThrough", "dotted", "typeOnly", "optional", "bytes",
}
