package testrun

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// buildForNode makes the built files that a package's tests load. Git ignores them, so the
// copy has none, and the checkout's are of other source. A project with setup commands does this itself.
func (j *job) buildForNode(ctx context.Context) error {
	if len(j.config.Setup) > 0 {
		return nil
	}
	manifest := readNodeManifest(j.session.tree, j.Dir)
	if err := j.buildSiblings(ctx, manifest, map[string]bool{j.Dir: true}); err != nil {
		return err
	}
	steps := manifest.buildSteps()
	if steps == nil && j.lacksBuild(j.Dir, manifest) && j.testsLoadBuild(manifest) {
		steps = []string{"npm run build"}
	}
	return j.build(ctx, j.Dir, steps)
}

// buildSiblings builds the workspace's packages that a manifest depends on, those below first.
func (j *job) buildSiblings(ctx context.Context, of nodeManifest, seen map[string]bool) error {
	for _, name := range slices.Concat(slices.Sorted(maps.Keys(of.Dependencies)), slices.Sorted(maps.Keys(of.DevDependencies))) {
		dir, isSibling := j.session.siblings()[name]
		if !isSibling || seen[dir] {
			continue
		}
		seen[dir] = true
		manifest := readNodeManifest(j.session.tree, dir)
		if err := j.buildSiblings(ctx, manifest, seen); err != nil {
			return err
		}
		if _, tried := j.session.built[dir]; tried || j.lacksBuild(dir, manifest) {
			if err := j.build(ctx, dir, []string{"npm run build"}); err != nil {
				return err
			}
		}
	}
	return nil
}

// build runs steps in a folder, once in a session. If they fail the tests still run, since they may not need them.
func (j *job) build(ctx context.Context, dir string, steps []string) error {
	if steps == nil {
		return nil
	}
	if _, tried := j.session.built[dir]; !tried {
		command := strings.Join(steps, " && ")
		end, err := j.execute(ctx, process{args: shell(command), dir: filepath.Join(j.session.Dir, dir)})
		if err != nil {
			return err
		}
		if j.session.built[dir] = nil; end.status != 0 {
			j.session.built[dir] = &Fault{Kind: diagnoseBuild(end.output), Scope: path.Join(dir, "package.json"), Message: fmt.Sprintf("%q failed\n%s", command, end.tail())}
		}
	}
	if fault := j.session.built[dir]; fault != nil {
		j.fault(*fault)
		j.failed = false // it does not explain the runner's own status
	}
	return nil
}

// findSiblings returns the folder of each package that an install has linked into a node_modules.
func (s *Session) findSiblings() map[string]string {
	folders := map[string]string{}
	for _, file := range s.files {
		if dir := path.Dir(file); path.Base(file) == "package.json" && s.linked[filepath.Join(s.Dir, dir)] {
			folders[readNodeManifest(s.tree, dir).Name] = dir
		}
	}
	return folders
}

var (
	buildStep    = pattern(`^(?:(?:npm|pnpm|yarn)\s+(?:run\s+)?(?:-s\s+|--silent\s+)?(?:build|compile|bundle)[\w:-]*|(?:npx\s+)?(?:tsc|tsup|babel|rollup|esbuild|swc))(?:\s|$)`)
	otherManager = pattern(`^(?:pnpm|yarn)\s+(?:run\s+)?`)
	entryFolder  = pattern(`"(?:\./)?([^"/.*]+)/[^"]*\.[cm]?js"`)
)

// buildSteps returns the steps that build something before the test script starts its runner.
func (m nodeManifest) buildSteps() []string {
	var steps []string
	for _, step := range scriptStep().FindAllString(m.Scripts["pretest"]+";"+m.Scripts["test"], -1) {
		if runner, _ := m.inStep(step, 0); runner != "" {
			return steps
		}
		if step = strings.TrimSpace(step); buildStep().MatchString(step) && !strings.Contains(step, "--noEmit") {
			steps = append(steps, otherManager().ReplaceAllString(step, "npm run ")) // the others may download themselves
		}
	}
	return steps
}

// builtFolders returns the folders, such as dist, in which a package's entry points lie.
func (m nodeManifest) builtFolders() []string {
	entries, _ := json.Marshal([]json.RawMessage{m.Main, m.Exports, m.Bin}) // they were read as JSON
	var folders []string
	for _, match := range entryFolder().FindAllSubmatch(entries, -1) {
		folders = append(folders, string(match[1]))
	}
	return folders
}

func (u *unit) lacksBuild(dir string, m nodeManifest) bool {
	return m.Scripts["build"] != "" && slices.ContainsFunc(m.builtFolders(), func(folder string) bool { return !exists(u.session.tree, path.Join(dir, folder)) })
}

// testsLoadBuild reports whether a test names the package itself, or its built files.
func (u *unit) testsLoadBuild(m nodeManifest) bool {
	names := []string{`(\.\./)*\.\./?`}
	for _, folder := range m.builtFolders() {
		names = append(names, `(\.\.?/)+`+regexp.QuoteMeta(folder)+`(/[^'"]*)?`)
	}
	if m.Name != "" {
		names = append(names, regexp.QuoteMeta(m.Name))
	}
	loads := regexp.MustCompile(`(?:from|require\(|import\()\s*['"](` + strings.Join(names, "|") + `)['"]`)
	return slices.ContainsFunc(u.testFiles(), func(file string) bool {
		return slices.ContainsFunc(loads.FindAllStringSubmatch(readText(u.session.tree, file), -1), func(match []string) bool {
			return strings.Trim(match[1], "./") != "" || path.Join(path.Dir(file), match[1]) == u.Dir // ".." may be src
		})
	})
}
