package flow

import (
	"path"
	"slices"
	"strings"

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
		if m.addTemplate(m.templates[key], c.node, name); len(m.templates[key].files) == 0 {
			m.addTemplate(m.templates[key], c.node, name, kept(&m.folders, c.node.File().Root(), m.configuredFolders)...)
		}
	}
	return m.templates[key]
}

func (m *machine) addTemplate(t *template, from ir.Node, name string, folders ...string) {
	for _, file := range view.Paths(from.File().Path, name, folders, m.language) {
		source := m.index.Consult(from, file)
		if source == nil {
			continue
		}
		if slices.Contains(t.files, file) {
			return
		}
		t.files = append(t.files, file)
		parsed := m.views.read(source, m.language, t.unescaped && looksLikeHTML(source.Text().Source))
		for _, output := range parsed.Outputs {
			t.outputs = append(t.outputs, rawOutput{site{path: file, text: source.Text(), span: output.Span, name: outputNames[output.Place]}, output})
		}
		for _, included := range parsed.Includes {
			m.addTemplate(t, from, included, slices.Compact(append([]string{path.Dir(file)}, folders...))...)
		}
		return
	}
}

// configuredFolders returns the folders of templates that the file at from names, or the main file of a folder above it.
func (m *machine) configuredFolders(from ir.Node) (folders []string) {
	if m.language == ir.Java {
		return nil
	}
	own := from.File().Path
	for folder := range view.FoldersAbove(own) {
		for _, stem := range []string{strings.TrimSuffix(path.Base(own), path.Ext(own)), "__init__", "app", "main", "server", "index"} {
			source := m.index.Consult(from, path.Join(folder, stem+path.Ext(own)))
			if source == nil {
				continue
			}
			for _, setting := range m.views.folderSettings(source) {
				folders = append(folders, path.Join(folder, setting), path.Join(".", setting))
			}
		}
	}
	return folders
}
