package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// input is what the features work on, at one size.
type input struct {
	// project holds copies of the user's project, with so many lines of source.
	project string
	lines   int
	// edited is its middle source file that is no test, and edits how often that has been changed.
	edited string
	edits  int
	// shop is made up, for the features that run tests or read other files than source.
	shop string
	// library has flaws to prove, and small is a shop that stays small while its team grows.
	library, small string
	scale, teams   int
	// log is a command's long output, and run the last run in shop.
	log, run string
}

// additions are a function that can end a file, by its extension.
var additions = map[string]string{
	".py": "\n\ndef added_%d(n):\n    return n + 1\n", ".go": "\nfunc added%d(n int) int { return n + 1 }\n",
	".js": "\nfunction added%d(n) { return n + 1; }\n", ".ts": "\nfunction added%d(n: number) { return n + 1; }\n",
	".java": "\nclass Added%d { int next(int n) { return n + 1; } }\n",
}

func newInput(dir, project string, scale int) (*input, error) {
	in := &input{project: filepath.Join(dir, "project"), shop: filepath.Join(dir, "shop"),
		library: filepath.Join(dir, "library"), small: filepath.Join(dir, "small"), scale: scale}
	files := map[string]string{}
	var sources []string
	err := fs.WalkDir(os.DirFS(project), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || strings.HasPrefix(name, ".git/") {
			return err
		}
		text, err := os.ReadFile(filepath.Join(project, name))
		for n := range scale {
			files[filepath.Join(fmt.Sprint("copy", n), name)] = string(text)
		}
		if additions[filepath.Ext(name)] != "" {
			in.lines += scale * strings.Count(string(text), "\n")
			sources = append(sources, name)
		}
		return err
	})
	sources = slices.DeleteFunc(sources, func(name string) bool { return strings.Contains(strings.ToLower(name), "test") })
	if err != nil || len(sources) == 0 {
		return nil, errors.Join(err, fmt.Errorf("%s has no source to edit", project))
	}
	in.edited = filepath.Join(in.project, "copy0", sources[len(sources)/2])
	var log strings.Builder
	for line := range 2000 * scale {
		fmt.Fprintf(&log, "tests/test_part%d.py::test_case_%d PASSED [%d%%]\n", line/20, line, line/(20*scale))
	}
	in.log = log.String()
	return in, errors.Join(commit(in.project, files), commit(in.shop, shop(scale, files)),
		commit(in.library, flawedLibrary(2*scale)), commit(in.small, shop(1, nil)))
}

func (in *input) language() string { return filepath.Ext(in.edited) }

// nextEdit returns the edited file as it is, and with one more function.
func (in *input) nextEdit() (before, after string, err error) {
	text, err := os.ReadFile(in.edited)
	in.edits++
	return string(text), string(text) + fmt.Sprintf(additions[in.language()], in.edits), err
}

func (in *input) edit() error {
	_, after, err := in.nextEdit()
	return errors.Join(err, os.WriteFile(in.edited, []byte(after), 0o644))
}

func commit(dir string, files map[string]string) error {
	for name, text := range files {
		file := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, []byte(text), 0o755)); err != nil {
			return err
		}
	}
	return errors.Join(run(dir, "git init -q -b main"), run(dir, "git add -A"),
		run(dir, "git -c user.name=Bench -c user.email=bench@example.com -c gc.auto=0 commit -qm Start"))
}
