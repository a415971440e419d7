package resolve

import (
	"path"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/lingflow/lingflow/internal/cache"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/layout"
)

// Premise names something that an answer rests on, such as the definitions of a name
// in a file. It is a hash: where two things share one, a change to either outdates both.
type Premise uint32

// facet is a kind of premise about a path.
type facet uint64

const (
	wholeFile     facet = iota + 1
	existence           // and the package that the file declares
	definitions         // of a name
	exportsOfName       // in JavaScript
	manyExports         // whether there is more than one
	wildcardList
	constructorList
	regionContent
	pythonBelow // whether a folder holds Python at any depth
	subfolders
	callsOfName
	renamedCalls // those that may be of a function with another name
)

// pathID stands for a file or a folder.
type pathID uint64

func idOf(file string) pathID { return pathID(xxhash.Sum64String(file)) }

func (id pathID) premise(kind facet, name string) Premise {
	return Premise(cache.Mix(uint64(id)+uint64(kind), xxhash.Sum64String(name)))
}

// region names a region by what holds it, so that the name outlives an edit elsewhere.
func (id pathID) region(region ir.Node) Premise {
	holder := region.Parent()
	switch {
	case region.Role() != ir.Body:
		return id.premise(regionContent, region.Kind().String())
	case holder.Kind() == ir.Class:
		return id.premise(regionContent, holder.Text())
	}
	owner := holder.Child(ir.Receiver).Child(ir.Type).Text() + holder.DeclaringClass().Text()
	return (id + idOf(owner)).premise(regionContent, CalledAs(holder))
}

// searchPremise is about which files have a subject on a topic.
func searchPremise(language ir.Language, on topic, subject string) Premise {
	return (idOf(string(language)) + idOf(string(on))).premise(0, subject)
}

// Content is the premise that any change to a file's bytes outdates.
func Content(file string) Premise { return idOf(file).premise(wholeFile, "") }

// Relisted returns the premises that are outdated when a project's list of files changes.
func Relisted(before, after []string) []Premise {
	return Outdated(outlineOfPaths(before), outlineOfPaths(after))
}

func outlineOfPaths(paths []string) Outline {
	marks, seen := marks{}, map[string]bool{}
	for _, file := range paths {
		marks.add(idOf(file).premise(existence, ""), 1)
		for folder := path.Dir(file); !seen[folder]; folder = path.Dir(folder) {
			seen[folder] = true
			marks.add(idOf(path.Dir(folder)).premise(subfolders, ""), uint64(idOf(folder)))
		}
		if strings.HasSuffix(file, ".py") {
			for _, folder := range layout.Upwards(path.Dir(file)) {
				marks[idOf(folder).premise(pythonBelow, "")] = 1
			}
		}
	}
	return marks.outline()
}

// restOn records a premise that is about no parsed file.
func (x *Index) restOn(file string, kind facet) {
	if x.recorder != nil {
		x.recorder.add(readingOf(0, idOf(file).premise(kind, "")))
	}
}
