package flow

import (
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/flow/model"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/resolve"
)

// checkCall reports the data that a call's sinks are given. It returns the classes
// of those that consume their data, rather than hand it on.
func (m *machine) checkCall(c *call) (sunk model.Class) {
	for sink := range m.models.Calls.Find(c.owners, c.name) {
		if !m.applies(sink.When, sink.Unless, c) || (sink.Class&(model.Template|model.Code) != 0 && callsResult(c)) {
			continue
		}
		args := m.slots(c, sink.Args)
		if len(args) == 0 {
			continue
		}
		if sink.Form != model.FormProbe {
			sunk |= sink.Class &^ (model.Regex | model.Prototype | model.MassAssignment)
		}
		if sink.Form == model.FormView {
			m.checkView(c, args)
			continue
		}
		if sink.Class == model.XSS && args[0].exact && strings.HasSuffix(c.name, "printf") { // its format says where each value stands
			args = append(slices.Clip(args), fromRequest(m.format(args[0], args[1:], someConstant, true)))
		}
		at := siteOf(c.node)
		at.probe = sink.Form == model.FormProbe
		m.reachSite(at, sink.Class, throughClient(c, m.interpretedBy(sink, args, first(c.argNodes))))
		m.checkShellScript(c.node, sink, args)
	}
	return sunk
}

// checkOtherCallees checks a call as each further library function that its callee may be.
func (m *machine) checkOtherCallees(c *call) {
	if c.receiver != nil || !c.callee.static {
		return
	}
	if len(c.callee.names) >= maxStaticNames && m.dataOrigin(c) == model.Request {
		m.cutShort = "a call may be of more library functions than the limit allows"
	}
	for _, other := range m.otherCallees(c) {
		m.checkCall(other)
	}
}

// otherCallees returns a call as it would be of each library function of another name that its callee may be.
func (m *machine) otherCallees(c *call) (others []*call) {
	if c.receiver != nil || !c.callee.static {
		return nil
	}
	for _, name := range c.callee.names {
		if _, last := model.Split(name); last != c.name {
			other := *c
			m.nameAfter(&other, []string{name})
			others = append(others, &other)
		}
	}
	return others
}

// callsResult reports whether a call is of what a library has made, such as a compiled template, which has its maker's name.
func callsResult(c *call) bool {
	return c.receiver == nil && len(c.callee.names) > 0 && !c.callee.static && !c.node.Has(ir.New)
}

// interpretedBy returns the part of its arguments that a sink interprets.
func (m *machine) interpretedBy(sink *model.Sink, args []*value, written ir.Node) *value {
	seen := &value{fixed: true}
	for i, arg := range args {
		switch sink.Form {
		case model.FormArgv:
			if i > 0 {
				continue
			}
			arg = m.programOf(arg)
		case model.FormText, model.FormProbe:
			if arg = textOf(arg); sink.Class == model.XSS {
				arg = withoutMappings(arg, args[i])
			}
		case model.FormMarkup, model.FormRaw:
			arg = m.asMarkup(m.flat(arg), written, sink.Form == model.FormRaw)
		case model.FormLink:
			arg = schemeOf(textOf(arg))
		case model.FormRequest:
			arg = fromRequest(textOf(arg))
		case model.FormKeys:
			arg = join(keysChosenIn(arg), m.keysOfListed(arg))
		default:
			if arg = m.flat(arg); i > 0 && looksLikeHTML(args[0].text) { // a format's values
				arg = arg.withLabels(flagged(arg.labels, built))
			}
		}
		seen.labels, seen.fixed = joinLabels(seen.labels, withGuards(arg).labels), seen.fixed && arg.fixed
	}
	return seen
}

// withoutMappings drops from a response's text the request's whole forms and bodies, which go out as JSON.
func withoutMappings(text, body *value) *value {
	if body.kind == textual {
		return text
	}
	return text.keeping(func(l label) bool { return !l.datum.mapping })
}

// asMarkup returns a value that is taken as HTML. What its name does not call markup is a text that somebody typed.
func (m *machine) asMarkup(v *value, written ir.Node, raw bool) *value {
	owner, name := model.Split(nameOf(written))
	if raw && len(v.labels) == 0 && !v.fixed && ((owner != "" && name != "value") || namesWriting(name)) {
		v = labelled(m.labelsOrStored(&value{kind: v.kind}, written))
		v.labels = partOf(v.labels, name)
	}
	return v.withLabels(relabel(v.labels, func(l *label) {
		named := l.datum.name != "" || m.language != ir.JavaScript // a whole response is the server's own page
		if l.datum.origin == model.Stored && named && !namesMarkup(l.datum.name) && !namesMarkup(name) {
			l.flags |= built
		}
	}))
}

// schemeOf returns the request data that may make a link a "javascript:" one.
func schemeOf(link *value) *value {
	return fromRequest(link).keeping(func(l label) bool { return l.flags&leading != 0 && l.safe&(model.Redirect|knownScheme) == 0 })
}

// textOf returns a value without what it holds as a container or record.
func textOf(v *value) *value {
	text := &value{labels: v.labels, fixed: v.fixed}
	for _, o := range v.objects {
		if o.ref.Kind == resolve.Instance {
			text.labels = nil
		}
		text = join(text, o.text.value)
	}
	return text
}

// keysChosenIn returns the data that chooses a value's keys.
func keysChosenIn(v *value) *value {
	keys := &value{labels: v.labels, fixed: v.fixed}
	for _, o := range v.objects {
		keys = join(keys, o.keys.value)
	}
	return keys
}

// keysOfListed returns the data that chooses the keys of the conditions in a list, or nil.
func (m *machine) keysOfListed(v *value) (keys *value) {
	if isList(v) {
		m.reach(v, func(part *value) { keys = join(keys, keysChosenIn(&value{objects: part.objects, fixed: true})) })
	}
	return keys
}

// checkStore reports the data that an assignment to a member or an index gives to a sink.
func (m *machine) checkStore(target ir.Node, owner, key, v *value) {
	if target.Kind() == ir.Member {
		owners := owner.names
		if m.models.Assignments.Has(target.Text()) {
			owners = append(m.staticOwners(target, target.Text()), owners...)
		}
		m.checkAssignment(target, owners, target.Text(), v)
	}
	for _, name := range owner.names { // anything stored in it
		if sink, found := m.models.Assignments.Named(name + "." + anyKey); found && m.applies(sink.When, sink.Unless, &call{node: target, args: []*value{key, v}}) {
			m.reachSink(target.Parent(), sink.Class, m.flatAll([]*value{key, v}))
		}
	}
	if m.language == ir.JavaScript && target.Kind() == ir.Index && len(chosenBy(key)) > 0 {
		picked := lists.Filter(withGuards(owner).labels, func(l label) bool { return l.flags&chosenByKey != 0 })
		if len(picked) > 0 {
			m.reachSink(target.Parent(), model.Prototype, labelled(picked))
		}
	}
}

// anyKey ends the name of a sink that is any member or index of something.
const anyKey = "[]"

func (m *machine) checkAssignment(target ir.Node, owners []string, name string, v *value) {
	if sink, found := m.models.Assignments.First(owners, name); found && m.applies(sink.When, sink.Unless, &call{node: target, args: []*value{v}}) {
		m.reachSink(target.Parent(), sink.Class, m.interpretedBy(sink, []*value{v}, target.Parent().Child(ir.Value)))
		m.checkShellScript(target.Parent(), sink, []*value{v})
	}
}

// checkFields reports the data in a literal of a library's struct, as if each field were assigned.
func (m *machine) checkFields(literal ir.Node, made *value) {
	if len(made.names) == 0 {
		return
	}
	for field := range literal.Each(ir.Item) {
		if sink, found := m.models.Assignments.First(made.names, field.Text()); found {
			if args := []*value{m.property(made, field.Text()), made}; m.applies(sink.When, sink.Unless, &call{node: field, args: args}) {
				m.reachSink(field, sink.Class, m.interpretedBy(sink, args[:1], field.Child(ir.Value)))
				m.checkShellScript(field, sink, args[:1])
			}
		}
	}
}

// checkKey reports the data in an entry of a literal, or a JSX attribute, that is a sink.
func (m *machine) checkKey(entry ir.Node, key, v *value) {
	if len(m.models.Keys) == 0 || !key.exact {
		return
	}
	_, attribute, _ := strings.Cut(key.text, "@")
	for _, name := range []string{key.text, attribute} {
		if sink := m.models.Keys[name]; sink != nil {
			m.reachSink(entry, sink.Class, m.interpretedBy(sink, []*value{v}, entry.Child(ir.Value)))
		}
	}
}

// checkConstruction applies the sinks of a library's base class to a project's class that has no constructor of its own.
func (m *machine) checkConstruction(class ir.Node, c *call) {
	for _, base := range m.index.Supertypes(class).Names() {
		inherited := *c
		m.nameAfter(&inherited, []string{m.spell(base)})
		m.checkCall(&inherited)
	}
}

func fromRequest(v *value) *value {
	return withGuards(v).keeping(func(l label) bool { return l.datum.origin == model.Request })
}
