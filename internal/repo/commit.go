package repo

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"io/fs"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"
)

const (
	modeLink      = "120000"
	modeSubmodule = "160000"
)

// Commit is the [Tree] of a commit. Close it when done.
type Commit struct {
	*listing
	ID string

	git     *Git
	entries map[string]treeEntry

	mu       sync.Mutex
	reader   *exec.Cmd // git cat-file, started by the first Read
	requests io.WriteCloser
	answers  *bufio.Reader
}

type treeEntry struct{ mode, object string }

// Commit opens the tree of a commit or tree id.
func (g *Git) Commit(ctx context.Context, id string) (*Commit, error) {
	rows, err := g.Records(ctx, "ls-tree", "-r", "-z", "--full-tree", id)
	if err != nil {
		return nil, g.unfetched(err, id)
	}
	entries := make(map[string]treeEntry, len(rows))
	paths := make([]string, 0, len(rows))
	for _, row := range rows {
		header, path, _ := strings.Cut(row, "\t")
		entries[path] = treeEntry{header[:len(modeLink)], header[strings.LastIndexByte(header, ' ')+1:]}
		paths = append(paths, path)
	}
	slices.Sort(paths)
	return &Commit{listing: newListing(paths), ID: id, git: g, entries: entries}, nil
}

// List implements [Tree].
func (c *Commit) List() ([]string, error) { return c.paths, nil }

// Read implements [Tree].
func (c *Commit) Read(path string) ([]byte, error) {
	entry, ok := c.entries[path]
	if !ok {
		return nil, fs.ErrNotExist
	}
	if entry.mode == modeLink || entry.mode == modeSubmodule {
		return nil, ErrLink
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if err := c.startReader(); err != nil {
		return nil, err
	}
	if _, err := fmt.Fprintln(c.requests, entry.object); err != nil {
		return nil, fmt.Errorf("git cat-file: %w", err)
	}
	header, _ := c.answers.ReadString('\n') // a cut-off header fails below
	size, err := strconv.Atoi(strings.TrimSpace(header[strings.LastIndexByte(header, ' ')+1:]))
	if err != nil {
		return nil, fmt.Errorf("this clone lacks its content at %.12s; if it is a partial clone, run: git fetch --refetch --no-filter", c.ID)
	}
	if size > MaxFileSize {
		if _, err := c.answers.Discard(size + 1); err != nil {
			return nil, fmt.Errorf("git cat-file: %w", err)
		}
		return nil, ErrTooLarge
	}
	content := make([]byte, size+1)
	if _, err := io.ReadFull(c.answers, content); err != nil {
		return nil, fmt.Errorf("git cat-file: %w", err)
	}
	return content[:size], nil
}

func (c *Commit) startReader() error {
	if c.reader != nil {
		return nil
	}
	reader := c.git.command(context.Background(), "cat-file", "--batch")
	requests, err := reader.StdinPipe()
	if err != nil {
		return err
	}
	answers, err := reader.StdoutPipe()
	if err != nil {
		return err
	}
	if err := reader.Start(); err != nil {
		return err
	}
	c.reader, c.requests, c.answers = reader, requests, bufio.NewReaderSize(answers, 64<<10)
	return nil
}

// Close ends the process that reads the commit's files.
func (c *Commit) Close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.reader != nil {
		_ = c.requests.Close() // every answer was already read and judged
		_ = c.reader.Wait()
		c.reader = nil
	}
}

// Diff returns the change from one commit or tree to another.
func (g *Git) Diff(ctx context.Context, from, to string) (Change, error) {
	return g.rawDiff(ctx, from, to)
}

// rawDiff runs git diff with the given sides.
func (g *Git) rawDiff(ctx context.Context, sides ...string) (Change, error) {
	if err := g.checkFetched(ctx, sides); err != nil {
		return nil, err
	}
	rows, err := g.Records(ctx, slices.Concat(
		[]string{"diff", "--raw", "--no-abbrev", "-z", "--find-renames", "--no-ext-diff", "--no-textconv", "--no-relative", "--ignore-submodules=dirty"},
		sides, []string{"--"})...)
	if err != nil {
		return nil, err
	}
	var change Change
	for len(rows) >= 2 {
		header := strings.Fields(rows[0]) // :old-mode new-mode old-id new-id status
		file := FileChange{Old: rows[1], New: rows[1], Submodule: header[1] == modeSubmodule}
		if strings.Trim(header[3], "0") != "" {
			file.Object = header[3]
		}
		rows = rows[2:]
		switch header[4][0] {
		case 'A':
			file.Old = ""
		case 'D':
			file.New = ""
		case 'R':
			file.New, rows = rows[0], rows[1:]
		}
		change = append(change, file)
	}
	change.sort()
	return change, nil
}
