package proof

import (
	"context"
	"fmt"
	"net/http"
	"path"
	"path/filepath"
	"strings"

	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/gate"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/strs"
)

// HarnessFor returns the file that a finding's harness will be, or "" if there is nothing to call.
func HarnessFor(subject *gate.Subject, found finding.Finding) string {
	if t := newTarget(subject, found); t.function.OK() {
		return harnessFile(subject.Project, t.function.File())
	}
	return ""
}

// harnessFile stands beside a file, or in Python beside its package.
func harnessFile(p *project.Project, file *ir.File) string {
	folder := path.Dir(file.Path)
	for file.Language == ir.Python && folder != "." && p.Has(folder+"/__init__.py") {
		folder = path.Dir(folder)
	}
	return path.Join(folder, map[ir.Language]string{
		ir.Python: "lingflow_harness.py", ir.JavaScript: "lingflow_harness.mjs", ir.Go: "lingflow_harness_test.go", ir.Java: "LingflowHarness.java",
	}[file.Language])
}

// callingHarness writes a harness that gives the marker to one parameter of an exported function.
func (w *workspace) callingHarness(param ir.Node) string {
	function, file := param.Parent(), param.File()
	name, owner := resolve.CalledAs(function), resolve.Of(w.Project).Owner(function)
	arguments, database := argumentsFor(function, param)
	switch file.Language {
	case ir.Python:
		module := strings.TrimSuffix(strings.TrimSuffix(relative(path.Dir(harnessFile(w.Project, file)), file.Path), ".py"), "/__init__")
		if owner.OK() {
			given, _ := argumentsFor(constructorOf(owner), ir.Node{})
			name = fmt.Sprintf("%s(%s).%s", owner.Text(), given, name)
		}
		return fmt.Sprintf("import importlib, sqlite3\n\ntarget = importlib.import_module(%q)\n\n\ndef harness(value):\n"+
			"    database = sqlite3.connect(\"harness.db\", isolation_level=None)\n    return target.%s(%s)\n",
			strings.ReplaceAll(module, "/", "."), name, arguments)
	case ir.JavaScript:
		call := "exported(" + arguments + ")"
		if owner.OK() {
			name, call = owner.Text(), fmt.Sprintf("new exported().%s(%s)", name, arguments)
		}
		return fmt.Sprintf("import * as target from %q;\n\nconst exported = target[%[2]q] ?? target.default[%[2]q] ?? target.default;\n"+
			"export const harness = (value) => %s;\n", "./"+path.Base(file.Path), name, call)
	}
	return goHarness(function, arguments, database)
}

func constructorOf(class ir.Node) ir.Node {
	for method := range class.Child(ir.Body).Each(ir.Item) {
		if method.Has(ir.Constructor) {
			return method
		}
	}
	return ir.Node{}
}

// argumentsFor gives the marker to one parameter, and something ordinary to the others that need it.
func argumentsFor(function, marked ir.Node) (arguments string, database bool) {
	var all []string
	for param := range function.Each(ir.Parameter) {
		language, kind, argument := param.File().Language, param.Child(ir.Type), `"`+ordinary+`"`
		switch {
		case param == marked:
			argument = "value"
		case param.Has(ir.Rest) || (language == ir.Python && (param.Text() == "self" || param.Text() == "cls" || param.Child(ir.Value).OK())):
			continue
		case kind.Text() == "sql.DB" || (language == ir.Python && (param.Text() == "db" || strs.ContainsFold(param.Text(), "conn"))):
			argument, database = "database", true
		case language == ir.Python && strs.ContainsFold(param.Text(), "cur"):
			argument = "database.cursor()"
		case language == ir.JavaScript && (param.Text() == "cb" || strs.ContainsFold(param.Text(), "callback", "done")):
			argument = "() => {}"
		case kind.Text() == "context.Context":
			argument = "context.Background()"
		case language == ir.Go && kind.Text() != "string":
			argument = "*new(" + kind.Source() + ")"
		case kind.Text() == "int":
			argument = ordinary
		}
		if language == ir.Python && !param.Has(ir.Rest) && (param.Has(ir.Named) || param.Child(ir.Value).OK()) {
			argument = param.Text() + "=" + argument
		}
		all = append(all, argument)
	}
	return strings.Join(all, ", "), database
}

func goHarness(function ir.Node, arguments string, database bool) string {
	call, setup := function.Text()+"("+arguments+")", ""
	if receiver := function.Child(ir.Receiver); receiver.OK() {
		call = "new(" + receiver.Child(ir.Type).Text() + ")." + call
	}
	if database {
		setup = "\tdatabase, _ := sql.Open(sql.Drivers()[0], \"harness.db\")\n"
	}
	last := call + "\n\treturn nil"
	if function.Child(ir.Result).OK() {
		last = "return lingflowResults(" + call + ")"
	}
	imports := ""
	for _, name := range []string{"context", "database/sql", "io", "time"} {
		if strings.Contains(setup+arguments, path.Base(name)+".") {
			imports += fmt.Sprintf("import %q\n", name)
		}
	}
	return fmt.Sprintf("package %s\n\n%s\nfunc harness(value string) any {\n%s\t%s\n}\n", function.File().Root().Text(), imports, setup, last)
}

func goHarnessFiles(beside *ir.File, code string) map[string]string {
	driver, _ := drivers.ReadFile("drivers/serve.go.txt") // it is embedded
	return map[string]string{
		path.Join(path.Dir(beside.Path), "lingflow_harness_test.go"): code,
		path.Join(path.Dir(beside.Path), "lingflow_serve_test.go"):   strings.Replace(string(driver), "PACKAGE", beside.Root().Text(), 1),
	}
}

// harnessLauncher returns what serves a harness.
func (w *workspace) harnessLauncher(beside *ir.File, code string) *launcher {
	file, root := harnessFile(w.Project, beside), w.rootOf(beside)
	l := &launcher{args: []string{filepath.Join(w.dir, file)}, files: map[string]string{file: code}}
	switch folder, pkg := filepath.Join(w.dir, path.Dir(file)), beside.Root().Text(); beside.Language {
	case ir.Python:
		l.run, l.args = runPython, append(l.args, "harness")
	case ir.JavaScript:
		l.run = runNode + `"$LINGFLOW_DRIVERS/serve.cjs" "$@"`
	case ir.Go:
		l = goTestLauncher(folder)
		l.files = goHarnessFiles(beside, code)
	case ir.Java:
		const classPath = `-cp "$LINGFLOW_BUILT:src/main/resources:lib/*:target/dependency/*"`
		l.build = `javac -proc:none -encoding UTF-8 ` + classPath + ` -d "$LINGFLOW_BUILT" -sourcepath "$2" "$1" "$LINGFLOW_DRIVERS/LingflowServe.java"`
		l.run = `exec java ` + classPath + ` LingflowServe "$3"`
		l.args = append(l.args, strings.TrimSuffix(folder, strings.ReplaceAll(pkg, ".", "/")), strings.TrimPrefix(pkg+".LingflowHarness", "."))
	}
	l.language, l.root, l.files[path.Join(root, "harness.db")] = beside.Language, root, ""
	return l
}

// withHarness serves a harness for as long as attempt takes.
func (w *workspace) withHarness(ctx context.Context, t *target, code string, attempt func(context.Context, *probe) Outcome) error {
	l := w.harnessLauncher(t.function.File(), code)
	defer l.stop()
	app, err := w.running(ctx, l)
	if app == nil {
		t.keepBetter(untried("the harness did not start: %s", l.failure))
		return err
	}
	limited, cancel := context.WithTimeout(ctx, findingLimit)
	defer cancel()
	t.keepBetter(attempt(limited, &probe{application: app, target: t, visitor: app.visitors[0], request: Request{Method: http.MethodPost, Path: "/", Encoding: asText}}))
	return ctx.Err()
}

// judgeHarness lets the oracle try a probe that leads to a harness.
func (p *probe) judgeHarness(ctx context.Context, code string) Outcome {
	outcome := p.judge(ctx, oracleOf(p.target.Rule))
	switch outcome.State {
	case Proven:
		outcome.Proof.Request, outcome.Proof.Harness = nil, code
	case Untried:
		outcome.Detail += "; the harness ended with: " + p.errorIn(p.log.String())
	}
	return outcome
}
