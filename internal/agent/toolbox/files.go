package toolbox

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/agent"
	"github.com/lingflow/lingflow/internal/repo"
)

const (
	maxFile    = 8 << 20
	maxPage    = maxResult - 2000
	maxMatches = 200
)

func (w workspace) text(file string) (string, error) {
	raw, err := repo.ReadInside(w.Root, file, maxFile)
	text := repo.Decode(raw)
	if strings.ContainsRune(text, 0) {
		return "", fmt.Errorf("%s is not text", file)
	}
	return text, err
}

func read(_ context.Context, w workspace, in input) (string, error) {
	file, err := relative(w.request, in.Path)
	if err != nil {
		return "", err
	}
	if info, err := w.Stat(file); err == nil && info.IsDir() {
		return list(w, file)
	}
	text, err := w.text(file)
	if err != nil {
		return "", err
	}
	first, _ := in.Line.Int64() // without a line, start at the top
	var page strings.Builder
	var number int64
	for line := range strings.Lines(text) {
		if number++; number < first {
			continue
		}
		if page.Len() > 0 && page.Len()+len(line) > maxPage {
			fmt.Fprintf(&page, "[The file goes on. Read from line %d for more.]", number)
			break
		}
		page.WriteString(line)
	}
	return page.String(), nil
}

func list(w workspace, folder string) (string, error) {
	entries, err := fs.ReadDir(w.FS(), folder)
	var names strings.Builder
	for _, entry := range entries {
		names.WriteString(entry.Name())
		if entry.IsDir() {
			names.WriteByte('/')
		}
		names.WriteByte('\n')
	}
	return names.String(), err
}

func search(ctx context.Context, w workspace, in input) (string, error) {
	start, err := relative(w.request, in.Path)
	if err != nil {
		return "", err
	}
	pattern, err := regexp.Compile(in.Pattern)
	if err != nil {
		return "", err
	}
	var found []string
	err = fs.WalkDir(w.FS(), start, func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case len(found) > maxMatches:
			return fs.SkipAll
		case entry.IsDir() && file != start && slices.Contains([]string{".git", "node_modules", ".venv", "__pycache__"}, entry.Name()):
			return fs.SkipDir
		case entry.IsDir():
		case in.Pattern == "":
			found = append(found, file)
		default:
			found = append(found, matches(w, file, pattern)...)
		}
		return ctx.Err()
	})
	if len(found) > maxMatches {
		found = append(found[:maxMatches], "[There is more. Narrow the pattern or the path.]")
	} else if len(found) == 0 {
		return "Nothing matches.", err
	}
	return strings.Join(found, "\n"), err
}

func matches(w workspace, file string, pattern *regexp.Regexp) (found []string) {
	text, _ := w.text(file) // what is not text has no lines
	number := 0
	for line := range strings.Lines(text) {
		number++
		if line = strings.TrimRight(line, "\r\n"); pattern.MatchString(line) {
			found = append(found, fmt.Sprintf("%s:%d: %s", file, number, agent.Shorten(line, 300)))
		}
	}
	return found
}

func write(_ context.Context, w workspace, in input) (string, error) {
	file, err := Writable(w.request, in.Path)
	if err != nil {
		return "", err
	}
	if in.Content == nil {
		return "", errors.New("content is missing")
	}
	if err := w.MkdirAll(path.Dir(file), 0o755); err != nil {
		return "", err
	}
	return "Wrote " + file, w.WriteFile(file, []byte(*in.Content), 0o644)
}

func edit(_ context.Context, w workspace, in input) (string, error) {
	file, err := Writable(w.request, in.Path)
	if err != nil {
		return "", err
	}
	if in.Old == "" || in.New == nil {
		return "", errors.New("old_text and new_text are both needed")
	}
	raw, err := repo.ReadInside(w.Root, file, maxFile)
	if err != nil {
		return "", err
	}
	before, after := in.Old, *in.New
	// Models write line feeds, whatever the file has.
	if lines := bytes.Count(raw, []byte("\n")); lines > 0 && lines == bytes.Count(raw, []byte("\r\n")) {
		windows := strings.NewReplacer("\r\n", "\r\n", "\n", "\r\n")
		before, after = windows.Replace(before), windows.Replace(after)
	}
	if count := bytes.Count(raw, []byte(before)); count != 1 {
		return "", fmt.Errorf("old_text occurs %d times in %s, and must occur once", count, file)
	}
	return "Edited " + file, w.WriteFile(file, bytes.Replace(raw, []byte(before), []byte(after), 1), 0o644)
}

func remove(_ context.Context, w workspace, in input) (string, error) {
	file, err := Writable(w.request, in.Path)
	if err != nil {
		return "", err
	}
	return "Deleted " + file, w.Remove(file)
}
