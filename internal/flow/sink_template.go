package flow

import (
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/flow/model"
	"github.com/lingflow/lingflow/internal/flow/view"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/resolve"
)

// checkView reports the data that a template writes without escaping it.
// args are the template's name or its text, then the values that it is given.
func (m *machine) checkView(c *call, args []*value) {
	if m.detached > 0 {
		return
	}
	for _, name := range m.viewNames(c, args[0]) {
		for _, output := range m.template(c, name).outputs {
			for _, read := range output.Reads {
				if shown := m.templateValue(args[1:], read, c.node); shown != nil && !rendersItself(read) {
					m.recordSink(output.site, model.XSS, withStep(m.dangerousPart(shown, output.Place, read[len(read)-1], c.node), c.node, passed))
				}
			}
		}
	}
}

// viewNames returns the constants that a template's name may be. A value keeps only one of several.
func (m *machine) viewNames(c *call, name *value) []string {
	if !name.fixed || name.text == "" || len(name.objects) > 0 && name.objects[0].container() || strings.Contains(name.text, hole) {
		return nil
	}
	names := []string{name.text}
	if at := slices.Index(c.args, name); at >= 0 && at < len(c.argNodes) && !name.exact {
		for _, literal := range m.index.Resolve(c.argNodes[at]).Nodes(resolve.Literal) {
			if literal.Kind() == ir.String && !slices.Contains(names, literal.Text()) {
				names = append(names, literal.Text())
			}
		}
	}
	return names
}

// dangerousPart returns what is dangerous of a named value in one kind of place in a page.
func (m *machine) dangerousPart(v *value, place view.Place, name string, at ir.Node) *value {
	switch place {
	case view.Link:
		return schemeOf(textOf(v))
	case view.Script:
		return fromRequest(textOf(v))
	}
	if v = m.flat(v); len(v.labels) == 0 && namesNoText(name) {
		return v
	}
	return v.withLabels(flagged(m.labelsOrStored(v, at), built))
}

// rendersItself reports whether a name is that of a form, whose fields escape their own values.
func rendersItself(read []string) bool {
	name := strings.ToLower(read[0])
	return strings.HasSuffix(name, "form") || strings.Contains(name, "csrf")
}

// checkNamedView reports a template that a framework renders, given only its name by a decorator or a class.
func (m *machine) checkNamedView(name ir.Node) {
	m.checkView(&call{node: name.Parent()}, []*value{textValue(name.Text()), unknown})
}

func namesView(text ir.Node) bool {
	parent := text.Parent()
	return parent.Child(ir.Target).Text() == "template_name" || parent.Text() == "template_name" ||
		(parent.Role() == ir.Decorator && parent.Child(ir.Callee).Text() == "template")
}

// checkReturnedView reports the template that a Java handler names, which shows what it put in its model.
func (m *machine) checkReturnedView(node ir.Node, name *value) {
	args := []*value{name}
	for _, variable := range m.frame.variables.entries {
		if v := variable.item.value; v != nil && len(v.objects) > 0 && slices.Contains(v.names, viewModelType) {
			args = append(args, &value{objects: v.objects})
		}
	}
	if len(args) > 1 {
		m.checkView(&call{node: node}, args)
	}
}

const viewModelType = "web.Model"

// templateValue returns what a template reads by a dotted name, or nil if it is given nothing by that name.
func (m *machine) templateValue(contexts []*value, read []string, at ir.Node) *value {
	var found *value
	for _, context := range contexts {
		for _, o := range context.objects {
			found = join(found, m.field(o, read[0], context))
		}
		if len(context.labels) > 0 || (len(context.objects) == 0 && !context.fixed && context.kind == anything) {
			found = join(found, labelled(partOf(context.labels, read[0])))
		}
	}
	if found == nil && m.language == ir.Python && len(read) > 1 { // what the frameworks give to every template
		switch read[0] {
		case "request":
			found, read = m.member(&value{names: []string{"flask.request", "web.Request"}}, read[1], at), read[1:]
		case "g", "current_user", "user", "session", "messages", "get_flashed_messages":
			found = unknown
		}
	}
	for _, part := range read[1:] {
		if found == nil {
			break
		}
		if part == view.Element {
			found = m.element(found, ir.Node{})
		} else {
			found = m.property(found, part)
		}
	}
	return found
}
