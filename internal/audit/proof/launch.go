package proof

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/strs"
)

const mostLaunchers = 6

const (
	runPython = `exec "$LINGFLOW_PYTHON" "$LINGFLOW_DRIVERS/serve.py" "$@"`
	preloaded = `export NODE_OPTIONS="--require \"$LINGFLOW_DRIVERS/preload.cjs\""; `
	// runNode prefers tsx where the project has it, since it runs TypeScript as well.
	runNode  = preloaded + `exec "$(command -v tsx || echo node)" `
	runBuilt = `exec "$LINGFLOW_BUILT"`
)

// launchers returns the ways to start the program that a file belongs to, the likeliest first.
func (w *workspace) launchers(file *ir.File) []*launcher {
	root := w.rootOf(file)
	key := program{root, file.Language}
	if known, ok := w.started[key]; ok {
		return known
	}
	files := w.ownCode(root, file.Language)
	slices.SortStableFunc(files, func(a, b *ir.File) int { return cmp.Compare(strings.Count(a.Path, "/"), strings.Count(b.Path, "/")) })
	var found []*launcher
	switch file.Language {
	case ir.Python:
		found = pythonLaunchers(resolve.Of(w.Project), root, files)
	case ir.JavaScript:
		found = nodeLaunchers(w.Project.Source(path.Join(root, "package.json")).Text().Source, root, files)
	case ir.Go:
		found = goLaunchers(root, files)
	}
	found = lists.Head(found, mostLaunchers)
	for _, l := range found {
		l.language, l.root = file.Language, root
	}
	w.started[key] = found
	return found
}

// pythonLaunchers finds Django's manage.py, scripts that run a server, and applications and their factories.
func pythonLaunchers(index *resolve.Index, root string, files []*ir.File) []*launcher {
	var django, scripts, objects, factories []*launcher
	for _, file := range files {
		way := func(args ...string) *launcher {
			return &launcher{run: runPython, args: append([]string{relative(root, file.Path)}, args...)}
		}
		if match := settingsPattern().FindStringSubmatch(file.Source); match != nil && django == nil {
			django = append(django, way("django", match[1]))
		}
		for statement := range file.Root().Children() {
			switch name := statement.Child(ir.Target); {
			case name.Text() == "ROOT_URLCONF":
				factories = append(factories, way("django"))
			case statement.Kind() == ir.If && strings.Contains(statement.Child(ir.Test).Source(), "__main__") && runsServer(file):
				scripts = append(scripts, way("script"))
			case name.Kind() == ir.Name && makesApplication(index, statement.Child(ir.Value), factoryDepth):
				objects = append(objects, way("object", name.Text()))
			case statement.Kind() == ir.Func && makesApplication(index, statement, factoryDepth):
				factories = append(factories, way("factory", statement.Text()))
			}
		}
	}
	return slices.Concat(django, scripts, objects, factories)
}

var settingsPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`DJANGO_SETTINGS_MODULE["']\s*(?:,|\]\s*=)\s*["']([\w.]+)`)
})

func runsServer(file *ir.File) bool {
	return strs.Contains(file.Source, "app.run(", "application.run(", "app().run(", "uvicorn.run(", "serve_forever(", "run_app(")
}

const factoryDepth = 3

// makesApplication reports whether code builds a WSGI or ASGI application, itself or through a factory.
func makesApplication(index *resolve.Index, code ir.Node, depth int) bool {
	isFactory := func(function ir.Node) bool { return makesApplication(index, function, depth-1) }
	return code.Any(func(node ir.Node) bool {
		return node.Kind() == ir.Call && (strs.OneOf(node.Child(ir.Callee).Text(), "Flask", "FastAPI", "Starlette", "Quart", "Bottle") ||
			depth > 0 && slices.ContainsFunc(index.Targets(node).Nodes(resolve.Function), isFactory))
	})
}

// nodeLaunchers finds the start script, files that listen, and modules that may export an application.
func nodeLaunchers(packageJSON, root string, files []*ir.File) []*launcher {
	var scripts, exports []*launcher
	if start := gjson.Get(packageJSON, "scripts.start").Str; start != "" {
		scripts = append(scripts, &launcher{run: preloaded + `eval "$1"`, args: []string{start}})
	}
	for _, file := range files {
		args := []string{"./" + relative(root, file.Path)}
		if strings.Contains(file.Source, ".listen(") {
			scripts = append(scripts, &launcher{run: runNode + `"$@"`, args: args})
		}
		if strings.Contains(file.Source, "express()") {
			exports = append(exports, &launcher{run: runNode + `"$LINGFLOW_DRIVERS/serve.cjs" "$@"`, args: args})
		}
	}
	return append(scripts, exports...)
}

// goLaunchers finds the main packages, and first those that plainly serve.
func goLaunchers(root string, files []*ir.File) []*launcher {
	var servers, others []*launcher
	for _, file := range files {
		others = append(others, goFactories(root, file)...)
		if file.Root().Text() != "main" || !strings.Contains(file.Source, "func main()") {
			continue
		}
		l := &launcher{build: `go build -buildvcs=false -ldflags=-w -o "$LINGFLOW_BUILT" "$@"`, run: runBuilt, args: []string{"./" + path.Dir(relative(root, file.Path))}}
		if strings.Contains(file.Source, "Serve") {
			servers = append(servers, l)
		} else {
			others = append(others, l)
		}
	}
	return append(servers, others...)
}

// goFactories finds the functions that make a handler, which serve where no main package does.
func goFactories(root string, file *ir.File) (found []*launcher) {
	for function := range file.Root().Children() {
		result := function.Child(ir.Result).Child(ir.Type).Text()
		if function.Kind() != ir.Func || function.Child(ir.Receiver).OK() || (result != "http.Handler" && result != "http.ServeMux") || strings.Contains(function.Child(ir.Parameter).Source(), "http.") {
			continue
		}
		l := goTestLauncher("./" + path.Dir(relative(root, file.Path)))
		arguments, database := argumentsFor(function, ir.Node{})
		l.files = goHarnessFiles(file, goHarness(function, arguments, database))
		l.run = "LINGFLOW_FACTORY=1 " + l.run
		found = append(found, l)
	}
	return found
}

func goTestLauncher(folder string) *launcher {
	return &launcher{build: `go test -c -vet=off -buildvcs=false -o "$LINGFLOW_BUILT" "$@"`, run: `"$LINGFLOW_BUILT"`, args: []string{folder}}
}
