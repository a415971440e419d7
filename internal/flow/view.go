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
	outputs []rawOutput
}

type rawOutput struct {
	site
	reads [][]string
	link  bool
}

// checkView reports the data that a template writes without escaping it.
// args are the template's name, then the values that it is given.
func (m *machine) checkView(c *call, args []*value) {
	name, constant := args[0].constantText()
	if !constant || m.detached > 0 {
		return
	}
	for _, output := range m.template(c.node, name).outputs {
		for _, read := range output.reads {
			if shown := m.shown(args[1:], read, c.node); shown != nil && output.link {
				m.record(output.site, model.XSS, moved(schemeOf(m.textOf(shown)), c.node, passed))
			} else if shown != nil && !rendersItself(read) {
				shown = m.flat(shown)
				m.record(output.site, model.XSS, moved(shown.withLabels(flagged(m.provenance(shown, c.node), built)), c.node, passed))
			}
		}
	}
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
		case "g", "current_user":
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

func (m *machine) template(from ir.Node, name string) *template {
	key := path.Dir(from.File().Path) + " " + name
	if m.templates[key] == nil {
		m.templates[key] = &template{}
		m.addTemplate(m.templates[key], from, name, "", map[string]bool{})
	}
	return m.templates[key]
}

func (m *machine) addTemplate(t *template, from ir.Node, name, beside string, seen map[string]bool) {
	const maxIncluded = 32
	for _, file := range templatePaths(from.File().Path, name, beside, m.language) {
		source := m.index.Consult(from, file)
		if source == nil {
			continue
		}
		if seen[file] || len(seen) >= maxIncluded {
			return
		}
		seen[file] = true
		parsed := view.Read(file, source.Text().Source, m.language)
		for _, output := range parsed.Outputs {
			at := site{path: file, text: source.Text(), span: output.Span, name: "unescaped output"}
			if output.Link {
				at.name = "a link's URL"
			}
			t.outputs = append(t.outputs, rawOutput{at, output.Reads, output.Link})
		}
		for _, included := range parsed.Includes {
			m.addTemplate(t, from, included, path.Dir(file), seen)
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
		homes, names = []string{"resources/templates"}, []string{name + ".html"}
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
