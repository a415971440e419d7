package resolve

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/layout"
)

// tsconfig holds what is read of a tsconfig.json or a jsconfig.json.
type tsconfig struct {
	Extends         any // a path, or several
	References      []struct{ Path string }
	CompilerOptions struct {
		BaseURL *string
		Paths   map[string]any
	}
}

// maxExtends bounds the files that one tsconfig is made of.
const maxExtends = 32

func isTSConfig(name string) bool {
	return (strings.HasPrefix(name, "tsconfig.") || strings.HasPrefix(name, "jsconfig.")) && path.Ext(name) == ".json"
}

func (x *Index) tsconfig(file string) config[tsconfig] {
	return readConfig(x, file, parseJSON[tsconfig])
}

// aliases are the paths and the baseUrl that hold for a tsconfig, its own or inherited.
type aliases struct {
	configDir string // the folder of the tsconfig itself
	baseURL   string // "" if there is none
	paths     map[string]any
	pathsDir  string // the folder of the file that sets paths
}

// aliasesIn returns those of a folder's configurations.
func (x *Index) aliasesIn(folder string) []aliases {
	return memo(x, "aliases", folder, func() (all []aliases) {
		for _, name := range []string{"tsconfig.json", "tsconfig.app.json", "jsconfig.json"} {
			if file := path.Join(folder, name); x.has(file) {
				for _, config := range x.withReferences(file) {
					all = append(all, x.aliasesOf(config))
				}
			}
		}
		return all
	})
}

func (x *Index) aliasesOf(file string) aliases {
	a := aliases{configDir: path.Dir(file)}
	for _, link := range x.extendsChain(file) {
		options := x.tsconfig(link).content.CompilerOptions
		if a.baseURL == "" && options.BaseURL != nil {
			a.baseURL = a.join(path.Dir(link), *options.BaseURL)
		}
		if a.paths == nil {
			a.paths, a.pathsDir = options.Paths, path.Dir(link)
		}
	}
	return a
}

// stems returns the paths that a bare specifier may mean.
func (a aliases) stems(specifier string) []string {
	var stems []string
	for _, target := range mapped(a.paths, specifier) {
		stems = append(stems, a.join(cmp.Or(a.baseURL, a.pathsDir), target))
	}
	if a.baseURL != "" {
		stems = append(stems, path.Join(a.baseURL, specifier))
	}
	return stems
}

func (a aliases) join(folder, relative string) string {
	if rest, ok := strings.CutPrefix(relative, "${configDir}"); ok {
		return path.Join(a.configDir, rest)
	}
	return path.Join(folder, relative)
}

// withReferences returns a tsconfig, and those in its own folder that it refers to.
// One in another folder holds for the files there.
func (x *Index) withReferences(file string) []string {
	files := []string{file}
	for _, reference := range x.tsconfig(file).content.References {
		if other := path.Join(path.Dir(file), reference.Path); path.Dir(other) == path.Dir(file) && path.Ext(other) == ".json" {
			files = append(files, other)
		}
	}
	return files
}

// extendsChain returns a tsconfig and all that it extends, each before those that it overrides.
func (x *Index) extendsChain(file string) []string {
	var chain []string
	var add func(file string)
	add = func(file string) {
		if file == "" || len(chain) == maxExtends || slices.Contains(chain, file) {
			return
		}
		chain = append(chain, file)
		for _, parent := range slices.Backward(leaves(x.tsconfig(file).content.Extends)) {
			add(x.extended(path.Dir(file), parent))
		}
	}
	add(file)
	return chain
}

// extended finds the file that "extends" names, by its path or in a package of the
// workspace. It is "" for a library's, and for one that a build would generate.
func (x *Index) extended(folder, name string) string {
	stems := []string{path.Join(folder, name)}
	if !strings.HasPrefix(name, ".") {
		stems = nil
		for _, above := range layout.Upwards(folder) {
			stems = append(stems, x.workspaceStems(above, name)...)
		}
	}
	for _, stem := range stems {
		for _, file := range []string{stem, stem + ".json", path.Join(stem, "tsconfig.json")} {
			if path.Ext(file) == ".json" && x.has(file) {
				return file
			}
		}
	}
	return ""
}
