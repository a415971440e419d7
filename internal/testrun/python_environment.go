package testrun

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/strs"
)

// virtualEnvironment returns the folder of the package's own environment, or else
// of the active one, or "". Poetry and Pipenv too prefer the active one to theirs.
func (u *unit) virtualEnvironment() string {
	var inside, managed []string
	for _, folder := range layout.Upwards(u.Dir) {
		dir := filepath.Join(u.session.Installed, folder)
		for _, name := range []string{".venv", "venv", "env", ".env"} {
			inside = append(inside, filepath.Join(dir, name))
		}
		if exists(u.session.tree, path.Join(folder, "pyproject.toml")) {
			managed = append(managed, poetryEnvironment(dir))
		}
		if exists(u.session.tree, path.Join(folder, "Pipfile")) {
			managed = append(managed, pipenvEnvironment(dir))
		}
	}
	for _, candidate := range slices.Concat(inside, []string{os.Getenv("VIRTUAL_ENV")}, managed, []string{os.Getenv("CONDA_PREFIX")}) {
		if filepath.IsAbs(candidate) && isFile(filepath.Join(candidate, "bin", "python")) {
			return candidate
		}
	}
	return ""
}

// poetryEnvironment finds the folder that Poetry names after a hash of the project's path.
func poetryEnvironment(project string) string {
	cache, _ := os.UserCacheDir() // without one, nothing matches
	cache = cmp.Or(os.Getenv("POETRY_CACHE_DIR"), filepath.Join(cache, "pypoetry"))
	hash := sha256.Sum256([]byte(project))
	return lastMatch(filepath.Join(cmp.Or(os.Getenv("POETRY_VIRTUALENVS_PATH"), filepath.Join(cache, "virtualenvs")),
		"*-"+base64.URLEncoding.EncodeToString(hash[:6])+"-py*"))
}

// pipenvEnvironment finds the folder in which Pipenv has noted the project's path.
func pipenvEnvironment(project string) string {
	data := cmp.Or(os.Getenv("XDG_DATA_HOME"), filepath.Join(os.Getenv("HOME"), ".local", "share"))
	notes, _ := filepath.Glob(filepath.Join(cmp.Or(os.Getenv("WORKON_HOME"), filepath.Join(data, "virtualenvs")), "*", ".project"))
	for _, note := range notes {
		if noted, _ := os.ReadFile(note); strings.TrimSpace(string(noted)) == project {
			return filepath.Dir(note)
		}
	}
	return ""
}

func (u *unit) python() string {
	if environment := u.virtualEnvironment(); environment != "" {
		return filepath.Join(environment, "bin", "python")
	}
	return onPath("python3", "python")
}

// pythonPath puts the workspace's code before any installed copy of it.
func (u *unit) pythonPath() []string {
	folders := []string{u.session.script("")}
	for _, other := range slices.Concat([]*unit{u}, u.session.units) {
		source := filepath.Join(other.dir(), "src")
		if (other == u || other.Runner.Language() == ir.Python) && isDir(source) && !isFile(filepath.Join(source, "__init__.py")) && !slices.Contains(folders, source) {
			folders = append(folders, source)
		}
	}
	return folders
}

func (u *unit) pipInstall(name string) string {
	for _, folder := range layout.Upwards(u.Dir) {
		if exists(u.session.tree, path.Join(folder, "uv.lock")) {
			return "uv pip install " + name
		}
	}
	return strs.ShellWord(u.python()) + " -m pip install " + name
}
