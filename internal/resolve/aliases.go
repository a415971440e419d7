package resolve

import "path"

// AliasScope returns the nearest folder, from one upwards, that configures JavaScript's bare
// specifiers. They mean the same in all folders of one scope.
func (x *Index) AliasScope(folder string) string {
	if folder == "." || x.aliasesIn(folder) != nil || x.has(path.Join(folder, "package.json")) || x.has(path.Join(folder, "pnpm-workspace.yaml")) {
		return folder
	}
	return x.AliasScope(path.Dir(folder))
}

// Aliased returns the paths that a bare specifier may mean in a folder. They need not
// exist, and may lack an extension. No source file is read.
func (x *Index) Aliased(folder, specifier string) []string { return x.bareStems(folder, specifier) }
