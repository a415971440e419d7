package flow

import (
	"path"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/flow/model"
	"github.com/lingflow/lingflow/internal/flow/view"
	"github.com/lingflow/lingflow/internal/ir"
)

// template is a file of a template language, with the files that it includes.
type template struct {
	files     []string
	outputs   []rawOutput
	unescaped bool // its engine escapes nothing
}

type rawOutput struct {
	site
	view.Output
}

// checkView reports the data that a template writes without escaping it.
// args are the template's name or its text, then the values that it is given.
func (m *machine) checkView(c *call, args []*value) {
	name := args[0].text
	if !args[0].fixed || name == "" || strings.Contains(name, hole) || m.detached > 0 {
		return
	}
	for _, output := range m.template(c, name).outputs {
		for _, read := range output.Reads {
			if shown := m.shown(args[1:], read, c.node); shown != nil && !rendersItself(read) {
				m.record(output.site, model.XSS, moved(m.written(shown, output.Place, read[len(read)-1], c.node), c.node, passed))
			}
		}
	}
}

// written returns what is dangerous of a named value in one kind of place in a page.
func (m *machine) written(v *value, place view.Place, name string, at ir.Node) *value {
	switch {
	case place == view.Link:
		return schemeOf(m.textOf(v))
	case place == view.Script:
		return fromRequest(m.textOf(v))
	}
	if v = m.flat(v); len(v.labels) == 0 && namesNoText(name) {
		return v
	}
	return v.withLabels(flagged(m.provenance(v, at), built))
}

func fromRequest(v *value) *value {
	return v.withLabels(slices.DeleteFunc(slices.Clone(settled(v).labels), func(l label) bool { return l.datum.origin != model.Request }))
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
	for _, c := range m.frame.cells {
		if v := c.value; v != nil && len(v.objects) > 0 && slices.Contains(v.names, viewModelType) {
			args = append(args, &value{objects: v.objects})
		}
	}
	if len(args) > 1 {
		m.checkView(&call{node: node}, args)
	}
}

const viewModelType = "web.Model"

// shown returns what a template reads by a dotted name, or nil if it is given nothing by that name.
func (m *machine) shown(contexts []*value, read []string, at ir.Node) *value {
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

var outputNames = [...]string{view.Markup: "unescaped output", view.Link: "a link's URL", view.Script: "a place that escaping does not protect"}

// template returns the one that a call renders, given its name or its text.
func (m *machine) template(c *call, name string) *template {
	if strings.Contains(name, "{{") {
		t := &template{}
		for _, output := range view.Read("", name, m.language, false).Outputs {
			t.outputs = append(t.outputs, rawOutput{siteOf(c.node), output})
		}
		return t
	}
	key := path.Dir(c.node.File().Path) + " " + c.name + " " + name
	if m.templates[key] == nil {
		// Flask escapes by the file's extension.
		m.templates[key] = &template{unescaped: c.name == "render_template" && slices.Contains([]string{".j2", ".jinja", ".jinja2", ".tpl"}, path.Ext(name)) &&
			slices.Contains(c.owners, "flask")}
		m.addTemplate(m.templates[key], c.node, name, "")
	}
	return m.templates[key]
}

func (m *machine) addTemplate(t *template, from ir.Node, name, beside string) {
	const maxIncluded = 32
	for _, file := range templatePaths(from.File().Path, name, beside, m.language) {
		source := m.index.Consult(from, file)
		if source == nil {
			continue
		}
		if slices.Contains(t.files, file) || len(t.files) >= maxIncluded {
			return
		}
		t.files = append(t.files, file)
		parsed := view.Read(file, source.Text().Source, m.language, t.unescaped && looksLikeHTML(source.Text().Source))
		for _, output := range parsed.Outputs {
			t.outputs = append(t.outputs, rawOutput{site{path: file, text: source.Text(), span: output.Span, name: outputNames[output.Place]}, output})
		}
		for _, included := range parsed.Includes {
			m.addTemplate(t, from, included, path.Dir(file))
		}
		return
	}
}

// templatePaths returns where frameworks look for a template, from the code's folder upwards.
func templatePaths(from, name, beside string, language ir.Language) []string {
	names, homes := []string{name}, []string{"templates"}
	switch language {
	case ir.JavaScript:
		homes = []string{"views", "app/views", "src/views", "templates", "."}
		if path.Ext(name) == "" {
			names = []string{name + ".ejs", name + ".hbs", name + ".handlebars", name + ".pug", name + ".njk", name + ".html"}
		}
	case ir.Python:
		if homes = append(homes, "views"); path.Ext(name) == "" {
			names = append(names, name+".tpl", name+".html")
		}
	case ir.Java:
		if homes = []string{"webapp"}; path.Ext(name) == "" {
			homes = []string{"resources/templates", "webapp/WEB-INF/views", "webapp/WEB-INF/jsp", "webapp/WEB-INF/pages"}
			names = []string{name + ".html", name + ".jsp"}
		}
	}
	var folders []string
	if beside != "" {
		folders = []string{beside}
	}
	for folder := path.Dir(from); ; folder = path.Dir(folder) {
		for _, home := range homes {
			folders = append(folders, path.Join(folder, home))
		}
		if folder == "." {
			break
		}
	}
	if app, _, nested := strings.Cut(name, "/"); nested && language == ir.Python {
		folders = append(folders, path.Join(path.Dir(path.Dir(from)), app, "templates"))
	}
	var paths []string
	for _, folder := range folders {
		for _, name := range names {
			paths = append(paths, path.Join(folder, name))
		}
	}
	return slices.Compact(paths)
}
