package testrun

import (
	"cmp"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/strs"
)

// detect finds the packages of a workspace, each with its configuration.
func detect(tree fs.FS, files []string, config Config) (map[Package]PackageConfig, error) {
	found := fromManifests(tree, files)
	for _, file := range files {
		if _, owned := Owner(found, file); !owned && layout.HoldsTests(file) && !IsSample(file) {
			if runner := looseRunner(tree, file); runner != "" {
				found = append(found, Package{".", runner})
			}
		}
	}
	packages := map[Package]PackageConfig{}
	for _, pkg := range found {
		packages[pkg] = PackageConfig{}
	}
	for _, given := range config.Packages {
		if err := configure(packages, given, tree); err != nil {
			return nil, err
		}
	}
	return packages, nil
}

func fromManifests(tree fs.FS, files []string) []Package {
	files = slices.Clone(files)
	slices.SortStableFunc(files, func(a, b string) int { return cmp.Compare(strings.Count(a, "/"), strings.Count(b, "/")) })
	var found []Package
	for _, file := range files { // first, so that it comes before a pyproject.toml beside it
		if path.Base(file) == "manage.py" && !IsSample(file) && !layout.IsTest(file) && usesDjangosRunner(tree, files, file) {
			found = append(found, Package{path.Dir(file), Django})
		}
	}
	for _, file := range files {
		pkg := Package{path.Dir(file), manifestRunner(tree, file)}
		if pkg.Runner == "" || IsSample(file) || layout.IsTest(file) || isHidden(pkg.Dir) {
			continue
		}
		// One Maven or Gradle build takes in the modules below it.
		if !slices.ContainsFunc(found, func(other Package) bool {
			return other.Runner.Language() == pkg.Runner.Language() &&
				(other.Dir == pkg.Dir || (pkg.Runner.Language() == ir.Java && layout.Within(other.Dir, pkg.Dir)))
		}) {
			found = append(found, pkg)
		}
	}
	return found
}

func manifestRunner(tree fs.FS, file string) Runner {
	switch path.Base(file) {
	case "pyproject.toml", "setup.cfg", "pytest.ini", "pytest.toml", "tox.ini":
		return Pytest
	case "setup.py":
		if strings.Contains(readText(tree, file), "setup(") && !exists(tree, path.Join(path.Dir(file), "__init__.py")) {
			return Pytest
		}
	case "go.mod":
		return GoTest
	case "pom.xml":
		return Maven
	case "build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts":
		return Gradle
	case "package.json":
		runner, _ := readNodeManifest(tree, path.Dir(file)).runner()
		return runner
	}
	return ""
}

// looseRunner returns the runner of a test file that no manifest accounts for.
func looseRunner(tree fs.FS, file string) Runner {
	switch layout.Language(file) {
	case ir.Python:
		return Pytest
	case ir.JavaScript:
		if strings.Contains(readText(tree, file), "node:test") {
			return NodeTest
		}
	}
	return ""
}

// configure applies one entry of testing.yaml to the packages in its folder.
func configure(packages map[Package]PackageConfig, given PackageConfig, tree fs.FS) error {
	given.Path = path.Clean(given.Path)
	if !exists(tree, given.Path) {
		return nil // the base, or the change, does not have it
	}
	runner := Runner(given.Runner)
	if len(given.JUnit) > 0 {
		runner = AnyCommand
	}
	if runner != "" {
		maps.DeleteFunc(packages, func(pkg Package, _ PackageConfig) bool {
			if runner == NoRunner {
				return layout.Within(given.Path, pkg.Dir)
			}
			return pkg.Dir == given.Path && (runner == AnyCommand || pkg.Runner.Language() == runner.Language())
		})
		packages[Package{given.Path, runner}] = given
		return nil
	}
	var here []Package
	for pkg := range packages {
		if pkg.Dir == given.Path {
			here = append(here, pkg)
			packages[pkg] = given
		}
	}
	if given.Command != "" && len(here) != 1 {
		return &EnvironmentError{given.Path, "it is not clear which runner its command starts",
			"name the runner, or the junit report that the command writes, in " + path.Join(layout.PolicyDir, ConfigFile)}
	}
	if len(here) == 0 { // its setup and verify commands still apply
		packages[Package{Dir: given.Path}] = given
	}
	return nil
}

// IsSample reports whether a file is an example or a test's data, which needs no
// tests of its own.
func IsSample(file string) bool {
	folders := path.Dir(file)
	if strings.Contains("/"+file, "/src/") && layout.Language(file) == ir.Java {
		folders, _, _ = strings.Cut("/"+file, "/src/") // below lie package names, such as com/example
	}
	return slices.ContainsFunc(strings.Split(folders, "/"), func(folder string) bool {
		return strs.OneOf(folder, "example", "examples", "_example", "_examples", "samples", "testdata", "fixtures", "__fixtures__", "docs", "doc")
	})
}

func isHidden(folder string) bool {
	return folder != "." && strings.Contains("/"+folder, "/.")
}
