package repo

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
)

// A Git LFS pointer is a few lines that name a file's content by its SHA-256.
const (
	pointerOpening = "version https://git-lfs.github.com/spec/v1\n"
	pointerLimit   = 1024
)

// FillLarge replaces Git LFS pointers with the content that the user has already fetched.
// It runs no filter. A snapshot takes such a file for unchanged, and a reset makes it a pointer again.
func (w *Workspace) FillLarge(ctx context.Context) error {
	store := w.git.largeStore(ctx)
	if store == "" {
		return nil
	}
	files, _, err := w.tracked(ctx)
	if err != nil {
		return err
	}
	root, err := os.OpenRoot(w.Root)
	if err != nil {
		return err
	}
	defer root.Close()
	w.Touch()
	w.large, err = fillLarge(root, files, store)
	return err
}

// largeStore returns the folder of the repository's LFS objects, or "" if it has none.
func (g *Git) largeStore(ctx context.Context) string {
	dir := g.Dir
	if _, err := os.Stat(filepath.Join(dir, "objects")); err != nil {
		if dir, err = g.CommonDir(ctx); err != nil {
			return ""
		}
	}
	store := filepath.Join(dir, "lfs", "objects")
	if _, err := os.Stat(store); err != nil {
		return ""
	}
	return store
}

// fillLarge returns the hash of each file that it filled, by path.
func fillLarge(root *os.Root, files []string, store string) (map[string]string, error) {
	filled := map[string]string{}
	for _, file := range files {
		info, err := root.Lstat(file)
		if err != nil || !info.Mode().IsRegular() || info.Size() > pointerLimit {
			continue
		}
		text, _ := root.ReadFile(file) // what cannot be read is no pointer
		hash := pointedAt(string(text))
		if hash == "" {
			continue
		}
		object := filepath.Join(store, hash[:2], hash[2:4], hash)
		if _, err := os.Stat(object); err != nil {
			continue // it was never fetched
		}
		if err := errors.Join(root.Remove(file), copyRegular(object, file, root), root.Chmod(file, info.Mode().Perm())); err != nil {
			return nil, fmt.Errorf("copying %s from Git LFS: %w", file, err)
		}
		filled[file] = hash
	}
	return filled, nil
}

// pointedAt returns the hash in a pointer, or "" for any other text.
func pointedAt(text string) string {
	rest, isPointer := strings.CutPrefix(text, pointerOpening+"oid sha256:")
	hash, _, _ := strings.Cut(rest, "\n")
	if raw, err := hex.DecodeString(hash); !isPointer || err != nil || len(raw) != sha256.Size {
		return ""
	}
	return hash
}

// isAsFilled reports whether a file still has the content that [Workspace.FillLarge] gave it.
func (w *Workspace) isAsFilled(file string) bool {
	if w.large[file] == "" || !w.storable(file) {
		return false
	}
	content, err := os.OpenInRoot(w.Root, file)
	if err != nil {
		return false
	}
	defer content.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, content)
	return err == nil && hex.EncodeToString(hash.Sum(nil)) == w.large[file]
}
