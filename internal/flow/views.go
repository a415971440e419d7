package flow

import (
	"sync"

	"github.com/lingflow/lingflow/internal/flow/view"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/project"
)

// views holds what has been read of templates and their settings. It depends on one
// file's text alone, so the machines of a project share it.
type views struct{ templates, settings sync.Map }

func (v *views) read(source *project.Source, language ir.Language, unescaped bool) view.Template {
	key := struct {
		*project.Source
		language  ir.Language
		unescaped bool
	}{source, language, unescaped}
	return loadOnce(&v.templates, key, func() view.Template { return view.Read(source.Path, source.Text().Source, language, unescaped) })
}

func (v *views) folderSettings(source *project.Source) []string {
	return loadOnce(&v.settings, source, func() []string { return view.FolderSettings(source.Text().Source) })
}

func loadOnce[T any](table *sync.Map, key any, compute func() T) T {
	known, found := table.Load(key)
	if !found {
		known, _ = table.LoadOrStore(key, compute())
	}
	return known.(T)
}
