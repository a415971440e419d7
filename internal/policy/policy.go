// Package policy reads a project's .lingflow folder: its principles, its
// thresholds, and the files that other packages interpret.
//
// A [Policy] is read by load.go, and holds a [Constitution] and the [Security]
// settings. builtin.go lists the standard principles, and applicable.go picks those
// that bear on a task. [Glob] and [CWE] are values that users write in many files.
package policy

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/strictyaml"
)

// The files that this package interprets, within the policy folder.
const (
	ConstitutionFile = "constitution.yaml"
	SecurityFile     = "policies/security.yaml"
)

// Policy is what a project asks of its code.
type Policy struct {
	Constitution Constitution
	Security     Security
	// Files holds each YAML file of the folder, by its path within it. A policy
	// is stored as this, and restored by [New].
	Files map[string]string

	folder string // as errors name it
}

// New returns the policy that [Policy.Files] describes.
func New(files map[string]string) (*Policy, error) { return parse(files, layout.PolicyDir) }

func parse(files map[string]string, folder string) (*Policy, error) {
	p := &Policy{Constitution: defaultConstitution(), Security: defaultSecurity(), Files: files, folder: folder}
	for _, name := range p.FilesIn(".") {
		if !slices.ContainsFunc(knownFiles, func(pattern string) bool { return match(pattern, name) }) {
			return nil, fmt.Errorf("%s:1: lingflow reads no such file; choose from %s", p.Shown(name), strings.Join(knownFiles, ", "))
		}
	}
	if err := p.Decode(ConstitutionFile, &p.Constitution); err != nil {
		return nil, err
	}
	if err := p.Constitution.complete(p.Shown(ConstitutionFile)); err != nil {
		return nil, err
	}
	return p, p.Decode(SecurityFile, &p.Security)
}

// knownFiles keeps a misplaced or misspelt file from passing for no file.
var knownFiles = []string{
	ConstitutionFile, SecurityFile, "testing.yaml", "run.yaml", "factor.yaml",
	"context/memory.yaml", "models/**", "workflows/**", "rubrics/**",
}

// Decode reads one of the folder's files into out, if it exists.
func (p *Policy) Decode(name string, out any) error {
	text, exists := p.Files[name]
	if !exists {
		return nil
	}
	return strictyaml.Decode(p.Shown(name), []byte(text), out)
}

// Shown returns the name by which a message refers to one of the folder's files.
func (p *Policy) Shown(name string) string { return path.Join(p.folder, name) }

// FilesIn returns the sorted names of the files below one of the folder's own.
func (p *Policy) FilesIn(folder string) []string {
	return lists.Filter(slices.Sorted(maps.Keys(p.Files)), func(name string) bool { return layout.Within(folder, name) })
}

// IsTest reports whether a file is test code, by convention or by the policy.
func (p *Policy) IsTest(file string) bool {
	return layout.IsTest(file) || p.Security.Paths.Tests.Match(file)
}

// Digest identifies the policy's content.
func (p *Policy) Digest() string {
	hash := sha256.New()
	for _, name := range p.FilesIn(".") {
		fmt.Fprintf(hash, "%q %q\n", name, p.Files[name])
	}
	return hex.EncodeToString(hash.Sum(nil))
}
