package resolve

import (
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/lingflow/lingflow/internal/finding"
)

// UnreadConfigs names a file that says where imports lead, such as a tsconfig.json
// or a go.mod, if it does not parse, and likewise the files that it extends. Imports
// that depend on one look like a library's, so no answer follows them.
func (x *Index) UnreadConfigs(file string) []finding.Unchecked {
	var unread []finding.Unchecked
	note := func(file string, err error) {
		if err != nil {
			unread = append(unread, finding.Unchecked{Path: file, Reason: err.Error() + ", so the imports that it configures are not followed"})
		}
	}
	switch folder, name := path.Dir(file), path.Base(file); {
	case name == "go.mod":
		note(file, x.goMod(folder).err)
	case name == "go.work":
		note(file, x.goWork(folder).err)
	case name == "package.json":
		note(file, x.packageJSON(folder).err)
	case name == "pnpm-workspace.yaml":
		note(file, x.pnpmWorkspace(folder).err)
	case isTSConfig(name):
		for _, config := range x.withReferences(file) {
			for _, link := range x.extendsChain(config) {
				note(link, x.tsconfig(link).err)
			}
		}
	}
	return unread
}

// config is what could be read of a configuration file. It is zero for a missing one.
type config[T any] struct {
	content T
	err     error // never quotes the file, which may hold a secret
}

// readConfig parses a configuration file once.
func readConfig[T any](x *Index, file string, parse func(text string) (T, error)) config[T] {
	if !x.has(file) {
		return config[T]{}
	}
	x.restOn(file, wholeFile)
	return memo(x, "config", file, func() config[T] {
		content, err := parse(x.project.Source(file).Text().Source)
		return config[T]{content, err}
	})
}

// maxJSONBrackets bounds the nesting of a JSON file, on which hujson recurses.
const maxJSONBrackets = 100_000

// parseJSON reads JSON as tsc does: comments, trailing commas, repeated keys and
// an empty file are all allowed. A field of another type than T's is left zero.
func parseJSON[T any](text string) (content T, err error) {
	if strings.Count(text, "[")+strings.Count(text, "{") > maxJSONBrackets {
		return content, fmt.Errorf("past the limit of %d objects and arrays", maxJSONBrackets)
	}
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text) + "\n" // ends a last comment
	standard, err := hujson.Standardize([]byte(text))
	if err != nil {
		if _, notBlank := hujson.Parse([]byte(text + "null")); notBlank == nil {
			return content, nil
		}
		line := 1
		_, _ = fmt.Sscanf(err.Error(), "hujson: line %d", &line) // the error has no field for it
		return content, fmt.Errorf("invalid JSON at line %d", min(line, strings.Count(strings.TrimSpace(text), "\n")+1))
	}
	err = json.Unmarshal(standard, &content)
	if _, mistyped := errors.AsType[*json.UnmarshalTypeError](err); err != nil && !mistyped {
		return content, errors.New("invalid JSON")
	}
	return content, nil
}
