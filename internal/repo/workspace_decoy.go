package repo

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// decoyConfig lets a program commit without the user's identity, key or hooks.
const decoyConfig = "[user]\nname = lingflow\nemail = lingflow@localhost\n[commit]\ngpgSign = false\n[gc]\nauto = 0\n" +
	"[core]\nhooksPath = /dev/null\nfsmonitor = false\nbare = false\n"

// Decoy makes the workspace, which holds a commit, a repository of its own on a branch of
// that name, so that an agent's git commands work there. It borrows the history and can
// change none of it. lingflow never reads it. Decoy returns its git directory.
func (w *Workspace) Decoy(branch, commit string) (dir string, err error) {
	dir = w.decoyDir()
	if err := w.DropDecoy(); err != nil {
		return "", err
	}
	files := map[string]string{
		"HEAD": "ref: refs/heads/" + branch, "refs/heads/" + branch: commit, "config": decoyConfig,
		"objects/info/alternates": filepath.Join(w.git.Dir, "objects"),
	}
	if isSHA256 := len(commit) == 64; isSHA256 {
		files["config"] += "repositoryFormatVersion = 1\n[extensions]\nobjectFormat = sha256"
	}
	for name, text := range files {
		file := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, []byte(text+"\n"), 0o600)); err != nil {
			return "", err
		}
	}
	if err := copyWithAge(filepath.Join(w.git.Dir, "shallow"), filepath.Join(dir, "shallow")); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	return dir, w.linkTo(dir)
}

// DropDecoy undoes [Workspace.Decoy].
func (w *Workspace) DropDecoy() error {
	return errors.Join(RemoveAll(filepath.Join(w.Root, ".git")), RemoveAll(w.decoyDir()))
}

func (w *Workspace) decoyDir() string { return w.Root + ".git" }

// linkTo makes the workspace the work tree of a git directory.
func (w *Workspace) linkTo(dir string) error {
	w.Touch()
	return errors.Join(copyWithAge(w.index, filepath.Join(dir, "index")), os.WriteFile(filepath.Join(w.Root, ".git"), []byte("gitdir: "+dir+"\n"), 0o600))
}

// copyWithAge keeps a file's time, since git trusts an entry of an index only if the index is younger.
func copyWithAge(from, to string) error {
	content, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	info, err := os.Stat(from)
	if err != nil {
		return err
	}
	return errors.Join(os.WriteFile(to, content, 0o666), os.Chtimes(to, time.Time{}, info.ModTime()))
}
