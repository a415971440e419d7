package trace

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/lingflow/lingflow/internal/persist"
)

// keptMeasurements of each criterion let several branches be verified at once.
const keptMeasurements = 16

// measurement is one run of a criterion's tests.
type measurement struct {
	Format int       `json:"format"`
	Time   time.Time `json:"time"`
	// Statement, Tests and Linked are digests of the criterion, its tests, and the files that a person linked.
	Statement string `json:"statement"`
	Tests     string `json:"tests"`
	Linked    string `json:"linked"`
	// Results gives the outcome of each test that ran, by its key.
	Results map[string]string `json:"results"`
	// Fault is why some did not.
	Fault     string    `json:"fault,omitempty"`
	Footprint footprint `json:"footprint"`
	// Refutes is set on a failure of what counted as verified. No earlier footprint holds its cause, so none counts again.
	Refutes bool `json:"refutes,omitempty"`
}

// evidence is the folder of a repository's measurements. It is in the user's state,
// where neither an agent nor a commit can put one.
type evidence string

func (e evidence) folder(criterion string) string {
	return filepath.Join(string(e), digestOf(strings.ToLower(criterion)))
}

// files returns those of a criterion, the newest first.
func (e evidence) files(criterion string) []string {
	files, _ := fs.Glob(os.DirFS(e.folder(criterion)), "[0-9]*.json") // the pattern is valid
	slices.Reverse(files)
	for index, file := range files {
		files[index] = filepath.Join(e.folder(criterion), file)
	}
	return files
}

// read returns a criterion's measurements, the newest first. A damaged one vouches for nothing, and hides those before it.
func (e evidence) read(criterion string) ([]measurement, error) {
	var all []measurement
	for _, file := range e.files(criterion) {
		var one measurement
		switch err := persist.Read(file, Format, &one); {
		case err == nil:
			all = append(all, one)
		case errors.Is(err, persist.ErrDamaged):
			return all, nil
		case !errors.Is(err, fs.ErrNotExist): // or else another process has just pruned it
			return nil, err
		}
	}
	return all, nil
}

func (e evidence) add(criterion string, one measurement) error {
	err := persist.Write(filepath.Join(e.folder(criterion), fmt.Sprintf("%020d.json", one.Time.UnixNano())), one)
	if files := e.files(criterion); len(files) > keptMeasurements {
		for _, file := range files[keptMeasurements:] {
			_ = os.Remove(file) // one that stays only takes room
		}
	}
	return err
}
