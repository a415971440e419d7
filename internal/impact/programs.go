package impact

import (
	"path"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/strs"
)

// launchers are the prefixes of the functions that start a program.
const launchers strs.List = "subprocess.run subprocess.call subprocess.check_ subprocess.Popen subprocess.get os.system os.popen os.exec os.spawn " +
	"asyncio.create_subprocess pexpect.spawn pexpect.run runpy.run " +
	"child_process.exec child_process.spawn child_process.fork worker_threads.Worker execa cross-spawn shelljs.exec tinyexec " +
	"os/exec.Command os.StartProcess java.lang.ProcessBuilder java.lang.Runtime.getRuntime().exec java.lang.Runtime.exec"

// systemTools run none of a project's code.
const systemTools strs.List = "git hg svn ssh scp curl wget ping psql mysql sqlite3 redis-cli openssl gpg tar unzip ffmpeg cat ls echo which uname"

// pathByProgram says which changed file a program that a test's code starts may run, or returns "".
// A program can run anything, unless the test names its source files.
func (s *side) pathByProgram(code []ir.Node) string {
	if !slices.ContainsFunc(code, func(root ir.Node) bool { return root.Any(s.mayStartTheProduct) }) {
		return ""
	}
	loaded, known := s.filesLoadedBy(s.scriptsNamedIn(s.wordsIn(code)))
	for _, file := range s.changedFiles {
		if !known || loaded[file] {
			return "starts a program that may run " + file
		}
	}
	return ""
}

// mayStartTheProduct reports whether a node names a launcher, other than to start a system's tool.
func (s *side) mayStartTheProduct(node ir.Node) bool {
	if node.Kind() != ir.Name && node.Kind() != ir.Member && node.Kind() != ir.TypeName {
		return false
	}
	if !slices.ContainsFunc(s.index.Resolve(node).Names(), isLauncher) {
		return false
	} else if node.Role() != ir.Callee {
		return node.Role() == ir.Arg // as in promisify(exec)
	}
	command := node.Parent().Child(ir.Arg)
	if command.Kind() == ir.List {
		command = command.Child(ir.Item)
	}
	line := s.textOf(command)
	program, _, _ := strings.Cut(line, " ")
	return !systemTools.Has(program) || strings.ContainsAny(line, "|&;")
}

func isLauncher(name string) bool {
	return launchers.Any(func(prefix string) bool {
		rest, found := strings.CutPrefix(name, prefix)
		return found && !strings.Contains(rest, "(") // that would be a method of its result
	})
}

// scriptsNamedIn returns the product's Python and JavaScript files that words name, by path or after "-m".
func (s *side) scriptsNamedIn(words []string) []string {
	var endings []string
	for index, word := range words {
		if language := layout.Language(word); language == ir.Python || language == ir.JavaScript {
			endings = append(endings, "/"+path.Base(word))
		} else if index > 0 && words[index-1] == "-m" {
			module := "/" + strings.ReplaceAll(word, ".", "/")
			endings = append(endings, module+".py", module+"/__main__.py")
		}
	}
	// A built file has no source of its name, and a bundle may hold any.
	if slices.ContainsFunc(words, func(word string) bool { return slices.ContainsFunc(strings.Split(word, "/"), isBuildFolder) }) {
		return nil
	}
	files, _ := s.project.List() // the change was found from this list
	return slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !isProduct(file) || !strs.HasSuffix("/"+file, endings...) })
}

func isBuildFolder(name string) bool { return strs.OneOf(name, "dist", "build", "out") }

// filesLoadedBy returns scripts with all that they import, and whether that is all that they can load.
func (s *side) filesLoadedBy(scripts []string) (loaded map[string]bool, known bool) {
	loaded = map[string]bool{}
	for queue := scripts; len(queue) > 0; queue = queue[1:] {
		if loaded[queue[0]] {
			continue
		}
		loaded[queue[0]] = true
		if s.imports[queue[0]] == nil {
			s.imports[queue[0]] = s.importsOf(queue[0])
		}
		imported := s.imports[queue[0]]
		if imported.incomplete {
			return nil, false
		}
		queue = append(queue, imported.files...)
	}
	return loaded, len(scripts) > 0
}

// imports are the project's files that one file loads.
type imports struct {
	files      []string
	incomplete bool
}

func (s *side) importsOf(file string) *imports {
	imported := &imports{}
	if layout.Language(file) == ir.Python {
		imported.files = s.filesAbove(file, "__init__.py")
	}
	s.project.Source(file).IR().Root().Walk(func(node ir.Node) bool {
		module := node.Text()
		if node.Kind() == ir.Call && strs.OneOf(node.SimpleName(), "require", "import", "import_module", "__import__") {
			module = s.textOf(node.Child(ir.Arg))
		} else if node.Kind() != ir.Import && node.Kind() != ir.Export {
			return true
		}
		targets := s.index.ImportedBy(node)
		for _, target := range targets {
			imported.files = append(imported.files, target.Path)
		}
		// The module's name is computed, or it is the project's own and not among its sources.
		isOwn := strings.HasPrefix(module, ".") && path.Ext(module) != ".json"
		imported.incomplete = imported.incomplete || strings.Contains(module, unknownText) || (isOwn && len(targets) == 0)
		return true
	})
	return imported
}
