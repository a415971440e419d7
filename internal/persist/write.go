package persist

import (
	"bufio"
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
func WriteFile(file string, content []byte) error { return place(file, os.Rename, writing(content)) }

// WriteStream is [WriteFile] for content that fill writes bit by bit.
func WriteStream(file string, fill func(*bufio.Writer)) error {
	return place(file, os.Rename, func(draft *os.File) error {
		out := bufio.NewWriterSize(draft, 64<<10)
		fill(out)
		return out.Flush()
	})
}

// WriteSynced is [WriteFile] for what must also outlast a power cut.
func WriteSynced(file string, content []byte) error { return placeSynced(file, os.Rename, content) }

// CreateSynced is [WriteSynced] that replaces nothing: of rival writers, all but one get [fs.ErrExist].
func CreateSynced(file string, content []byte) error { return placeSynced(file, os.Link, content) }

// place fills a draft beside a file, and has move put it in the file's place.
func place(file string, move func(from, to string) error, fill func(draft *os.File) error) error {
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return err
	}
	draft, err := os.CreateTemp(filepath.Dir(file), ".draft-")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	if err := errors.Join(fill(draft), draft.Close()); err != nil {
		return err
	}
	return move(draft.Name(), file)
}

func placeSynced(file string, move func(from, to string) error, content []byte) error {
	if err := place(file, move, func(draft *os.File) error { return errors.Join(writing(content)(draft), draft.Sync()) }); err != nil {
		return err
	}
	folder, err := os.Open(filepath.Dir(file))
	if err != nil {
		return err
	}
	return errors.Join(folder.Sync(), folder.Close())
}

func writing(content []byte) func(*os.File) error {
	return func(draft *os.File) error {
		_, err := draft.Write(content)
		return err
	}
}
