package resolve

import (
	"cmp"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"go.yaml.in/yaml/v4"

	"github.com/lingflow/lingflow/internal/layout"
)

// packageJSON holds what is read of a package.json.
type packageJSON struct {
	Name, Source, Main string
	Exports            any
	Imports            map[string]any
	Workspaces         any
}

func (x *Index) packageJSON(folder string) config[packageJSON] {
	return readConfig(x, path.Join(folder, "package.json"), parseJSON[packageJSON])
}

// pnpmWorkspace reads the patterns of a workspace's members.
func (x *Index) pnpmWorkspace(folder string) config[[]string] {
	return readConfig(x, path.Join(folder, "pnpm-workspace.yaml"), func(text string) ([]string, error) {
		var workspace struct {
			Packages any `yaml:"packages"`
		}
		if yaml.Unmarshal([]byte(text), &workspace) != nil {
			return nil, errors.New("invalid YAML")
		}
		return leaves(workspace.Packages), nil
	})
}

// bareStems returns the paths that a bare specifier may mean within the project,
// for a file in a folder. The likeliest come first.
func (x *Index) bareStems(folder, specifier string) []string {
	var stems, conventional []string
	for _, above := range layout.Upwards(folder) {
		for _, aliases := range x.aliasesIn(above) {
			stems = append(stems, aliases.stems(specifier)...)
		}
		stems = append(stems, under(above, mapped(x.packageJSON(above).content.Imports, specifier))...)
		stems = append(stems, x.workspaceStems(above, specifier)...)
		if conventional == nil && x.has(path.Join(above, "package.json")) {
			conventional = under(above, conventionalStems(specifier))
		}
	}
	return append(stems, conventional...)
}

// conventionalStems stands in for aliases that are set in a bundler's script, or in
// a generated tsconfig. No library can have such a name.
func conventionalStems(specifier string) []string {
	switch alias, rest, _ := strings.Cut(specifier, "/"); alias {
	case "@", "~":
		return []string{path.Join("src", rest), path.Join("app", rest), rest}
	case "$lib":
		return []string{path.Join("src/lib", rest)}
	}
	return nil
}

// workspaceStems returns the paths that a specifier may mean in the package of a
// folder, and in the members of its workspace.
func (x *Index) workspaceStems(root, specifier string) []string {
	var stems []string
	for _, member := range x.workspacePackages(root) {
		stems = append(stems, under(member.folder, member.entryPoints(specifier))...)
	}
	return stems
}

type workspacePackage struct {
	packageJSON
	folder string
}

func (x *Index) workspacePackages(root string) []workspacePackage {
	return memo(x, "workspace", root, func() (packages []workspacePackage) {
		var folders []string
		for _, pattern := range append(leaves(x.packageJSON(root).content.Workspaces), x.pnpmWorkspace(root).content...) {
			folders = append(folders, x.foldersMatching(root, pattern)...)
		}
		for _, folder := range append(folders, root) {
			if pkg := x.packageJSON(folder).content; pkg.Name != "" {
				packages = append(packages, workspacePackage{pkg, folder})
			}
		}
		return packages
	})
}

// foldersMatching expands a workspace's pattern, listing as few folders as it can.
func (x *Index) foldersMatching(root, pattern string) []string {
	folders := []string{root}
	for part := range strings.SplitSeq(pattern, "/") {
		var matches []string
		for _, folder := range folders {
			switch {
			case part == "**":
				matches = append(append(matches, folder), x.downToPackages(folder)...)
			case strings.ContainsAny(part, "*?[{"):
				matches = append(matches, slices.DeleteFunc(x.subfolders(folder), func(inner string) bool {
					return !doublestar.MatchUnvalidated(part, path.Base(inner))
				})...)
			default:
				matches = append(matches, path.Join(folder, part))
			}
		}
		folders = sortedSet(matches)
	}
	return folders
}

// downToPackages returns the folders below one, but for those within a package.
func (x *Index) downToPackages(folder string) []string {
	folders := x.subfolders(folder)
	for at := 0; at < len(folders); at++ {
		if !x.has(path.Join(folders[at], "package.json")) {
			folders = append(folders, x.subfolders(folders[at])...)
		}
	}
	return folders
}

func (x *Index) subfolders(folder string) []string {
	if isOutside(folder) {
		return nil
	}
	x.restOn(folder, subfolders)
	_, folders := x.project.Dir(folder)
	return slices.DeleteFunc(slices.Clone(folders), func(inner string) bool { return path.Base(inner) == "node_modules" })
}

// entryPoints returns the paths within a package that a specifier may mean, sources before builds.
func (p packageJSON) entryPoints(specifier string) []string {
	inner, named := strings.CutPrefix(specifier, p.Name)
	if !named || (inner != "" && inner[0] != '/') {
		return nil
	}
	exports, _ := p.Exports.(map[string]any)
	stems := append([]string{"src" + inner}, mapped(exports, "."+inner)...)
	if inner == "" {
		stems = append(stems, leaves(p.Source, p.Main, p.Exports)...)
	}
	return append(stems, inner)
}

// mapped applies a table of patterns with one "*", the longest first.
func mapped(table map[string]any, specifier string) []string {
	var matching []string
	for pattern := range table {
		if _, ok := starIn(pattern, specifier); ok {
			matching = append(matching, pattern)
		}
	}
	slices.SortFunc(matching, func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) })
	var targets []string
	for _, pattern := range matching {
		star, _ := starIn(pattern, specifier)
		for _, target := range leaves(table[pattern]) {
			targets = append(targets, strings.Replace(target, "*", star, 1))
		}
	}
	return targets
}

// starIn returns the part of a specifier that a pattern's "*" stands for, and whether the two match.
func starIn(pattern, specifier string) (string, bool) {
	prefix, suffix, wild := strings.Cut(pattern, "*")
	rest, starts := strings.CutPrefix(specifier, prefix)
	star, ends := strings.CutSuffix(rest, suffix)
	return star, starts && ends && (wild || star == "")
}

func under(folder string, paths []string) []string {
	var joined []string
	for _, relative := range paths {
		joined = append(joined, path.Join(folder, relative))
	}
	return joined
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
