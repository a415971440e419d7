package journal

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"slices"

	"github.com/lingflow/lingflow/internal/persist"
)

// File is the path of a journal with one entry on each line, in JSON. It takes
// one writer at a time, and any number of readers.
type File string

// Read returns the entries. A last line without its end, which a crash or a full
// disk leaves, was never written.
func (f File) Read() ([]Entry, error) {
	entries, _, err := f.read()
	return entries, err
}

func (f File) read() (entries []Entry, size int64, err error) {
	raw, err := os.ReadFile(string(f))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, 0, err
	}
	raw = raw[:bytes.LastIndexByte(raw, '\n')+1]
	entries, err = Decode(string(f), slices.Collect(bytes.Lines(raw)))
	return entries, int64(len(raw)), err
}

// Decode reads entries from their JSON, as far as it can. source names the journal in an error.
func Decode(source string, lines [][]byte) (entries []Entry, err error) {
	for _, line := range lines {
		var entry Entry
		if err := json.Unmarshal(line, &entry); err != nil {
			return entries, &BrokenError{len(entries) + 1, "it is not an entry"}
		}
		if entry.Format > Format {
			return entries, persist.Newer(source, entry.Format)
		}
		entries = append(entries, entry)
	}
	return entries, nil
}

// Append adds the entries whose keys are new, and returns once they are on disk.
// It refuses a journal that does not pass through head.
func (f File) Append(head Head, more ...Entry) (Head, error) {
	entries, size, err := f.read()
	if err == nil {
		err = Verify(entries, head)
	}
	if err != nil {
		return head, err
	}
	extended := Extend(entries, more...)
	var lines bytes.Buffer
	for _, entry := range extended[len(entries):] {
		if err := json.NewEncoder(&lines).Encode(entry); err != nil {
			return head, err
		}
	}
	if lines.Len() > 0 {
		err = f.writeAt(size, lines.Bytes())
	}
	return HeadOf(extended), err
}

func (f File) writeAt(offset int64, lines []byte) error {
	file, err := os.OpenFile(string(f), os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	if err = file.Truncate(offset); err == nil {
		_, err = file.WriteAt(lines, offset)
	}
	return errors.Join(err, file.Sync(), file.Close())
}
