package proof

import (
	"crypto/rand"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/lingflow/lingflow/internal/gate"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/manifest"
	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/testrun"
)

//go:embed drivers
var drivers embed.FS

// workspace is a throwaway copy of the project, with witnesses in it.
type workspace struct {
	*gate.Subject
	// scratch holds dir, the copy, and stage, where markers and witnesses appear.
	scratch, dir, stage string
	files               []string
	session             *testrun.Session
	account             account
	routes              func() []route
	started             map[program][]*launcher
	knownPrefixes       map[program][]string
}

// program is the code of one language below a manifest.
type program struct {
	root     string
	language ir.Language
}

// Available says why nothing may be proven on this machine, if that is so.
func Available() error {
	if runtime.GOOS != "linux" {
		return errors.New("a proof needs a loopback of its own, which the sandbox has only on Linux")
	}
	return nil
}

func openWorkspace(subject *gate.Subject, targets []*target) (*workspace, error) {
	if err := Available(); err != nil {
		return nil, err
	}
	scratch, err := os.MkdirTemp("", "lingflow-proof-")
	if err != nil {
		return nil, err
	}
	w := &workspace{
		Subject: subject, scratch: scratch, account: account{marker(), "Pw-" + marker() + "9!"},
		started: map[program][]*launcher{}, knownPrefixes: map[program][]string{},
	}
	w.dir, w.stage, w.routes = filepath.Join(scratch, "project"), filepath.Join(scratch, "stage"), sync.OnceValue(w.findRoutes)
	if err := w.fill(targets); err != nil {
		return nil, errors.Join(err, w.close())
	}
	return w, nil
}

func (w *workspace) fill(targets []*target) error {
	config, err := testrun.LoadConfig(w.Policy)
	if err != nil {
		return err
	}
	listed, err := w.Project.List()
	if err := errors.Join(err, os.Mkdir(w.dir, 0o755), os.Mkdir(w.stage, 0o755), os.CopyFS(w.scratch, drivers)); err != nil {
		return err
	}
	w.files = lists.Filter(listed, func(file string) bool { return !testrun.IsInstalled(file) && !strings.HasSuffix(file, "_test.go") })
	if err := repo.Export(w.Project.Tree, w.files, w.dir, w.Checkout.Root); err != nil {
		return err
	}
	if err := errors.Join(w.copyFolders(), w.addWitnesses(targets)); err != nil {
		return err
	}
	w.session, err = testrun.Workspace{Dir: w.dir, Installed: w.Checkout.Root, Config: config}.Open()
	return err
}

// copyFolders adds, empty, the folders that git leaves out: applications expect their uploads/ and instance/.
func (w *workspace) copyFolders() error {
	const deepest = 3
	return fs.WalkDir(os.DirFS(w.Checkout.Root), ".", func(folder string, entry fs.DirEntry, unreadable error) error {
		if unreadable != nil || !entry.IsDir() || folder == "." {
			return nil //nolint:nilerr // an unreadable folder is left out
		}
		if inside := folder + "/file"; entry.Name()[0] == '.' || layout.IsVendored(inside) || testrun.IsInstalled(inside) || strings.Count(folder, "/") >= deepest {
			return fs.SkipDir
		}
		return os.MkdirAll(filepath.Join(w.dir, folder), 0o755)
	})
}

// write puts a file into the copy, whatever links the project's code has left there.
func (w *workspace) write(file, text string) error {
	root, err := os.OpenRoot(w.dir)
	if err != nil {
		return err
	}
	defer root.Close()
	_ = root.Remove(file) // mostly there is none
	return root.WriteFile(file, []byte(text), 0o644)
}

func (w *workspace) close() (err error) {
	for _, launchers := range w.started {
		for _, l := range launchers {
			l.stop()
		}
	}
	if w.session != nil {
		err = w.session.Close()
	}
	return errors.Join(err, repo.RemoveAll(w.scratch))
}

// rootOf returns the folder from which a file's program is run: the nearest with a manifest of its language.
func (w *workspace) rootOf(file *ir.File) string {
	names := map[ir.Language][]string{
		ir.Python: {"manage.py", "pyproject.toml", "requirements.txt", "setup.py", "Pipfile"}, ir.JavaScript: {"package.json"},
		ir.Go: {"go.mod"}, ir.Java: {"pom.xml", "build.gradle", "build.gradle.kts"},
	}[file.Language]
	folder := path.Dir(file.Path)
	for folder != "." && !slices.ContainsFunc(names, func(name string) bool { return w.Project.Has(path.Join(folder, name)) }) {
		folder = path.Dir(folder)
	}
	return folder
}

// ownFiles returns the files, below a folder, that are neither tests nor other people's.
func (w *workspace) ownFiles(root string) []string {
	return lists.Filter(w.files, func(file string) bool {
		return layout.Within(root, file) && !layout.IsVendored(file) && !w.Policy.IsTest(file) && !manifest.Reads(file)
	})
}

// ownCode returns the own files of a language.
func (w *workspace) ownCode(root string, language ir.Language) (files []*ir.File) {
	for _, file := range w.ownFiles(root) {
		if layout.Language(file) == language {
			files = append(files, w.Project.Source(file).IR())
		}
	}
	return files
}

// relative returns a file's path from a folder above it.
func relative(root, file string) string { return strings.TrimPrefix(file, root+"/") }

// marker returns a new random word, which is harmless wherever it ends up.
func marker() string { return "lf" + strings.ToLower(rand.Text()[:14]) }

// unusedPath returns a path on the stage at which nothing is yet.
func (w *workspace) unusedPath() string { return filepath.Join(w.stage, marker()) }

func exists(file string) bool {
	_, err := os.Lstat(file)
	return err == nil
}

// plant makes a new file, and never follows a link in doing so.
func plant(file, text string) error {
	out, err := os.OpenFile(file, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	_, err = fmt.Fprint(out, text)
	return errors.Join(err, out.Close())
}

func oneIf(holds bool) int {
	if holds {
		return 1
	}
	return 0
}
