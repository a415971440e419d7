// Package policy reads a project's .lingflow folder: its principles, its
// thresholds, and the files that other packages interpret.
package policy

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/repo"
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

// Load reads the policy folder of a tree. Without one, the defaults apply.
func Load(tree repo.Tree) (*Policy, error) {
	if tree.Has(layout.PolicyDir) {
		return nil, fmt.Errorf("%s must be a folder, not a file or a link; name a policy elsewhere with --config", layout.PolicyDir)
	}
	return load(tree, layout.PolicyDir, layout.PolicyDir)
}

// Find reads the policy in configDir or, if that is "", that of the project around dir.
func Find(dir, configDir string) (*Policy, error) {
	if configDir != "" {
		return LoadDir(configDir)
	}
	checkout, err := repo.Open(dir)
	if err != nil {
		return nil, err
	}
	return Load(checkout)
}

// LoadDir reads a policy folder on disk, or the one in a project's folder.
func LoadDir(dir string) (*Policy, error) {
	info, err := os.Stat(dir)
	if err != nil {
		return nil, err
	}
	if !info.IsDir() {
		return nil, fmt.Errorf("%s is a file; name the folder that holds %s", dir, ConstitutionFile)
	}
	if inner, err := os.Stat(filepath.Join(dir, layout.PolicyDir)); err == nil && inner.IsDir() {
		dir = filepath.Join(dir, layout.PolicyDir)
	}
	return load(repo.NewCheckout(dir, nil), ".", filepath.ToSlash(dir))
}

func load(tree repo.Tree, root, shownAs string) (*Policy, error) {
	files := map[string]string{}
	for pending := []string{root}; len(pending) > 0; pending = pending[1:] {
		paths, folders := tree.Dir(pending[0])
		pending = append(pending, folders...)
		for _, file := range paths {
			name := strings.TrimPrefix(file, root+"/")
			if stem, short := strings.CutSuffix(name, ".yml"); short {
				name = stem + ".yaml"
			}
			if path.Ext(name) != ".yaml" {
				continue
			}
			if _, repeated := files[name]; repeated {
				return nil, fmt.Errorf("%s exists as both .yaml and .yml; keep one", path.Join(shownAs, name))
			}
			raw, err := tree.Read(file)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", path.Join(shownAs, name), err)
			}
			files[name] = strings.ReplaceAll(repo.Decode(raw), "\r\n", "\n")
		}
	}
	return parse(files, shownAs)
}

// New returns the policy that [Policy.Files] describes.
func New(files map[string]string) (*Policy, error) { return parse(files, layout.PolicyDir) }

func parse(files map[string]string, folder string) (*Policy, error) {
	p := &Policy{Constitution: defaultConstitution(), Security: defaultSecurity(), Files: files, folder: folder}
	for _, name := range p.FilesIn(".") {
		if !slices.ContainsFunc(knownFiles, func(pattern string) bool { return Match(pattern, name) }) {
			return nil, fmt.Errorf("%s:1: lingflow reads no such file; choose from %s", path.Join(folder, name), strings.Join(knownFiles, ", "))
		}
	}
	if err := p.Decode(ConstitutionFile, &p.Constitution); err != nil {
		return nil, err
	}
	if err := p.Constitution.complete(path.Join(folder, ConstitutionFile)); err != nil {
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
	return slices.DeleteFunc(slices.Sorted(maps.Keys(p.Files)), func(name string) bool {
		return folder != "." && !strings.HasPrefix(name, folder+"/")
	})
}

// Digest identifies the policy's content.
func (p *Policy) Digest() string {
	hash := sha256.New()
	for _, name := range p.FilesIn(".") {
		fmt.Fprintf(hash, "%q %q\n", name, p.Files[name])
	}
	return hex.EncodeToString(hash.Sum(nil))
}
