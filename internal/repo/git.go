package repo

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// Git runs git on one repository. It names the git directory itself and turns
// off the hooks, monitors, filters and drivers that a repository can configure.
type Git struct {
	Dir      string   // the git directory, or a file that points to it
	WorkTree string   // where commands run
	Env      []string // extra variables, such as GIT_INDEX_FILE

	configured func() []string // see configuredKeys
}

// NewGit returns a door to the repository in dir, checked out at workTree.
func NewGit(dir, workTree string, env ...string) *Git {
	g := &Git{Dir: dir, WorkTree: workTree, Env: env}
	g.configured = sync.OnceValue(g.configuredKeys)
	return g
}

// GitError is a git command that exited with a failure.
type GitError struct {
	Command string
	Status  int
	Stderr  string
}

func (e *GitError) Error() string { return "git " + e.Command + ": " + e.Stderr }

// Run runs a git command and returns its output without the final newline.
func (g *Git) Run(ctx context.Context, args ...string) (string, error) {
	return g.Pipe(ctx, nil, args...)
}

// Pipe is Run with standard input.
func (g *Git) Pipe(ctx context.Context, input io.Reader, args ...string) (string, error) {
	return g.run(ctx, input, &bytes.Buffer{}, args)
}

func (g *Git) run(ctx context.Context, input io.Reader, stderr *bytes.Buffer, args []string) (string, error) {
	command := g.command(ctx, args...)
	command.Stdin, command.Stderr = input, stderr
	output, err := command.Output()
	if ctx.Err() != nil {
		return "", ctx.Err()
	}
	if exit, failed := errors.AsType[*exec.ExitError](err); failed {
		err = &GitError{args[0], exit.ExitCode(), strings.TrimSpace(stderr.String())}
	}
	return strings.TrimSuffix(string(output), "\n"), err
}

// Records runs a command that was given -z and splits its output.
func (g *Git) Records(ctx context.Context, args ...string) ([]string, error) {
	output, err := g.Run(ctx, args...)
	return records(output), err
}

func records(output string) []string {
	if output == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(output, "\x00"), "\x00")
}

func (g *Git) command(ctx context.Context, args ...string) *exec.Cmd {
	settings := []string{
		"core.hooksPath", os.DevNull, "core.fsmonitor", "false", "core.quotePath", "false",
		"commit.gpgSign", "false", "log.showSignature", "false", "gc.auto", "0", "maintenance.auto", "false",
		"submodule.recurse", "false", "diff.ignoreSubmodules", "dirty", "protocol.ext.allow", "never",
	}
	if !readsNoWorkFiles(args[0]) {
		settings = append(settings, g.withoutDrivers()...)
	}
	command := exec.CommandContext(ctx, "git", slices.Concat([]string{"--git-dir", g.Dir, "--work-tree", g.WorkTree}, args)...)
	command.Dir = g.WorkTree
	command.Env = slices.DeleteFunc(os.Environ(), namesAnotherRepository)
	command.Env = append(command.Env, "GIT_OPTIONAL_LOCKS=0", "GIT_NO_REPLACE_OBJECTS=1", "GIT_NO_LAZY_FETCH=1",
		"GIT_TERMINAL_PROMPT=0", "LC_ALL=C", "GIT_CONFIG_COUNT="+strconv.Itoa(len(settings)/2))
	for i := 0; i < len(settings); i += 2 {
		command.Env = append(command.Env,
			fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", i/2, settings[i]), fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", i/2, settings[i+1]))
	}
	command.Env = append(command.Env, g.Env...)
	return command
}

// readsNoWorkFiles spares the commands that cannot start a filter a look at the configuration.
func readsNoWorkFiles(command string) bool {
	switch command {
	case "config", "rev-parse", "merge-base", "ls-tree", "ls-files", "cat-file", "check-ignore":
		return true
	}
	return false
}

// configuredKeys returns the settings that name a filter or a driver, or a partial clone's remote.
func (g *Git) configuredKeys() []string {
	keys, _ := g.Records(context.Background(), "config", "-z", "--name-only", "--get-regexp",
		`^(filter\..*\.(clean|smudge|process|required)|merge\..*\.driver|remote\..*\.promisor)$`) // fails when nothing matches
	return keys
}

// withoutDrivers returns settings that empty each filter and merge driver.
// Git has no switch for all of them.
func (g *Git) withoutDrivers() (settings []string) {
	for _, key := range g.configured() {
		switch path.Ext(key) {
		case ".required", ".driver":
			settings = append(settings, key, "false")
		case ".clean", ".smudge", ".process":
			settings = append(settings, key, "")
		}
	}
	return settings
}

func namesAnotherRepository(variable string) bool {
	name, _, _ := strings.Cut(variable, "=")
	switch name {
	case "GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_PREFIX",
		"GIT_NAMESPACE", "GIT_CONFIG_PARAMETERS", "GIT_EXTERNAL_DIFF":
		return true
	}
	return false
}

// Resolve returns the id of the commit that a user named.
func (g *Git) Resolve(ctx context.Context, ref string) (string, error) {
	id, err := g.Run(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", ref+"^{commit}")
	if failure, ok := errors.AsType[*GitError](err); ok && failure.Stderr == "" {
		return "", &UnknownRefError{ref, g.shallow(ctx), g.branchLike(ctx, ref)}
	}
	return id, err
}

// branchLike returns the branch that is probably meant by one which is not there: its copy on
// the remote, or the main line under its other name.
func (g *Git) branchLike(ctx context.Context, ref string) string {
	candidates := []string{"refs/remotes/origin/" + ref}
	if other := map[string]string{"main": "master", "master": "main"}[ref]; other != "" {
		candidates = append(candidates, "refs/heads/"+other, "refs/remotes/origin/"+other)
	}
	found, _ := g.Run(ctx, append([]string{"for-each-ref", "--count=1", "--format=%(refname:short)"}, candidates...)...) // only a hint
	return found
}

// UnknownRefError is a name that is no commit in this clone.
type UnknownRefError struct {
	Ref     string
	Shallow bool
	Like    string // a branch that may be meant, if any
}

func (e *UnknownRefError) Error() string {
	if e.Shallow && !strings.HasPrefix(e.Ref, "origin/") {
		return fmt.Sprintf("%q is not in this shallow clone; if it is a branch, write origin/%s, and fetch it with: %s", e.Ref, e.Ref, unshallowCommand)
	}
	if e.Shallow {
		return fmt.Sprintf("%q is not in this shallow clone; fetch it with: %s", e.Ref, unshallowCommand)
	}
	message := fmt.Sprintf("%q is not a commit, branch or tag in this repository", e.Ref)
	if e.Like != "" {
		message += "; did you mean " + e.Like + "?"
	}
	return message
}

const unshallowCommand = "git fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*'"

// MergeBase returns the commit at which HEAD left ref. In a repository with no
// commit, the merge base with HEAD is the empty tree. A merge in progress counts as made.
func (g *Git) MergeBase(ctx context.Context, ref string) (string, error) {
	id, err := g.Resolve(ctx, ref)
	if _, unknown := errors.AsType[*UnknownRefError](err); unknown && ref == "HEAD" {
		return g.Run(ctx, "hash-object", "-t", "tree", os.DevNull)
	}
	if err != nil || ref == "HEAD" {
		return id, err
	}
	base, err := g.Run(ctx, append([]string{"merge-base", id, "HEAD"}, g.merging(ctx)...)...)
	if failure, ok := errors.AsType[*GitError](err); ok && failure.Status == 1 {
		if g.shallow(ctx) {
			return "", fmt.Errorf("this shallow clone lacks the commit where HEAD left %s; fetch it with: %s", ref, unshallowCommand)
		}
		return "", fmt.Errorf("HEAD and %s have no commit in common", ref)
	}
	return base, err
}

func (g *Git) shallow(ctx context.Context) bool {
	answer, _ := g.Run(ctx, "rev-parse", "--is-shallow-repository") // only picks the wording of another error
	return answer == "true"
}
