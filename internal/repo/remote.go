package repo

import (
	"context"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// remoteTimeout ends a transfer that hangs.
const remoteTimeout = 10 * time.Minute

// Remote is one of a repository's remotes.
type Remote struct {
	Git  *Git
	Name string
}

// Address returns what the remote's URL has in common in all clones, whatever their protocol and credentials.
func (r Remote) Address(ctx context.Context) (string, error) {
	address, err := r.Git.Run(ctx, "remote", "get-url", "--", r.Name)
	if err != nil {
		return "", fmt.Errorf("%s has no git remote %q", r.Git.WorkTree, r.Name)
	}
	return canonicalAddress(address, r.Git.WorkTree), nil
}

func canonicalAddress(address, workTree string) string {
	address = strings.TrimPrefix(address, "file://")
	var host, path string
	if _, rest, isURL := strings.Cut(address, "://"); isURL {
		host, path, _ = strings.Cut(rest[strings.LastIndex(rest, "@")+1:], "/")
		host = (&url.URL{Host: host}).Hostname()
	} else if login, rest, found := strings.Cut(address, ":"); found && !strings.Contains(login, "/") {
		host, path = login[strings.LastIndex(login, "@")+1:], rest
	} else if path = address; !filepath.IsAbs(path) {
		path = filepath.Join(workTree, path)
	}
	if host != "" { // hosted repositories answer to their name in any case
		host, path = strings.ToLower(host), strings.ToLower(path)
	}
	return host + "/" + strings.Trim(strings.TrimSuffix(filepath.Clean(path), ".git"), "/")
}

func (r Remote) run(ctx context.Context, command string, flags, args []string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, remoteTimeout)
	defer cancel()
	return r.Git.Run(ctx, slices.Concat([]string{command, "--quiet"}, flags, []string{"--", r.Name}, args)...)
}

// Refs returns the commits of the remote's refs that match a pattern, by name.
func (r Remote) Refs(ctx context.Context, patterns ...string) (map[string]string, error) {
	listing, err := r.run(ctx, "ls-remote", []string{"--refs"}, patterns)
	refs := map[string]string{}
	for line := range strings.Lines(listing) {
		if commit, name, found := strings.Cut(strings.TrimSpace(line), "\t"); found {
			refs[name] = commit
		}
	}
	return refs, err
}

// Fetch copies what refs hold. It writes no ref here, so processes that share a clone wait for no lock.
func (r Remote) Fetch(ctx context.Context, refs ...string) error {
	if len(refs) == 0 {
		return nil
	}
	_, err := r.run(ctx, "fetch", []string{"--no-tags", "--no-prune", "--no-write-fetch-head", "--no-recurse-submodules", "--refmap="}, refs)
	return err
}

// Push makes all of the updates, each COMMIT:REF, or none. An empty COMMIT deletes. A ref in
// expected must be at that commit, or with "" be absent, and any other only moves forward.
func (r Remote) Push(ctx context.Context, expected map[string]string, updates ...string) error {
	flags := []string{"--atomic", "--no-verify", "--no-follow-tags", "--no-signed", "--recurse-submodules=no"}
	for ref, commit := range expected {
		flags = append(flags, "--force-with-lease="+ref+":"+commit)
	}
	_, err := r.run(ctx, "push", flags, updates)
	return err
}
