package secrets

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/redact"
	"github.com/lingflow/lingflow/internal/strs"
)

// usage tells the secrets that a file's code uses from the look-alikes that its documentation is full of.
type usage struct {
	text      string
	tree      *ir.File  // nil outside the subject languages
	strings   []ir.Node // in source order
	rustTests int       // where the tests that end a Rust file start, or -1
}

func usageOf(file *project.Source) *usage {
	u := &usage{text: file.Text().Source, tree: file.IR(), rustTests: -1}
	if u.tree != nil {
		u.strings = slices.SortedFunc(u.tree.Root().Find(ir.String), func(a, b ir.Node) int { return cmp.Compare(a.Span().Start, b.Span().Start) })
	} else if path.Ext(file.Path) == ".rs" {
		u.rustTests = strings.Index(u.text, "\n#[cfg(test)]")
	}
	return u
}

// isInUse reports whether the code really has what the lexical scan saw.
func (u *usage) isInUse(secret redact.Secret) bool {
	if u.tree == nil {
		return !isInListing(u.text[:secret.Start]) && (u.rustTests < 0 || secret.Start < u.rustTests)
	}
	offset := uint32(secret.Start)
	if at, found := slices.BinarySearchFunc(u.strings, offset, func(node ir.Node, offset uint32) int { return locate(node.Span(), offset) }); found {
		return isUsedString(u.strings[at], secret)
	}
	_, inComment := slices.BinarySearchFunc(u.tree.Comments, offset, locate)
	return len(u.tree.Errors) > 0 && !inComment
}

// locate orders a span against an offset, and is 0 if it holds it.
func locate(span ir.Span, offset uint32) int {
	switch {
	case span.End <= offset:
		return -1
	case span.Start > offset:
		return 1
	}
	return 0
}

// isInListing reports whether what follows lead is code that a page displays.
func isInListing(lead string) bool {
	near := lead[max(0, len(lead)-4000):]
	return strings.LastIndex(near, "<pre") > strings.LastIndex(near, "</pre")
}

// isUsedString reports whether the String that holds a secret is a value of the program.
func isUsedString(node ir.Node, secret redact.Secret) bool {
	if node.Role() == ir.Doc || node.Parent().Kind() == ir.Block || node.Parent().Kind() == ir.Module {
		return false
	}
	if secret.Kind == redact.PrivateKey {
		return true
	}
	if isDescription(node) || mentions(finding.ScopeOf(node), "testingconfig", "testconfig", "testsettings") {
		return false
	}
	if secret.Kind != redact.Named || secret.Form == redact.Embedded ||
		secret.Form == redact.Fallback && strings.HasPrefix(node.Text(), "${") {
		return true
	}
	// A name and a value that both lie within one string are a sample, or a message.
	if lead := node.File().Source[node.Span().Start:secret.Start]; strings.Contains(lead, secret.Name) {
		return false
	}
	return !isPrefix(node) && (secret.Form != redact.Paired || isSettingCall(node.Enclosing(ir.Call)))
}

// isDescription reports whether a string is shown to people as help.
func isDescription(node ir.Node) bool {
	for holder := node.Enclosing(ir.Pair, ir.Assign); holder.OK(); holder = holder.Enclosing(ir.Pair, ir.Assign) {
		name := holder.Text()
		if holder.Kind() == ir.Assign {
			name = holder.Child(ir.Target).Text()
		}
		if mentions(name, "example", "placeholder", "description", "help", "usage", "hint", "documentation", "sample") {
			return true
		}
		if holder.Kind() == ir.Assign {
			break
		}
	}
	return false
}

// isPrefix reports whether a string only opens a value that is computed.
func isPrefix(node ir.Node) bool {
	parent := node.Parent()
	return parent.Kind() == ir.Template && parent.Count(ir.Item) > 1 ||
		parent.Kind() == ir.Binary && parent.Text() == "+" && parent.Child(ir.Right).Kind() != ir.String
}

// isSettingCall reports whether a call gets or sets a value by name, as opposed
// to listing two names.
func isSettingCall(call ir.Node) bool {
	callee := call.Child(ir.Callee)
	return mentions(callee.Source(), "env", "config", "setting", "propert", "header", "default") ||
		slices.Contains([]string{"get", "set", "put", "add", "getstring", "string"}, strings.ToLower(callee.Text()))
}

func mentions(name string, parts ...string) bool {
	return strs.Contains(strings.ToLower(name), parts...)
}
