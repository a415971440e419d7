package flow

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/flow/model"
	"github.com/lingflow/lingflow/internal/flow/regex"
	"github.com/lingflow/lingflow/internal/flow/view"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/lists"
)

func (m *machine) applies(when, unless []model.Condition, c *call) bool {
	return lists.Every(when, func(condition model.Condition) bool { return m.holds(condition, c) }) && !m.anyHolds(unless, c)
}

func (m *machine) anyHolds(conditions []model.Condition, c *call) bool {
	return slices.ContainsFunc(conditions, func(condition model.Condition) bool { return m.holds(condition, c) })
}

func (m *machine) holds(condition model.Condition, c *call) bool {
	return slices.ContainsFunc(condition.Values, func(wanted string) bool {
		switch {
		case condition.Test == model.Marked:
			return m.marks[wanted] != nil && m.marks[wanted].value != nil
		case c == nil:
			return false
		case condition.Test == model.InFile:
			return m.fileHolds(c.node.File(), wanted)
		case condition.Test == model.Named:
			return model.Glob(wanted, path.Base(c.node.File().Path))
		case condition.Test == model.Annotated:
			return annotated(c.node, wanted)
		case condition.Test == model.Later:
			return m.laterHolds(c.node, wanted)
		case condition.Test == model.Chained:
			return c.node.Role() == ir.Object && c.node.Parent().Text() == wanted
		case condition.Test == model.Requires:
			return m.requires(c.node, wanted)
		case condition.Test == model.Called:
			return model.Glob(wanted, strings.ToLower(c.receiverNode().Uncalled().Text()))
		case condition.Test == model.Looks:
			return m.looks(wanted, c)
		}
		return slices.ContainsFunc(m.slot(c, condition.Slot), func(v *value) bool { return spelledAs(v, wanted) })
	})
}

type fileText struct {
	file *ir.File
	text string
}

func (m *machine) fileHolds(file *ir.File, text string) bool {
	return memoised(&m.fileTexts, fileText{file, text}, func(fileText) bool { return strings.Contains(file.Whole(), text) })
}

// requires reports whether a line of the nearest requirements.txt starts with a text.
func (m *machine) requires(from ir.Node, text string) bool {
	for folder := range view.FoldersAbove(from.File().Path) {
		if list := m.index.Consult(path.Join(folder, "requirements.txt")); list != nil {
			return strings.Contains("\n"+list.Text().Source, "\n"+text)
		}
	}
	return false
}

// annotated reports whether the function or class around a node has a decorator whose text holds a word.
func annotated(node ir.Node, word string) bool {
	for ; node.OK(); node = node.Enclosing(ir.Func, ir.Class) {
		for decorator := range node.Each(ir.Decorator) {
			if strings.Contains(decorator.Source(), word) {
				return true
			}
		}
	}
	return false
}

// laterHolds reports whether a call's result is kept in a variable, and a later statement
// of the same block sets something of it to a text.
func (m *machine) laterHolds(call ir.Node, text string) bool {
	assignment := call.Parent()
	target := assignment.Child(ir.Target)
	if assignment.Kind() != ir.Assign || target.Kind() != ir.Name {
		return false
	}
	for next := assignment.Next(); next.OK(); next = next.Next() {
		rest, same := strings.CutPrefix(next.Source(), target.Text())
		if same && strings.IndexAny(rest, ".[") == 0 && strings.Contains(rest, text) {
			return true
		}
	}
	return false
}

func spelledAs(v *value, pattern string) bool {
	pattern = strings.ToLower(pattern)
	matches := func(text string) bool { return model.Glob(pattern, strings.ToLower(text)) }
	return matches(outline(v)) || (v.kind == boolean && matches(v.text)) || slices.ContainsFunc(v.names, matches)
}

func (m *machine) looks(look string, c *call) bool {
	if look == "record" {
		return isRecord(first(c.all()))
	}
	if look == "slow-pattern" {
		return slices.ContainsFunc(append(c.all(), cmp.Or(c.receiver, unknown)), func(v *value) bool {
			return (v.kind == regexKind || v.kind == textual) && strings.Contains(v.text, ")") && regex.Backtracks(parsePattern(v))
		})
	}
	given := c.args[:min(len(c.args), 2)]
	if len(given) == 0 {
		given = c.all()
	}
	return slices.ContainsFunc(given, func(v *value) bool {
		switch v = m.flat(v); look {
		case "sql":
			return looksLikeSQL(v.text)
		case "html":
			return looksLikeHTML(v.text)
		}
		return (v.kind == textual || strings.Contains(v.text, "/")) && slices.ContainsFunc(v.labels, func(l label) bool { return l.flags&built != 0 })
	})
}

// isRecord reports whether a value is, or as named arguments holds, one of the program's own objects.
func isRecord(v *value) bool {
	if v != nil && len(v.objects) == 1 && v.objects[0].shape == dictionary {
		v = v.objects[0].contents()
	}
	return v != nil && v.kind == anything && !isList(v) && !isDictionary(v) && (len(v.objects) > 0 || !v.fixed) &&
		!slices.ContainsFunc(v.labels, func(l label) bool { return l.datum.origin != model.Stored })
}
