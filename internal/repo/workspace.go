package repo

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/lingflow/lingflow/internal/lists"
)

// workspaceSettings make git see every change in a workspace, whatever the
// repository configures, and put what it writes on disk before it returns.
const workspaceSettings = "GIT_CONFIG_PARAMETERS='core.sparseCheckout=false' 'core.splitIndex=false' 'index.sparse=false' " +
	"'core.untrackedCache=false' 'core.ignoreStat=false' 'core.trustCtime=true' 'core.checkStat=default' " +
	"'core.safecrlf=false' 'core.preloadIndex=false' 'core.fsync=committed' 'core.fsyncMethod=batch'"

// Workspace is a folder that holds the files of a commit. It has no .git: its
// index lies elsewhere, so nothing written in it can steer git. One user at a time.
type Workspace struct {
	Root string

	git   *Git
	index string
	clean string // what it is known to hold, and nothing else

	source     string // the user's checkout
	submodules []submodule
	large      map[string]string // the hashes of files that were filled from Git LFS
}

// Workspace opens or creates the workspace at root, with its index at index.
func (g *Git) Workspace(root, index string) (*Workspace, error) {
	if err := errors.Join(os.MkdirAll(root, 0o700), os.MkdirAll(filepath.Dir(index), 0o700)); err != nil {
		return nil, err
	}
	root, err := filepath.EvalSymlinks(root)
	if err != nil {
		return nil, err
	}
	return &Workspace{Root: root, index: index, git: g.with(root, index), source: g.WorkTree}, breakLock(index + ".lock")
}

// with returns a door to the same repository with another work tree and index.
func (g *Git) with(workTree, index string) *Git {
	return &Git{Dir: g.Dir, WorkTree: workTree, Env: []string{"GIT_INDEX_FILE=" + index, workspaceSettings}, configured: g.configured}
}

// breakLock removes the lock of a git process that was killed. One that outlived
// its parent is given time to finish.
func breakLock(file string) error {
	const patience = 2 * time.Second
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		if _, err := os.Lstat(file); errors.Is(err, fs.ErrNotExist) {
			return nil
		}
	}
	return os.RemoveAll(file)
}

// Reset makes the workspace hold a commit or tree and nothing else, not even
// ignored files. It writes only what differs.
func (w *Workspace) Reset(ctx context.Context, id string) error {
	if w.clean == id {
		return nil
	}
	w.clean, w.large = "", nil
	files, folders, err := w.untracked(ctx, func(string) bool { return false })
	if err != nil {
		return err
	}
	for _, name := range slices.Concat(files, folders) {
		if err := RemoveAll(filepath.Join(w.Root, name)); err != nil {
			return err
		}
	}
	if _, err := w.git.Run(ctx, "read-tree", "--reset", "-u", id); err != nil {
		return err
	}
	if err := w.fillSubmodules(ctx); err != nil {
		return err
	}
	w.clean = id
	return nil
}

// Touch tells the workspace that something else may write in it.
func (w *Workspace) Touch() { w.clean = "" }

// Checkout returns the workspace's files as a [Tree].
func (w *Workspace) Checkout() *Checkout { return NewCheckout(w.Root, w.git) }

// Snapshot stores the workspace's files, and returns their tree and the new files
// that it left out because the project ignores them. [IsLitter] is in neither.
func (w *Workspace) Snapshot(ctx context.Context) (tree string, ignored []string, err error) {
	w.clean = ""
	added, _, err := w.untracked(ctx, func(folder string) bool { return !IsLitter(folder) })
	if err != nil {
		return "", nil, err
	}
	added = slices.DeleteFunc(added, func(file string) bool { return IsLitter(file) || !w.storable(file) })
	if ignored, err = w.ignored(ctx, added); err != nil {
		return "", nil, err
	}
	edited, err := w.edited(ctx)
	if err != nil {
		return "", nil, err
	}
	gone := slices.DeleteFunc(slices.Clone(edited), w.storable)
	present := slices.Concat(slices.DeleteFunc(edited, newListing(gone).Has), slices.DeleteFunc(added, newListing(ignored).Has))
	if err := w.git.updateIndex(ctx, gone, "--force-remove", "--stdin"); err != nil {
		return "", nil, err
	}
	if err := w.git.updateIndex(ctx, present, "--add", "--replace", "--stdin"); err != nil {
		return "", nil, err
	}
	tree, err = w.git.Run(ctx, "write-tree")
	return tree, ignored, err
}

// edited returns the tracked files that may differ from the index.
func (w *Workspace) edited(ctx context.Context) ([]string, error) {
	edited, err := w.git.Records(ctx, "diff-files", "--name-only", "-z", "--ignore-submodules")
	return slices.DeleteFunc(edited, w.isAsFilled), err
}

// tracked returns the paths in the index, and the submodules among them.
func (w *Workspace) tracked(ctx context.Context) (paths []string, modules []submodule, err error) {
	paths, err = w.git.Records(ctx, "ls-files", "-z", "--stage")
	for index, row := range paths {
		header, name, _ := strings.Cut(row, "\t")
		if paths[index] = name; strings.HasPrefix(header, modeSubmodule) {
			modules = append(modules, submodule{path: name, commit: strings.Fields(header)[1]})
		}
	}
	return paths, modules, err
}

// IsLitter reports whether a path is one that tools leave behind, and that no
// project means to commit even if it does not ignore it.
func IsLitter(file string) bool {
	for name := range strings.SplitSeq(file, "/") {
		switch strings.ToLower(name) {
		case ".git", "__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".hypothesis", ".tox", ".venv",
			".coverage", "node_modules", ".nyc_output", ".gradle", ".ds_store":
			return true
		}
		if strings.HasSuffix(name, ".egg-info") || strings.HasSuffix(name, ".swp") {
			return true
		}
	}
	return false
}

// storable reports whether a path is a file or a link, and not reached through a link.
func (w *Workspace) storable(file string) bool {
	full := filepath.Join(w.Root, file)
	if folder, err := filepath.EvalSymlinks(filepath.Dir(full)); err != nil || folder != filepath.Dir(full) {
		return false
	}
	info, err := os.Lstat(full)
	return err == nil && (info.Mode().IsRegular() || info.Mode()&fs.ModeSymlink != 0)
}

func (w *Workspace) ignored(ctx context.Context, files []string) ([]string, error) {
	if len(files) == 0 {
		return nil, nil
	}
	// The prefix keeps a name that opens with a colon from being read as a pathspec.
	output, err := w.git.Pipe(ctx, strings.NewReader("./"+strings.Join(files, "\x00./")), "check-ignore", "-z", "--stdin", "--no-index")
	if failure, ok := errors.AsType[*GitError](err); ok && failure.Status == 1 { // none is ignored
		return nil, nil
	}
	ignored := records(output)
	for index, file := range ignored {
		ignored[index] = strings.TrimPrefix(file, "./")
	}
	return lists.Union(ignored), err
}

func (g *Git) updateIndex(ctx context.Context, rows []string, flags ...string) error {
	if len(rows) == 0 {
		return nil
	}
	_, err := g.Pipe(ctx, strings.NewReader(strings.Join(rows, "\x00")+"\x00"), append([]string{"update-index", "-z"}, flags...)...)
	return err
}

// untracked walks the workspace for what the index lacks, and enters the new
// folders that enter accepts, but no submodule. Git's own walk passes over all that is named .git.
func (w *Workspace) untracked(ctx context.Context, enter func(folder string) bool) (files, folders []string, err error) {
	paths, modules, err := w.tracked(ctx)
	if err != nil {
		return nil, nil, err
	}
	tracked := newListing(paths)
	for pending := []string{"."}; len(pending) > 0; pending = pending[1:] {
		entries, err := readOwnDir(filepath.Join(w.Root, pending[0]))
		if err != nil {
			return nil, nil, err
		}
		for _, entry := range entries {
			switch name := path.Join(pending[0], entry.Name()); {
			case !entry.IsDir() && !tracked.Has(name):
				files = append(files, name)
			case !entry.IsDir():
			case slices.ContainsFunc(modules, func(module submodule) bool { return module.path == name }):
				folders = append(folders, name)
			case holdsFolder(paths, name) || enter(name):
				pending = append(pending, name)
			default:
				folders = append(folders, name)
			}
		}
	}
	return files, folders, nil
}

func holdsFolder(sorted []string, folder string) bool {
	index, _ := slices.BinarySearch(sorted, folder+"/")
	return index < len(sorted) && strings.HasPrefix(sorted[index], folder+"/")
}

// readOwnDir lists a folder of ours, after taking back the rights that a program gave up.
func readOwnDir(dir string) ([]fs.DirEntry, error) {
	if info, err := os.Lstat(dir); err == nil && info.Mode().Perm()&0o700 != 0o700 {
		if err := os.Chmod(dir, info.Mode().Perm()|0o700); err != nil {
			return nil, err
		}
	}
	folder, err := os.Open(dir)
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	return folder.ReadDir(-1)
}

// RemoveAll is [os.RemoveAll] that also removes read-only folders.
func RemoveAll(dir string) error {
	if err := os.RemoveAll(dir); !errors.Is(err, fs.ErrPermission) {
		return err
	}
	_ = filepath.WalkDir(dir, func(name string, entry fs.DirEntry, err error) error { // what stays locked fails below
		if err == nil && entry.IsDir() {
			return os.Chmod(name, 0o700)
		}
		return err
	})
	return os.RemoveAll(dir)
}
