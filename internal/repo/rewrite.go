package repo

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"syscall"
)

// Replacement is new content for a file that must still hold Old.
type Replacement struct{ Path, Old, New string }

// Replace rewrites files, each in one step and with its mode. All are first checked
// and written beside their places, so that a refusal or a full disk changes none.
func (c *Checkout) Replace(files []Replacement) error {
	root, err := os.OpenRoot(c.Root)
	if err != nil {
		return err
	}
	defer root.Close()
	var drafts []string
	defer func() {
		for _, draft := range drafts {
			_ = root.Remove(draft) // one that was renamed is gone
		}
	}()
	for _, file := range files {
		draft := fmt.Sprintf("%s.lingflow-%d", file.Path, os.Getpid())
		info, err := c.replaceable(file)
		if err == nil {
			drafts = append(drafts, draft)
			err = writeLike(root, draft, file.New, info)
		}
		if err != nil {
			return fmt.Errorf("%s: %w; no file was changed", file.Path, err)
		}
	}
	for index, file := range files {
		if err := root.Rename(drafts[index], file.Path); err != nil {
			return err
		}
	}
	return nil
}

func (c *Checkout) replaceable(file Replacement) (fs.FileInfo, error) {
	now, err := c.Read(file.Path)
	if err != nil {
		return nil, err
	}
	if string(now) != file.Old {
		return nil, errors.New("it has changed since it was read")
	}
	return c.Stat(file.Path)
}

func writeLike(root *os.Root, path, content string, like fs.FileInfo) error {
	file, err := root.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	if owner, known := like.Sys().(*syscall.Stat_t); known {
		_ = file.Chown(int(owner.Uid), int(owner.Gid)) // only root may, and only root needs to
	}
	_, err = file.WriteString(content)
	return errors.Join(err, file.Chmod(like.Mode()), file.Sync(), file.Close())
}
