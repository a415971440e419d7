package policy

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/strs"
)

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

// load reads the YAML files below a tree's folder root, which errors call shownAs.
func load(tree repo.Tree, root, shownAs string) (*Policy, error) {
	files := map[string]string{}
	for pending := []string{root}; len(pending) > 0; pending = pending[1:] {
		paths, folders := tree.Dir(pending[0])
		pending = append(pending, folders...)
		for _, file := range paths {
			name := strings.TrimPrefix(file, root+"/")
			if err := readInto(files, tree, file, name); err != nil {
				return nil, fmt.Errorf("%s: %w", path.Join(shownAs, name), err)
			}
		}
	}
	return parse(files, shownAs)
}

// readInto adds a file to files if it is YAML. It refuses what was plainly meant
// as policy and would not be read, since the defaults would then apply unnoticed.
func readInto(files map[string]string, tree repo.Tree, file, name string) error {
	extension := path.Ext(name)
	stem := strings.TrimSuffix(name, extension)
	switch extension = strings.ToLower(extension); {
	case extension == "":
		if _, err := tree.Read(file); errors.Is(err, repo.ErrLink) { // it may stand for a folder
			return err
		}
		return nil
	case extension == ".txt" && strs.HasSuffix(stem, ".yaml", ".yml"), strs.OneOf(extension, ".json", ".toml") && slices.Contains(knownFiles, stem+".yaml"):
		return errors.New("lingflow reads only YAML, from a file whose name ends in .yaml")
	case !strs.OneOf(extension, ".yaml", ".yml"):
		return nil
	}
	if _, repeated := files[stem+".yaml"]; repeated {
		return errors.New("it exists as both .yaml and .yml; keep one")
	}
	raw, err := tree.Read(file)
	files[stem+".yaml"] = strings.ReplaceAll(repo.Decode(raw), "\r\n", "\n")
	return err
}
