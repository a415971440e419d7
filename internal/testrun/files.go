package testrun

import (
	"embed"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/sandbox"
)

// scripts are the plugins and reporters that lingflow hands to runners.
//
//go:embed scripts/*.py scripts/*.cjs scripts/*.gradle
var scripts embed.FS

// script returns where one of [scripts] lies on disk.
func (s *Session) script(name string) string { return filepath.Join(s.scratch, "scripts", name) }

// listFiles returns a workspace's own files.
func listFiles(tree fs.FS) ([]string, error) {
	var files []string
	err := fs.WalkDir(tree, ".", func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case !entry.IsDir():
			files = append(files, file)
		case entry.Name() == ".git", layout.IsVendored(file + "/"), exists(tree, file+"/pyvenv.cfg"):
			return fs.SkipDir
		}
		return nil
	})
	return files, err
}

// maxReport is above the coverage report of any real project.
const maxReport = 1 << 30

// readInside reads a file that project code may have written.
func readInside(dir, file string) ([]byte, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	return repo.ReadInside(root, file, maxReport)
}

// readText returns a project's file, or "" if it cannot be read.
func readText(tree fs.FS, file string) string {
	if info, err := fs.Lstat(tree, file); err != nil || !info.Mode().IsRegular() || info.Size() > repo.MaxFileSize {
		return ""
	}
	raw, _ := fs.ReadFile(tree, file)
	return repo.Decode(raw)
}

// resolved returns a path as the processes that run in it will print it.
func resolved(file string) string {
	if absolute, err := filepath.Abs(file); err == nil {
		file = absolute
	}
	if target, err := filepath.EvalSymlinks(file); err == nil {
		return target
	}
	return file
}

func exists(tree fs.FS, file string) bool {
	_, err := fs.Stat(tree, file)
	return err == nil
}

func isFile(file string) bool {
	info, err := os.Stat(file)
	return err == nil && !info.IsDir()
}

func isDir(file string) bool {
	info, err := os.Stat(file)
	return err == nil && info.IsDir()
}

// lastMatch returns the last file that a pattern matches, or "".
func lastMatch(glob string) string {
	matches, _ := filepath.Glob(glob) // a home folder that spoils the pattern has no match
	if len(matches) == 0 {
		return ""
	}
	return matches[len(matches)-1]
}

// onPath returns the first of the named programs that is installed, or "".
func onPath(names ...string) string {
	for _, name := range names {
		if program, err := sandbox.LookPath(name); err == nil {
			return program
		}
	}
	return ""
}
