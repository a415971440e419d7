package persist

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"
)

// WriteSynced is [WriteFile] for what must also outlast a power cut.
func WriteSynced(file string, content []byte) error { return placeSynced(file, content, os.Rename) }

// CreateSynced is [WriteSynced] that replaces nothing: of rival writers, all but one get [fs.ErrExist].
func CreateSynced(file string, content []byte) error { return placeSynced(file, content, os.Link) }

func placeSynced(file string, content []byte, place func(from, to string) error) error {
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return err
	}
	draft, err := os.CreateTemp(filepath.Dir(file), ".draft-")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = draft.Write(content)
	if err := errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return err
	}
	if err := place(draft.Name(), file); err != nil {
		return err
	}
	folder, err := os.Open(filepath.Dir(file))
	if err != nil {
		return err
	}
	return errors.Join(folder.Sync(), folder.Close())
}

// Locked reports whether a live process holds a [Lock]. It makes no file, and two that ask do not see each other.
func Locked(file string) bool {
	lock, err := os.Open(file)
	if err != nil {
		return false
	}
	defer lock.Close()
	return syscall.Flock(int(lock.Fd()), syscall.LOCK_SH|syscall.LOCK_NB) != nil
}
