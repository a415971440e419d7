package trace

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/strs"
	"github.com/lingflow/lingflow/internal/testrun"
)

const processStarters strs.List = "subprocess Popen check_output check_call create_subprocess_exec pexpect exec child_process " +
	"execSync execFile execFileSync spawn spawnSync execa ProcessBuilder"

// startsProcess reports whether code that mentions these names runs code where coverage does not follow.
func startsProcess(names map[string]bool) bool {
	return processStarters.Any(func(name string) bool { return names[name] })
}

// dataNamed returns digests of the files that a string among the names or a Go embedding means:
// those that are not code, and scripts that may be run in another process.
func (s *source) dataNamed(reach []string, names map[string]bool) map[string]string {
	var embedded []string
	for _, file := range reach {
		embedded = append(embedded, s.embeddedBy(file, names)...)
	}
	data, mayStart := map[string]string{}, startsProcess(names)
	for _, file := range s.files {
		named := names[path.Base(file)] && isFileName(path.Base(file)) || isWithin(file, embedded)
		if named && (layout.Language(file) == "" || mayStart && !slices.Contains(reach, file)) && !testrun.IsInstalled(file) {
			data[file] = s.contentOf(file)
		}
	}
	return data
}

// embeddedBy returns the patterns of the go:embed lines above a file's variables of these names.
func (s *source) embeddedBy(file string, names map[string]bool) (patterns []string) {
	for _, decl := range s.declarations(file) {
		if decl.node.Kind() != ir.Assign || !decl.namedIn(names) {
			continue
		}
		for line := decl.node.Line() - 1; line > 0; line-- {
			list, found := strings.CutPrefix(strings.TrimSpace(decl.node.File().Line(line)), "//go:embed ")
			if !found {
				break
			}
			for pattern := range strings.FieldsSeq(list) {
				patterns = append(patterns, path.Join(path.Dir(file), strings.TrimPrefix(strings.Trim(pattern, "\"`"), "all:")))
			}
		}
	}
	return patterns
}

// isWithin reports whether a pattern matches a file or a folder above it.
func isWithin(file string, patterns []string) bool {
	for _, pattern := range patterns {
		for part := file; part != "."; part = path.Dir(part) {
			if matches, _ := path.Match(pattern, part); matches { // Go builds no bad pattern
				return true
			}
		}
	}
	return false
}

// uncoveredChange returns how what coverage did not show differs from a footprint, or "".
func (s *source) uncoveredChange(prints footprint, names map[string]bool) string {
	named := s.dataNamed(slices.Concat(prints.paths(), prints.Quiet), names)
	for _, file := range lists.Union(slices.Collect(maps.Keys(prints.Data)), slices.Collect(maps.Keys(named))) {
		if s.contentOf(file) != prints.Data[file] {
			return file + " has changed"
		}
	}
	if files := s.newcomers(prints, names); len(files) > 0 {
		return files[0] + " now takes part"
	}
	return ""
}

// newcomers returns the files around a footprint that have a part which it does not record.
func (s *source) newcomers(prints footprint, names map[string]bool) []string {
	printed := prints.paths()
	return lists.Filter(s.withRelated(slices.Concat(printed, prints.Quiet)), func(file string) bool {
		return !slices.Contains(printed, file) && !slices.Contains(prints.Beyond, file) && s.takesPart(file, names, slices.Contains(prints.Quiet, file))
	})
}

// takesPart reports whether a file that had no part in a footprint now has one. In a new file only what
// needs no mention counts, since nothing that ran can have named it; a conftest.py replaces fixtures by name.
func (s *source) takesPart(file string, names map[string]bool, known bool) bool {
	if layout.HoldsTests(file) && layout.Language(file) != ir.Go {
		return false // its hooks are for its own tests
	}
	return slices.ContainsFunc(s.declarations(file), func(decl declaration) bool {
		unnamed := slices.Contains(decl.names, always) || (decl.node.Kind() == ir.Func && isImplicit(decl.node))
		if decl.node.Kind() == ir.Import {
			return unnamed
		}
		byName := (known && !layout.IsTest(file)) || path.Base(file) == "conftest.py"
		return decl.namedIn(names) && (byName || (unnamed && (known || layout.Language(file) == ir.Go)))
	})
}
