package manifest

import (
	"golang.org/x/mod/modfile"

	"github.com/lingflow/lingflow/internal/ir"
)

func goMod(file string, text *ir.Text) (found []Dependency, err error) {
	parsed, err := modfile.ParseLax(file, []byte(text.Source), nil)
	if err != nil {
		return nil, err
	}
	for _, required := range parsed.Require {
		found = append(found, Dependency{Name: required.Mod.Path, Version: required.Mod.Version, Line: required.Syntax.Start.Line, Indirect: required.Indirect})
	}
	return found, nil
}
