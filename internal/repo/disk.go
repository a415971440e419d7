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
	"syscall"
)

// locate returns where a file is on disk. A path that leaves the tree, or leads
// through a link, is no file of the tree's. It checks each folder once, which
// os.Root would do again for every file.
func (c *Checkout) locate(file string) (string, error) {
	if !filepath.IsLocal(file) {
		return "", fs.ErrNotExist
	}
	return filepath.Join(c.Root, file), c.enter(path.Dir(file))
}

func (c *Checkout) enter(folder string) error {
	if _, known := c.realFolders.Load(folder); known || folder == "." {
		return nil
	}
	info, err := c.Stat(folder)
	if err != nil {
		return err
	}
	if !info.IsDir() {
		return fs.ErrNotExist
	}
	c.realFolders.Store(folder, true)
	return nil
}

// Stat describes a file without following a link, and never leaves the tree.
func (c *Checkout) Stat(file string) (fs.FileInfo, error) {
	full, err := c.locate(file)
	if err != nil {
		return nil, err
	}
	return os.Lstat(full)
}

// Has implements [Tree].
func (c *Checkout) Has(file string) bool {
	if known := c.listing.Load(); known != nil {
		return known.Has(file)
	}
	info, err := c.Stat(file)
	return err == nil && !info.IsDir()
}

// Dir implements [Tree].
func (c *Checkout) Dir(folder string) (files, folders []string) {
	if known := c.listing.Load(); known != nil {
		return known.Dir(folder)
	}
	if c.enter(folder) != nil {
		return nil, nil
	}
	entries, _ := os.ReadDir(filepath.Join(c.Root, folder)) // git, too, lists nothing of a folder that it cannot read
	for _, entry := range entries {
		switch child := path.Join(folder, entry.Name()); {
		case entry.Name() == ".git":
		case entry.IsDir():
			folders = append(folders, child)
		default:
			files = append(files, child)
		}
	}
	return files, folders
}

// Read implements [Tree]. It follows no link and never waits on a pipe.
func (c *Checkout) Read(file string) ([]byte, error) {
	if _, sparse := c.sparse.Load(file); sparse {
		return nil, ErrSparse
	}
	full, err := c.locate(file)
	if err != nil {
		return nil, err
	}
	return readRegular(full, syscall.O_NOFOLLOW)
}

// ReadFile is for a file that lingflow looks for by itself, such as a host's settings.
// It follows links, but never waits on a pipe or reads past [MaxFileSize].
func ReadFile(file string) ([]byte, error) { return readRegular(file, 0) }

func readRegular(file string, flags int) ([]byte, error) {
	opened, err := os.OpenFile(file, os.O_RDONLY|syscall.O_NONBLOCK|flags, 0)
	if errors.Is(err, syscall.ELOOP) {
		return nil, ErrLink
	} else if err != nil {
		return nil, err
	}
	defer opened.Close()
	info, err := opened.Stat()
	switch {
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, ErrLink
	case !info.Mode().IsRegular():
		return nil, ErrNotRegular
	case info.Size() > MaxFileSize:
		return nil, ErrTooLarge
	}
	content := make([]byte, info.Size())
	size, err := io.ReadFull(opened, content)
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		err = nil // it shrank meanwhile
	}
	return content[:size], err
}

// Identify returns a string that changes with the content of what Read refuses:
// a link's target, a submodule's commit, or the hash of a very large file.
func (c *Checkout) Identify(file string) string {
	info, err := c.Stat(file)
	if err != nil {
		return ""
	}
	full := filepath.Join(c.Root, file)
	var identity string
	switch { // what cannot be identified is told from all else by its empty answer
	case info.IsDir():
		identity, _ = NewGit(filepath.Join(full, ".git"), full).Run(context.Background(), "rev-parse", "HEAD")
	case info.Mode().IsRegular() && c.Git != nil:
		identity, _ = c.Git.Run(context.Background(), "hash-object", "--no-filters", "--", file)
	case info.Mode().IsRegular():
		identity = fmt.Sprint(info.Size(), info.ModTime().UnixNano())
	default:
		identity, _ = os.Readlink(full)
	}
	return identity
}
