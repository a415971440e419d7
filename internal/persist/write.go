package persist

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
)

// Write stores a value as JSON, as [WriteFile] does.
func Write(file string, value any) error {
	content, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return WriteFile(file, content)
}

// WriteFile replaces a file in one step, so that a reader or a crash never
// meets half of it. The file and any new folders are for the user alone.
func WriteFile(file string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return err
	}
	draft, err := os.CreateTemp(filepath.Dir(file), ".draft-")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = draft.Write(content)
	if err := errors.Join(err, draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), file)
}
