package testrun

import (
	"embed"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/sandbox"
)

// scripts are the plugins and reporters that lingflow hands to runners.
//
//go:embed scripts/*.py scripts/*.cjs scripts/*.gradle
var scripts embed.FS

// script returns where one of [scripts] lies on disk.
func (s *Session) script(name string) string { return filepath.Join(s.scratch, "scripts", name) }

// readInside reads a file that project code may have written. It follows no link
// out of dir, and never waits on a pipe.
func readInside(dir, file string) ([]byte, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	info, err := root.Stat(file)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, repo.ErrNotRegular
	}
	return root.ReadFile(file)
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

// upwards returns a folder of the project and those above it.
func upwards(folder string) []string {
	folders := []string{folder}
	for folder != "." {
		folder = path.Dir(folder)
		folders = append(folders, folder)
	}
	return folders
}

func isFile(file string) bool {
	info, err := os.Stat(file)
	return err == nil && !info.IsDir()
}

func isDir(file string) bool {
	info, err := os.Stat(file)
	return err == nil && info.IsDir()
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
