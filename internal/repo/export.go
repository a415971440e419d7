package repo

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
)

const modeExecutable = "100755"

// Export writes files of a tree below dir, replacing any that are there. The tree
// of a checkout or a commit keeps its links, modes and large files. A commit does
// not hold its submodules, or its Git LFS content, so they are taken from the checkout beside, if one is given.
func Export(tree Tree, files []string, dir, beside string) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	made := map[string]bool{}
	for _, file := range files {
		if folder := path.Dir(file); !made[folder] {
			made[folder], err = true, root.MkdirAll(folder, 0o755)
		}
		if err == nil {
			_ = root.Remove(file) // mostly there is none; one in the way fails below
			err = exportFile(tree, file, root, beside)
		}
		if err != nil {
			return fmt.Errorf("copying %s: %w", file, err)
		}
	}
	if gitDir := filepath.Join(beside, ".git"); beside != "" && isGitDir(gitDir) {
		if store := NewGit(gitDir, beside).largeStore(context.Background()); store != "" {
			_, err = fillLarge(root, files, store)
		}
	}
	return err
}

func exportFile(tree Tree, file string, root *os.Root, beside string) error {
	switch tree := tree.(type) {
	case *Checkout:
		if _, sparse := tree.sparse.Load(file); sparse {
			return nil
		}
		return copyFromDisk(filepath.Join(tree.Root, file), file, root)
	case *Commit:
		return tree.export(file, root, beside)
	}
	content, err := tree.Read(file)
	if errors.Is(err, ErrLink) || errors.Is(err, ErrTooLarge) {
		return copyFromDisk(filepath.Join(beside, file), file, root)
	}
	return errors.Join(err, root.WriteFile(file, content, 0o644))
}

func (c *Commit) export(file string, root *os.Root, beside string) error {
	entry := c.entries[file]
	if entry.mode == modeSubmodule {
		if source := filepath.Join(beside, file); beside != "" && isGitDir(filepath.Join(source, ".git")) {
			return copyFromDisk(source, file, root)
		}
		return root.Mkdir(file, 0o755)
	}
	content, err := c.Read(file)
	if errors.Is(err, ErrLink) || errors.Is(err, ErrTooLarge) {
		content, err = c.git.command(context.Background(), "cat-file", "blob", entry.object).Output()
	}
	switch {
	case err != nil:
		return err
	case entry.mode == modeLink:
		return root.Symlink(string(content), file)
	case entry.mode == modeExecutable:
		return root.WriteFile(file, content, 0o755)
	}
	return root.WriteFile(file, content, 0o644)
}

// copyFromDisk copies a file, a link, or a submodule's folder.
func copyFromDisk(source, file string, root *os.Root) error {
	return filepath.WalkDir(source, func(from string, entry fs.DirEntry, err error) error {
		to := file + strings.TrimPrefix(from, source)
		switch {
		case err != nil:
			return err
		case entry.Name() == ".git" && entry.IsDir():
			return fs.SkipDir
		case entry.IsDir():
			return root.MkdirAll(to, 0o755)
		case entry.Type()&fs.ModeSymlink != 0:
			target, err := os.Readlink(from)
			return errors.Join(err, root.Symlink(target, to))
		case entry.Name() == ".git", !entry.Type().IsRegular():
			return nil
		}
		return copyRegular(from, to, root)
	})
}

func copyRegular(from, to string, root *os.Root) error {
	in, err := os.Open(from)
	if err != nil {
		return err
	}
	defer in.Close()
	info, err := in.Stat()
	if err != nil {
		return err
	}
	out, err := root.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm()|0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(out, in)
	return errors.Join(err, out.Close())
}
