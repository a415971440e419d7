package flow

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/lingflow/lingflow/internal/flow/view"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/strs"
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
	return memoised(&m.templates, key, func(string) *template {
		// Flask escapes by the file's extension.
		inFlask := c.name == "render_template" && slices.Contains(c.owners, "flask")
		t := &template{unescaped: inFlask && strs.HasSuffix(name, ".j2", ".jinja", ".jinja2", ".tpl")}
		if m.addTemplate(t, c.node, name); len(t.files) == 0 {
			m.addTemplate(t, c.node, name, memoised(&m.templateFolders, c.node.File().Root(), m.configuredFolders)...)
		}
		return t
	})
}

// addTemplate adds the first file that a name may stand for, and those that it includes.
func (m *machine) addTemplate(t *template, from ir.Node, name string, folders ...string) {
	for _, file := range view.Paths(from.File().Path, name, folders, m.language) {
		source := m.index.Consult(file)
		if source == nil {
			continue
		}
		if slices.Contains(t.files, file) {
			return
		}
		t.files = append(t.files, file)
		parsed := m.templateCache.read(source, m.language, t.unescaped && looksLikeHTML(source.Text().Source))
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
			source := m.index.Consult(path.Join(folder, stem+path.Ext(own)))
			if source == nil {
				continue
			}
			for _, setting := range m.templateCache.folderSettings(source) {
				folders = append(folders, path.Join(folder, setting), path.Join(".", setting))
			}
		}
	}
	return folders
}

// templateCache holds what has been read of templates and their settings. It depends on one
// file's text alone, so the machines of a project share it.
type templateCache struct{ templates, settings sync.Map }

func (v *templateCache) read(source *project.Source, language ir.Language, unescaped bool) view.Template {
	key := struct {
		*project.Source
		language  ir.Language
		unescaped bool
	}{source, language, unescaped}
	return loadOnce(&v.templates, key, func() view.Template { return view.Read(source.Path, source.Text().Source, language, unescaped) })
}

func (v *templateCache) folderSettings(source *project.Source) []string {
	return loadOnce(&v.settings, source, func() []string { return view.FolderSettings(source.Text().Source) })
}

func loadOnce[T any](table *sync.Map, key any, compute func() T) T {
	known, found := table.Load(key)
	if !found {
		known, _ = table.LoadOrStore(key, compute())
	}
	return known.(T)
}
