package setup

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/strs"
)

const shebang = "#!/bin/sh\n"

// gitPart returns the one place for the hook: a hook manager's own file, or else git's.
func (p *Plan) gitPart(ctx context.Context, checkout *repo.Checkout, program string) ([]part, error) {
	if checkout.Git == nil {
		return nil, fmt.Errorf("%s is not in a git repository, so it can have no git hook", checkout.Root)
	}
	parts, err := gitParts(ctx, checkout, program)
	if err != nil {
		return nil, err
	}
	own := parts[len(parts)-1]
	if _, err := os.Stat(own.file); err != nil && len(parts) > 1 {
		p.Notes = append(p.Notes, "Your hook manager is not installed in this clone. Until it is, git runs none of its hooks.")
	}
	if len(parts) > 1 {
		return parts[:1], nil
	}
	if info, err := os.Stat(own.file); err == nil && !isExecutable(info) {
		return nil, fmt.Errorf("%s is not executable, so git ignores it; remove it, or run chmod +x on it", own.file)
	}
	if _, inside := checkout.Rel(own.file); !inside {
		p.Notes = append(p.Notes, own.file+" lies outside this folder, and serves every checkout that shares it.")
	}
	return parts, nil
}

func isExecutable(info fs.FileInfo) bool { return info.Mode()&0o100 != 0 }

// gitParts returns a part for each hook manager that the project has, and last one for git's own hook.
func gitParts(ctx context.Context, checkout *repo.Checkout, program string) ([]part, error) {
	folder, configured, err := hooksFolder(ctx, checkout)
	if err != nil {
		return nil, err
	}
	check := quote(program) + " check --staged --fail-on reject"
	script := addToScript(check + " || [ $? -ne 1 ] || exit 1")
	command := "sh -c " + quote(check+"; test $? -ne 1")
	var parts []part
	if info, err := checkout.Stat(".husky"); err == nil && info.IsDir() {
		parts = append(parts, part{file: filepath.Join(checkout.Root, ".husky", "pre-commit"), add: script, remove: removeFromScript, executable: true})
	}
	for _, name := range []string{"lefthook.yml", "lefthook.yaml", ".lefthook.yml", ".lefthook.yaml", ".pre-commit-config.yaml"} {
		add := addToYAML([]string{"pre-commit", "commands"}, "lingflow:", "  run: "+strconv.Quote(command))
		if name == ".pre-commit-config.yaml" {
			add = addToYAML([]string{"repos"}, "- repo: local", "  hooks:", "    - id: lingflow", "      name: lingflow", "      entry: "+strconv.Quote(command),
				"      language: system", "      pass_filenames: false", "      always_run: true", "      stages: [pre-commit]")
		}
		if checkout.Has(name) {
			parts = append(parts, part{file: filepath.Join(checkout.Root, name), add: add, remove: removeBlock})
		}
	}
	path, inside := checkout.Rel(folder)
	local := !configured || !inside || strings.HasPrefix(path+"/", ".git/")
	return append(parts, part{file: filepath.Join(folder, "pre-commit"), add: script, remove: removeFromScript, local: local, executable: true}), nil
}

func hooksFolder(ctx context.Context, checkout *repo.Checkout) (folder string, configured bool, err error) {
	rows, err := checkout.Git.Records(ctx, "config", "-z", "--show-scope", "--type=path", "--get-all", "core.hooksPath")
	if err != nil {
		return "", false, err
	}
	for pair := range slices.Chunk(rows, 2) {
		if pair[0] != "command" { // which is how package repo keeps hooks from running
			folder = pair[1]
		}
	}
	if folder != "" && !filepath.IsAbs(folder) {
		folder = filepath.Join(checkout.Root, folder)
	}
	if folder != "" {
		return folder, true, nil
	}
	common, err := checkout.Git.CommonDir(ctx)
	return filepath.Join(common, "hooks"), false, err
}

// addToScript puts a line first, because a hook may end with exec or exit.
func addToScript(line string) func(string) (string, error) {
	return func(text string) (string, error) {
		if text == "" {
			text = shebang
		}
		at := 0
		if first, _, _ := strings.Cut(text, "\n"); strings.HasPrefix(first, "#!") {
			if !slices.ContainsFunc(strings.Fields(first[len("#!"):]), func(word string) bool {
				return strs.OneOf(filepath.Base(word), "sh", "bash", "zsh", "dash", "ksh")
			}) {
				return "", errors.New("this is not a shell script. Have it run `lingflow check --staged --fail-on reject`, and fail on exit status 1")
			}
			at = min(len(first)+1, len(text))
		}
		return putBlock(text, at, "", line), nil
	}
}

func removeFromScript(text string) (string, error) {
	rest, err := removeBlock(text)
	if rest == shebang && rest != text {
		return "", err
	}
	return rest, err
}
