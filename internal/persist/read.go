// Package persist reads, writes and locks the files that lingflow keeps between
// commands. Each says which version of its format it is in, and a newer one is refused.
package persist

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"

	"github.com/tidwall/gjson"
)

// Errors of [Read] for a file that could be opened.
var (
	ErrNewer   = errors.New("was written by a newer lingflow")
	ErrDamaged = errors.New("is damaged")
)

// Newer returns the [ErrNewer] of something that is in a format beyond this release.
func Newer(source string, format int) error {
	return fmt.Errorf("%s %w (format %d); upgrade to use it", source, ErrNewer, format)
}

// Read fills out from a JSON object whose "format" is from 1 to newest.
func Read(file string, newest int, out any) error {
	content, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	format := int(gjson.GetBytes(content, "format").Int()) // first, since a newer format may not fit out
	if format > newest {
		return Newer(file, format)
	}
	if err := json.Unmarshal(content, out); err != nil {
		return fmt.Errorf("%s %w: %w", file, ErrDamaged, err)
	}
	if format < 1 {
		return fmt.Errorf("%s %w: it names no format", file, ErrDamaged)
	}
	return nil
}
