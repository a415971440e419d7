package cleanup

import (
	"encoding/json"
	"path"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/strs"
)

// packaging tells a library, whose public names have users that we cannot see, from
// an application. Without a sign of an application, code is a library.
type packaging struct {
	project *project.Project
	// programs are the folders that hold a program, and holders all those above one too.
	programs, holders map[folder]bool
	packages          map[folder]*publication
}

type folder struct {
	path     string
	language ir.Language
}

// publication is what one package offers to others.
type publication struct {
	all bool
	// indexed is set for a Python package that describes itself to a public index.
	indexed bool
	// stems are the names of the JavaScript files that are offered.
	stems map[string]bool
}

func newPackaging(whole *project.Project, summaries []summary) *packaging {
	p := &packaging{whole, map[folder]bool{}, map[folder]bool{}, map[folder]*publication{}}
	for index := range summaries {
		source := summaries[index].source
		if !summaries[index].program || pathHas(path.Dir(source.Path), "examples example docs scripts tools benchmarks") {
			continue
		}
		at := folder{path.Dir(source.Path), source.Language}
		for p.programs[at] = true; !p.holders[at]; at.path = path.Dir(at.path) {
			p.holders[at] = true
		}
	}
	return p
}

// published reports whether others may use a file's public names.
func (p *packaging) published(source *project.Source) bool {
	offer := p.packageOf(folder{path.Dir(source.Path), source.Language})
	if source.Language == ir.Go && strings.Contains("/"+source.Path, "/pkg/") { // by convention, for others to import
		return true
	}
	return offer.all || offer.stems[stemOf(source.Path)]
}

func (p *packaging) packageOf(at folder) *publication {
	offer, known := p.packages[at]
	if known {
		return offer
	}
	switch offer = p.declaredIn(at); {
	case offer != nil:
	case at.path == ".":
		offer = &publication{all: !p.holders[at]}
	default:
		offer = p.packageOf(folder{path.Dir(at.path), at.language})
	}
	p.packages[at] = offer
	return offer
}

// javaApplicationSigns are found in a build file that packages a program.
const javaApplicationSigns strs.List = `mainClass spring-boot-maven-plugin org.springframework.boot' org.springframework.boot") <packaging>war`

// declaredIn reads a folder's manifests, and returns nil if it has none.
func (p *packaging) declaredIn(at folder) *publication {
	var manifests string
	for _, name := range conventionsOf(at.language).manifests {
		if file := path.Join(at.path, name); p.project.Has(file) {
			manifests += p.project.Source(file).Text().Source + "\n"
		}
	}
	switch {
	case manifests == "":
		return nil
	case at.language == ir.JavaScript:
		return nodePublication(manifests)
	case at.language == ir.Go:
		host, _, _ := strings.Cut(modfile.ModulePath([]byte(manifests)), "/")
		return &publication{all: !p.programs[at] && (strings.Contains(host, ".") || !p.holders[at])}
	case at.language == ir.Java:
		return &publication{all: !p.holders[at] || !javaApplicationSigns.OccursIn(manifests)}
	}
	return &publication{
		all:     !p.holders[at] || strs.Contains(manifests, "[build-system]", "[tool.poetry]", "[metadata]", "setup(") && !strings.Contains(manifests, "package-mode = false"),
		indexed: strings.Contains(manifests, "classifiers") && !strings.Contains(manifests, "Private ::"),
	}
}

func nodePublication(text string) *publication {
	var manifest struct {
		Main, Module, Browser, Types, Exports, Bin any
	}
	if json.Unmarshal([]byte(text), &manifest) != nil {
		return &publication{all: true}
	}
	offer := &publication{stems: map[string]bool{}}
	offer.add([]any{manifest.Main, manifest.Module, manifest.Browser, manifest.Types, manifest.Exports, manifest.Bin})
	return offer
}

// add takes the files that a part of a package.json names. They are matched by name
// alone, because the manifest names what the sources are built into.
func (p *publication) add(entry any) {
	switch entry := entry.(type) {
	case string:
		p.stems[stemOf(entry)], p.all = true, p.all || strings.Contains(entry, "*")
	case []any:
		for _, inner := range entry {
			p.add(inner)
		}
	case map[string]any:
		for _, inner := range entry {
			p.add(inner)
		}
	}
}
