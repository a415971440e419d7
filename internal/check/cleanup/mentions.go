package cleanup

import (
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/strs"
)

// findMentions notes every name that the file uses, under the symbol whose code uses it.
func (s *surveyor) findMentions() {
	m := mentionWalker{surveyor: s, own: fileSpace(s.file.Path), inPackage: packageSpace(s.file.Path), dispatching: map[string]bool{}}
	next := 0
	for id := range s.file.Len() {
		for s.owner > 0 && !s.file.Node(s.symbols[s.owner-1].node).Contains(s.file.Node(id)) {
			s.owner = s.symbols[s.owner-1].parent
		}
		if next < len(s.symbols) && s.symbols[next].node == id {
			next++
			s.owner = next
		}
		m.visit(s.file.Node(id))
	}
	for index, found := range s.symbols {
		if s.runsAnyway(found) {
			others := slices.DeleteFunc(s.mentioned[index+1], func(k key) bool { return k == inText.key(found.name) }) // T = TypeVar("T")
			s.mentioned[found.parent], s.mentioned[index+1] = append(s.mentioned[found.parent], others...), nil
		}
	}
	s.owner = 0
	for _, comment := range s.file.Comments {
		m.comment(s.file.Slice(comment))
	}
	for _, found := range s.symbols {
		if m.dispatching[found.class] || (found.class == "" && s.evaluating[s.file.Root()]) {
			m.add(m.own.key(found.name))
		}
	}
	s.symbols = append(s.symbols, m.attributes...)
	for index, c := range s.classes {
		if m.dispatching[c.name] { // it reaches the methods of its subclasses too
			s.classes[index].bases = append(s.classes[index].bases, unknownBase)
		}
	}
}

// runsAnyway reports whether a symbol's code counts even if nothing refers to it: an
// initialiser runs, and a suppression says that something unseen is the user.
func (s *surveyor) runsAnyway(found symbol) bool {
	node := s.file.Node(found.node)
	return (found.kind == aVariable && !pure(node, true)) ||
		slices.ContainsFunc(s.commentsOn(node), func(comment ir.Span) bool { return strings.Contains(s.file.Slice(comment), "lingflow:ignore unused-") })
}

type mentionWalker struct {
	*surveyor
	own, inPackage space
	// dispatching are the classes that look up their own members by a name that they compute.
	dispatching map[string]bool
	attributes  []symbol
	// recent drops most repeats, for less than sorting would cost.
	recent [1024]struct {
		key   key
		owner int32
	}
}

func (m *mentionWalker) add(k key) {
	if last := &m.recent[k>>1%key(len(m.recent))]; last.key != k || (last.owner != int32(m.owner) && last.owner != 0) {
		last.key, last.owner, m.mentioned[m.owner] = k, int32(m.owner), append(m.mentioned[m.owner], k)
	}
}

func (m *mentionWalker) visit(node ir.Node) {
	switch node.Kind() {
	case ir.Name:
		if !m.listsExport(node) {
			m.name(node)
		}
	case ir.Member:
		m.member(node)
	case ir.Label:
		if !m.listsExport(node) && !m.makesProperty(node) {
			m.word(node.Text(), asMember)
		}
	case ir.TypeName:
		how := asName
		for part := range strings.SplitSeq(node.Text(), ".") {
			m.word(part, how)
			how = asMember
		}
	case ir.String:
		m.text(node)
	case ir.Func:
		m.function(node)
	case ir.Param:
		if m.test && m.file.Language == ir.Python { // pytest finds a fixture by a parameter's name
			m.word(node.Text(), asName)
		}
	case ir.Import, ir.Export:
		m.imported(node)
	case ir.Call:
		m.call(node)
	case ir.Index:
		if m.file.Language == ir.JavaScript {
			m.lookUp(node.Child(ir.Object), node.Child(ir.Key))
		}
	case ir.Element:
		m.jsx = true
	case ir.Return, ir.Throw, ir.Jump:
		m.findUnreachable(node)
	}
}

func (m *mentionWalker) listsExport(node ir.Node) bool {
	return len(m.exports) > 0 && node.Parent().Kind() == ir.Export && node.Parent().Child(ir.Key).Text() == node.Text() && m.exports[node.Text()]
}

// makesProperty reports whether a label is the key of a JavaScript object, and not of a pattern that takes one apart.
func (m *mentionWalker) makesProperty(label ir.Node) bool {
	return m.file.Language == ir.JavaScript && label.Parent().Kind() == ir.Pair && !resolve.Binder(label.Next()).OK()
}

// word notes a name whose definition may be in any file.
func (m *mentionWalker) word(text string, how spelling) {
	if text == "" {
		return
	}
	hash := hashOf(text)
	if m.file.Language == ir.Go {
		m.goWord(text, hash, how)
		return
	}
	m.add(inCode.keyOf(hash))
	m.ownWord(text, how)
}

func (m *mentionWalker) goWord(text string, hash uint64, how spelling) {
	if strs.IsCapitalised(text) {
		m.add(inCode.keyOf(hash))
	} else {
		m.add(m.inPackage.keyOf(hash))
	}
	if how == asName && !m.spelled[text] {
		m.spelled[text] = true
	}
}

// ownWord notes a name that means something in this file alone.
func (m *mentionWalker) ownWord(text string, how spelling) {
	if m.defined[text]&how != 0 {
		m.add(m.own.key(text))
		if how == asName {
			m.spelled[text] = true
		}
	}
}

func (m *mentionWalker) name(node ir.Node) {
	variable, by := m.bindings.Of(node), resolve.Binder(node)
	if kind := by.Kind(); by.OK() && kind != ir.Delete && kind != ir.Outer && (kind != ir.Assign || by.Text() == "=") {
		// Storing in a variable is no use of it, but what is stored in has to stay.
		if variable != nil && (variable.Defs[0] == node || variable.Local()) || kind == ir.Import {
			return
		}
	} else if variable != nil {
		m.read[variable] = true
	}
	switch language := m.file.Language; {
	case variable == nil:
		m.word(node.Text(), asName)
	case variable.Local():
	case language == ir.Go || language == ir.Java || m.script || variable.Scope.Kind() == ir.Class:
		m.word(node.Text(), asName)
	default:
		m.ownWord(node.Text(), asName)
	}
	if module := moduleOf(variable); module != "" && node.Role() != ir.Callee && (node.Role() != ir.Object || node.Parent().Kind() != ir.Member) {
		if m.add(moduleSpace(module).key(usedAsValue)); m.file.Language == ir.JavaScript {
			m.add(moduleSpace(module).key(allMembers))
		}
	}
}

// moduleOf returns the name of the module that a variable may stand for, or "".
func moduleOf(variable *resolve.Variable) string {
	if variable == nil || variable.Defs[0].Kind() != ir.Import {
		return ""
	}
	switch node := variable.Defs[0]; {
	case node.File().Language == ir.JavaScript && !node.Child(ir.Key).OK():
		return stemOf(node.Text())
	case node.File().Language != ir.Python:
		return ""
	case node.Child(ir.Key).OK():
		return node.Child(ir.Key).Text()
	default:
		return ir.LastPart(node.Text())
	}
}

func (m *mentionWalker) member(node ir.Node) {
	if m.file.Language != ir.Python {
		m.word(node.Text(), asMember)
		return
	}
	if found, ok := m.attribute(node); ok {
		m.attributes, m.declared = append(m.attributes, found), append(m.declared, asDeclared.key(found.name))
		return
	}
	m.word(node.Text(), asMember)
	switch object := node.Child(ir.Object); object.Kind() {
	case ir.Name:
		if module := moduleOf(m.bindings.Of(object)); module != "" {
			m.add(moduleSpace(module).key(node.Text()))
		}
	case ir.Member:
		if moduleOf(m.bindings.Of(rootOf(object))) != "" {
			m.add(moduleSpace(object.Text()).key(node.Text()))
		}
	}
}

// function makes a method that is declared or registered keep those that share its name.
func (m *mentionWalker) function(node ir.Node) {
	if node.Text() == "" {
		return
	}
	if m.owner > 0 && m.symbols[m.owner-1].node == node.ID() {
		return
	}
	m.declared = append(m.declared, asDeclared.key(node.Text()))
	if node.Parent().Role() == ir.Body && node.Parent().Parent().Kind() != ir.Func && !node.Has(ir.Constructor) {
		m.word(node.Text(), asMember)
	}
}

func (m *mentionWalker) imported(node ir.Node) {
	module, taken := ir.LastPart(node.Text()), node.Child(ir.Key).Text()
	switch m.file.Language {
	case ir.JavaScript:
		if taken == "*" || (node.Kind() == ir.Export && node.Child(ir.Value).Text() == "*") {
			m.add(moduleSpace(stemOf(node.Text())).key(allMembers))
		}
	case ir.Python:
		m.add(moduleSpace(module).key(taken))
		if taken != "" && strings.HasSuffix(m.file.Path, "/__init__.py") { // see [usage.passedOver]
			m.add(m.inPackage.key(module + ".py"))
		}
	case ir.Java:
		for part := range strings.SplitSeq(node.Text(), ".") {
			if strs.IsCapitalised(part) {
				m.word(part, asMember)
			}
		}
	}
}

func (m *mentionWalker) call(node ir.Node) {
	callee := node.Child(ir.Callee)
	switch name := callee.Text(); {
	case callee.Kind() != ir.Name || m.file.Language == ir.Go:
	case name == "require" || name == "import":
		if resolve.Binder(node.Parent().Child(ir.Target).First().Child(ir.Value)) != node.Parent() { // unless it is taken apart at once
			m.add(moduleSpace(stemOf(node.Child(ir.Arg).Text())).key(allMembers))
		}
	case name == "getattr":
		m.lookUp(node.Child(ir.Arg), node.Nth(ir.Arg, 1))
	case m.evaluators.Has(name) && (name != "vars" || !node.Child(ir.Arg).OK()):
		for scope := node; scope.OK(); {
			scope = scope.Enclosing(ir.Func, ir.Module)
			if m.evaluating[scope] = true; name == "locals" || name == "vars" {
				break
			}
		}
	}
}

// lookUp notes a module, or the class around it, from which code takes a member by a name that could be any.
func (m *mentionWalker) lookUp(object, name ir.Node) {
	if kind := name.Kind(); kind == ir.String || kind == ir.Number || (len(name.First().Text()) > 1 && name.First().Kind() == ir.String && startsComputedName(name.First())) {
		return
	}
	if module := moduleOf(m.bindings.Of(object)); module != "" {
		m.add(moduleSpace(module).key(anyMember))
	}
	if kind := object.Kind(); kind == ir.This || kind == ir.Name {
		if class := object.Enclosing(ir.Class).Text(); class != "" && (object.Text() == class || strs.OneOf(object.Text(), "this", "self", "cls")) {
			m.dispatching[class] = true
		}
	}
}
