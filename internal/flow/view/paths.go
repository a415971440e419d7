package view

import (
	"iter"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/lists"
)

// Paths returns where frameworks look for a template: in some folders, then from the code's folder upwards.
func Paths(from, name string, folders []string, language ir.Language) []string {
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
	case ir.Go:
		homes = append(homes, "views", "web/templates", ".")
	case ir.Java:
		if homes = []string{"webapp"}; path.Ext(name) == "" {
			homes = []string{"resources/templates", "webapp/WEB-INF/views", "webapp/WEB-INF/jsp", "webapp/WEB-INF/pages"}
			names = []string{name + ".html", name + ".jsp"}
		}
	}
	folders = slices.Clip(folders)
	for folder := range FoldersAbove(from) {
		for _, home := range homes {
			folders = append(folders, path.Join(folder, home))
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

// FoldersAbove yields a file's folder, and those around it up to the project's root.
func FoldersAbove(file string) iter.Seq[string] {
	return func(yield func(string) bool) {
		folder := path.Dir(file)
		for yield(folder) && folder != path.Dir(folder) {
			folder = path.Dir(folder)
		}
	}
}

// folderSetting matches the option by which Flask, FastAPI and Express are told where templates are.
var folderSetting = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:template_folder\s*=|Templates\(\s*(?:directory\s*=)?|\.set\(\s*["']views["']\s*,)[^"'\n]*["']([^"'\n]+)["']`)
})

// FolderSettings returns the folders of templates that an application's code names.
func FolderSettings(code string) []string {
	return lists.Map(folderSetting().FindAllStringSubmatch(code, -1), func(match []string) string { return match[1] })
}
