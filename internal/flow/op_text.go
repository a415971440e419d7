package flow

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/flow/model"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/strs"
)

func (m *machine) textOp(op model.Op, o operation) *value {
	subject := o.at(0)
	switch op {
	case model.Copy:
		m.runCallbacks(o.call)
		return anyOf(m.flatAll(append(slices.Clip(o.operands), cmp.Or(o.more, someConstant))))
	case model.Clean:
		m.runCallbacks(o.call)
		return unknown
	case model.Error:
		return &value{truth: yes, labels: m.flatAll(o.operands).labels}
	case model.WrapError:
		return subject
	case model.Stop:
		m.throw(m.flatAll(o.operands))
		return unknown
	case model.Same:
		if len(subject.objects) > 0 {
			return subject
		}
		return subject.widened()
	case model.Clone:
		return perhaps(m.shallowCopy(subject, nil)).widened()
	case model.Text:
		return m.concat(subject)
	case model.Edit:
		return m.edit(o)
	case model.Number:
		return &value{kind: numeric, fixed: subject.fixed, labels: asNumber(m.flatAll(o.operands).labels)}
	case model.Length:
		return lengthOf(subject)
	case model.Format:
		return m.formatOp(o)
	case model.Join:
		return m.joinOp(o)
	case model.JoinPath, model.Normalize:
		return m.joinPath(o, op == model.Normalize)
	case model.Concat:
		return m.concatOp(o)
	case model.Replace, model.ReplaceFirst, model.ReplacePattern:
		return m.replaceOp(op, o)
	case model.SplitText:
		if labels := m.flat(subject).labels; o.name == "splitext" && len(labels) > 0 {
			return m.newList(labelled(derived(labels, "stem")), labelled(madeSafe(partOf(labels, m.callKey(o.call)), model.Path)))
		}
		return m.lastPart(o)
	case model.CharAt:
		return m.lookUp(subject, o.at(1), o.node)
	}
	return readAs(op, labelled(partOf(m.flat(subject).labels, "host")))
}

func (m *machine) edit(o operation) *value {
	text := m.concat(o.at(0)).widened()
	switch {
	case o.name == "stringify":
		return text.safeFor(jsonText)
	case (o.name == "strip" || o.name == "lstrip") && strings.Contains(o.at(1).text, "/"):
		return text.safeFor(relative)
	}
	return text
}

// lastPart is a split at a slash or a dot of which only the last part is taken, as a file's
// name or extension is. It is nil for any other split.
func (m *machine) lastPart(o operation) *value {
	use, separator := o.node.Parent(), o.at(1)
	taken := use.Child(ir.Key).Source()
	fromRight := o.name == "rsplit" && o.at(2).number == 1
	isLast := (taken == "1" && fromRight) || ((taken == "-1" || use.Text() == "pop") && (fromRight || len(o.operands) == 2))
	if !isLast || len(o.at(0).labels) == 0 || (len(o.operands) > 1 && separator.text != "/" && separator.text != ".") {
		return nil
	}
	return labelled(madeSafe(partOf(o.at(0).labels, m.callKey(o.call)), model.Path))
}

func lengthOf(v *value) *value {
	if text, constant := v.constantText(); constant && isASCII(text) {
		return numberValue(float64(len(text)))
	}
	if all, known := items(v); known {
		return numberValue(float64(len(all)))
	}
	return &value{kind: numeric, fixed: v.fixed, labels: asNumber(v.labels)}
}

func (m *machine) formatOp(o operation) *value {
	if len(o.operands) > 1 && slices.ContainsFunc(o.at(0).names, func(name string) bool { return strings.Contains(name, "Locale") }) {
		o.operands = o.after(0)
	}
	format, args := m.flat(o.at(0)), o.after(0)
	if o.more != nil {
		args = append(slices.Clip(args), o.more)
	}
	return m.format(format, args, cmp.Or(o.named, someConstant), m.language != ir.Python && !strings.Contains(format.text, "{0}"))
}

// joinOp puts a list's elements together. The separator is whichever operand is not the list.
func (m *machine) joinOp(o operation) *value {
	elements, separator := o.at(0), o.at(1)
	if m.language == ir.Python || m.language == ir.Java {
		elements, separator = separator, elements
	}
	all, known := items(elements)
	if len(o.operands) > 2 {
		all, known = o.after(0), true
	}
	if !known {
		element := m.flat(m.iterate(elements, o.node))
		all = []*value{element, element}
	}
	var parts []*value
	for i, element := range all {
		if i > 0 {
			parts = append(parts, separator)
		}
		parts = append(parts, element)
	}
	return m.concat(parts...).widened()
}

func (m *machine) joinPath(o operation, normalizes bool) *value {
	var parts []*value
	for i, part := range append(slices.Clip(o.operands), cmp.Or(o.more, textValue(""))) {
		if i > 0 && i < len(o.operands) {
			if parts = append(parts, textValue("/")); m.takesRoot(o) {
				part = asLaterPath(part)
			}
		}
		parts = append(parts, part)
	}
	path := m.concat(parts...).widened().clone()
	path.kind = anything
	if o.onInstance() { // a path's method gives a path
		path.names = o.receiver.names
	}
	if normalizes {
		if m.language == ir.Go && strs.HasPrefix(path.text, "/"+hole, "//"+hole) { // Clean("/" + name) cannot climb above its root
			path.labels = madeSafe(path.labels, model.Path)
		}
		path.labels = relabel(path.labels, func(l *label) { l.flags = l.flags&^confined | normalized })
	}
	return path
}

func (m *machine) concatOp(o operation) *value {
	if !isList(o.at(0)) {
		return m.concat(o.operands...)
	}
	all := m.newList()
	for _, part := range o.operands {
		if isList(part) {
			m.extend(all.objects[0], part, o.node)
		} else {
			m.push(all.objects[0], part, true)
		}
	}
	return all
}

func (m *machine) replaceOp(op model.Op, o operation) *value {
	text, old, replacement := o.at(0), o.at(1), o.at(2)
	if isDictionary(text) {
		return m.containerOp(model.Put, o)
	}
	if len(o.operands) > 3 && text.objects != nil { // a builder's range
		return m.containerOp(model.Write, operation{o.call, []*value{text, o.at(3)}, o.place})
	}
	if callable(replacement) {
		replacement = m.callBack(replacement, o.node, unknown)
	}
	matchesOnce := old.kind == regexKind && strings.HasPrefix(old.text, "^") && !strings.Contains(old.text, "|")
	if !matchesOnce && ((op == model.ReplaceFirst && old.number == 0) || m.replacesOnlySome(o)) { // no g flag, or a count
		old = unknown
	}
	return m.replaced(text, old, replacement, op == model.ReplacePattern, o.node)
}

func (m *machine) replacesOnlySome(o operation) bool {
	position := 3
	if o.onInstance() {
		position--
	}
	count := first(m.slots(o.call, []model.Slot{{Position: position}, {Position: model.ByKeyword, Keyword: "count"}}))
	return count != nil && (!count.exact || count.number > 0)
}

// replaced returns a text with every occurrence of something taken out or escaped.
func (m *machine) replaced(text, old, replacement *value, isPattern bool, at ir.Node) *value {
	text = m.flat(text)
	var safe model.Class
	switch {
	case text.fixed:
	case isPattern || old.kind == regexKind:
		if parsed := parsePattern(old); parsed != nil {
			safe = ruledOut(parsed)
		}
		if strs.Contains(old.text, `\.\./`, `\.\.\/`) {
			safe &^= model.Path | noDots
		}
		if strings.HasPrefix(old.text, "^") && !strs.HasSuffix(old.text, "+", "*") { // a second slash stays
			safe &^= relative
		}
	case old.exact && !strings.Contains(old.text, "../"): // taking "../" out of "....//" leaves one
		safe = safeWithout(old.text)
	}
	if (old.text == `"` || old.text == "`") && replacement.text == old.text+old.text { // an identifier's quoting
		safe |= model.SQL
	}
	if strings.HasPrefix(replacement.text, `\`) { // a script's escape, and not a page's
		safe &^= noTag
	}
	if safe&model.XSS != 0 {
		text = text.withLabels(m.labelsOrStored(text, at))
	}
	inserted := inText(m.flat(replacement).labels, "", true, true)
	return &value{
		kind: textual, text: text.text, fixed: text.fixed && replacement.fixed,
		labels: joinLabels(madeSafe(text.labels, safe|textOnly), inserted),
	}
}
