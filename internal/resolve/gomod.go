package resolve

import (
	"errors"
	"fmt"
	"path"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/lingflow/lingflow/internal/layout"
)

// goModule is a module of the project.
type goModule struct{ path, folder string }

// goModules returns the modules in and above a folder, and those that they or a workspace point to.
func (x *Index) goModules(folder string) []goModule {
	var modules []goModule
	for _, above := range layout.Upwards(folder) {
		for _, other := range append([]string{above}, x.goWork(above).content...) {
			modules = append(modules, x.goMod(other).content...)
		}
	}
	return modules
}

// goMod reads a folder's own module, and then those that it replaces with folders of the project.
func (x *Index) goMod(folder string) config[[]goModule] {
	return readConfig(x, path.Join(folder, "go.mod"), func(text string) ([]goModule, error) {
		modules := []goModule{{modfile.ModulePath([]byte(text)), folder}}
		file, err := modfile.Parse("go.mod", []byte(text), nil)
		if err != nil {
			if modules[0].path != "" && !strings.Contains(text, "=>") {
				return modules, nil // nothing is lost, and the directive may only be newer than the parser
			}
			return modules, goConfigError(err)
		}
		for _, replace := range file.Replace {
			if target := path.Join(folder, replace.New.Path); strings.HasPrefix(replace.New.Path, ".") && !isOutside(target) {
				modules = append(modules, goModule{replace.Old.Path, target})
			}
		}
		return modules, nil
	})
}

// goWork reads the folders of a workspace's modules.
func (x *Index) goWork(folder string) config[[]string] {
	return readConfig(x, path.Join(folder, "go.work"), func(text string) ([]string, error) {
		file, err := modfile.ParseWork("go.work", []byte(text), nil)
		if err != nil {
			return nil, goConfigError(err)
		}
		var folders []string
		for _, use := range file.Use {
			folders = append(folders, path.Join(folder, use.Path))
		}
		return folders, nil
	})
}

func goConfigError(err error) error {
	if list, ok := errors.AsType[modfile.ErrorList](err); ok {
		return fmt.Errorf("syntax error at line %d", list[0].Pos.Line)
	}
	return errors.New("syntax error")
}
