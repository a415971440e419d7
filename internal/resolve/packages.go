package resolve

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
	"go.yaml.in/yaml/v4"

	"github.com/lingflow/lingflow/internal/ir"
)

// manifest holds what is read of tsconfig.json, package.json and pnpm-workspace.yaml.
type manifest struct {
	Extends         any `yaml:"extends"`
	CompilerOptions struct {
		BaseURL *string        `yaml:"baseUrl"`
		Paths   map[string]any `yaml:"paths"`
	} `yaml:"compilerOptions"`

	Name       string         `yaml:"name"`
	Source     string         `yaml:"source"`
	Main       string         `yaml:"main"`
	Exports    any            `yaml:"exports"`
	Imports    map[string]any `yaml:"imports"`
	Workspaces any            `yaml:"workspaces"`
	Packages   any            `yaml:"packages"`
}

// manifest is empty for a file that is missing, and holds what could be read of a faulty one.
func (q *query) manifest(file string) manifest {
	return parsed(q.Index, file, func(text string) (read manifest) {
		content := []byte(text)
		if tree, err := hujson.Parse(content); err == nil {
			tree.Minimize()
			content = tree.Pack()
		}
		_ = yaml.Unmarshal(content, &read)
		return read
	})
}

// aliased returns the paths that a bare specifier may mean within the project.
func (q *query) aliased(from ir.Node, specifier string) []string {
	var stems []string
	for _, folder := range upwards(folderOf(from)) {
		for _, config := range []string{"tsconfig.json", "tsconfig.app.json", "jsconfig.json"} {
			stems = append(stems, q.configured(path.Join(folder, config), specifier, maxExtends)...)
		}
		pkg := q.manifest(path.Join(folder, "package.json"))
		stems = append(stems, mapped(folder, pkg.Imports, specifier)...)
		members := q.workspaceMembers(folder, leaves(pkg.Workspaces, q.manifest(path.Join(folder, "pnpm-workspace.yaml")).Packages))
		for _, member := range append(members, folder) {
			stems = append(stems, entryPoints(member, q.manifest(path.Join(member, "package.json")), specifier)...)
		}
	}
	return stems
}

const maxExtends = 5

// configured applies a tsconfig's paths and baseUrl, and those of the configs that it extends.
func (q *query) configured(file, specifier string, depth int) []string {
	config, base := q.manifest(file), path.Dir(file)
	var stems []string
	if baseURL := config.CompilerOptions.BaseURL; baseURL != nil {
		base = path.Join(base, *baseURL)
		stems = []string{path.Join(base, specifier)}
	}
	stems = append(mapped(base, config.CompilerOptions.Paths, specifier), stems...)
	for _, parent := range leaves(config.Extends) {
		if depth > 0 && strings.HasPrefix(parent, ".") {
			stems = append(stems, q.configured(path.Join(path.Dir(file), strings.TrimSuffix(parent, ".json")+".json"), specifier, depth-1)...)
		}
	}
	return stems
}

// mapped applies a table of patterns with one "*", the longest first.
func mapped(folder string, table map[string]any, specifier string) []string {
	var stems []string
	for _, pattern := range slices.SortedFunc(maps.Keys(table), func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) }) {
		prefix, suffix, wild := strings.Cut(pattern, "*")
		rest, starts := strings.CutPrefix(specifier, prefix)
		if middle, ends := strings.CutSuffix(rest, suffix); starts && ends && (wild || middle == "") {
			for _, target := range leaves(table[pattern]) {
				stems = append(stems, path.Join(folder, strings.Replace(target, "*", middle, 1)))
			}
		}
	}
	return stems
}

// workspaceMembers expands a workspace's patterns; "**" counts as one folder.
func (q *query) workspaceMembers(root string, patterns []string) []string {
	var members []string
	for _, pattern := range patterns {
		parent, _, wild := strings.Cut(pattern, "*")
		if parent = path.Join(root, parent); !wild {
			members = append(members, parent)
			continue
		}
		q.restOn(parent, subfolders)
		_, folders := q.project.Dir(parent)
		members = append(members, folders...)
	}
	return members
}

// entryPoints returns the paths that a specifier may mean in a package, sources before builds.
func entryPoints(folder string, pkg manifest, specifier string) []string {
	inner, named := strings.CutPrefix(specifier, pkg.Name)
	if pkg.Name == "" || !named || (inner != "" && inner[0] != '/') {
		return nil
	}
	exports, _ := pkg.Exports.(map[string]any)
	stems := append([]string{path.Join(folder, "src", inner)}, mapped(folder, exports, "."+inner)...)
	if inner == "" {
		for _, entry := range leaves(pkg.Source, pkg.Main, pkg.Exports) {
			stems = append(stems, path.Join(folder, entry))
		}
	}
	return append(stems, path.Join(folder, inner))
}

// leaves returns the strings within JSON values.
func leaves(values ...any) []string {
	var all []string
	for _, value := range values {
		switch value := value.(type) {
		case string:
			if value != "" {
				all = append(all, value)
			}
		case []any:
			all = append(all, leaves(value...)...)
		case map[string]any:
			for _, name := range slices.Sorted(maps.Keys(value)) {
				all = append(all, leaves(value[name])...)
			}
		}
	}
	return all
}
