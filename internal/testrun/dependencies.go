package testrun

import (
	"errors"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/layout"
)

// IsInstalled reports whether a file is part of an install, which a workspace
// borrows and so need not hold.
func IsInstalled(file string) bool {
	folders := strings.Split(file, "/")
	first := slices.IndexFunc(folders, func(name string) bool { return name == "node_modules" || name == ".venv" || name == "site-packages" })
	return first >= 0 && !layout.IsTest(path.Join(path.Join(folders[:first]...), "file")) // a fixture may look like one
}

// borrowDependencies gives the workspace what an install left in the user's checkout.
func (s *Session) borrowDependencies() error {
	if s.Installed == s.Dir {
		return nil
	}
	err := s.linkNodeModules(".")
	for _, file := range s.files {
		switch folder := path.Dir(file); path.Base(file) {
		case "package.json":
			err = errors.Join(err, s.linkNodeModules(folder))
		case "__init__.py":
			err = errors.Join(err, s.copyBuildProducts(folder))
		}
	}
	return err
}

// linkNodeModules makes a folder of links rather than one link, so that runners
// can keep their caches in it, and a workspace link leads to the workspace.
func (s *Session) linkNodeModules(folder string) error {
	from, to := filepath.Join(s.Installed, folder, "node_modules"), filepath.Join(s.Dir, folder, "node_modules")
	if _, err := os.Lstat(to); err == nil || !isDir(from) {
		return nil
	}
	s.added, s.readable = append(s.added, to), append(s.readable, from, resolved(from))
	// Some tools write beside their own code, as Vitest's type check does.
	s.throwaway = append(s.throwaway, resolved(from))
	return s.linkEntries(from, to)
}

func (s *Session) linkEntries(from, to string) error {
	entries, err := os.ReadDir(from)
	if err := errors.Join(err, os.Mkdir(to, 0o755)); err != nil {
		return err
	}
	for _, entry := range entries {
		name := entry.Name()
		source, link := filepath.Join(from, name), filepath.Join(to, name)
		switch {
		case slices.Contains([]string{".cache", ".vite", ".vite-temp", ".vitest", ".tmp"}, name):
		case entry.IsDir() && (strings.HasPrefix(name, "@") || name == ".bin"):
			err = s.linkEntries(source, link)
		case entry.Type()&os.ModeSymlink != 0:
			target := s.inWorkspace(resolved(source))
			s.linked[target], err = true, os.Symlink(target, link)
		default:
			err = os.Symlink(source, link)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// inWorkspace returns the workspace's counterpart of a path into the checkout's own code.
func (s *Session) inWorkspace(file string) string {
	rel, err := filepath.Rel(s.Installed, file)
	if err != nil || !filepath.IsLocal(rel) || slices.Contains(strings.Split(rel, string(filepath.Separator)), "node_modules") {
		return file
	}
	return filepath.Join(s.Dir, rel)
}

// copyBuildProducts brings over what an editable install builds into a Python
// package, and git ignores: its extension modules and its version.
func (s *Session) copyBuildProducts(folder string) error {
	entries, _ := os.ReadDir(filepath.Join(s.Installed, folder)) // the package may be new
	for _, entry := range entries {
		file := path.Join(folder, entry.Name())
		if (entry.Name() != "_version.py" && path.Ext(file) != ".so") || !entry.Type().IsRegular() {
			continue
		}
		target := filepath.Join(s.Dir, file)
		if _, err := os.Lstat(target); err == nil {
			continue
		}
		content, err := readInside(s.Installed, file)
		if err != nil {
			return err
		}
		s.added = append(s.added, target)
		if err := os.WriteFile(target, content, 0o755); err != nil {
			return err
		}
	}
	return nil
}
