package testrun

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/lingflow/lingflow/internal/testenv"
)

const priceJS = `// 价格 😀
function discount(total) {
  if (total >= 100) {
    return 10;
  }
  return 0;
}
`

func nodeWorkspace(t *testing.T, content files) Workspace {
	t.Helper()
	modules := testenv.Tool(t, "node-runners/node_modules")
	w := workspace(t, content)
	if err := os.Symlink(modules, filepath.Join(w.Installed, "node_modules")); err != nil {
		t.Fatal(err)
	}
	return w
}

func TestNodeRunners(t *testing.T) {
	const body = `
describe('price', () => {
  it('large', () => { assert.equal(discount(100), 10); });
  it('wrong', () => { assert.equal(discount(101), 5); });
  it('typo', () => { asert(1); });
  it.skip('later', () => {});
});
`
	const required = "const assert = require('node:assert'); const { discount } = require('../price.js');"
	for script, c := range map[string]struct{ imports, exports string }{
		"tsc --version && jest --coverage --bail": {required, "module.exports = { discount };"},
		"nyc --reporter=text mocha -R dot":        {required, "module.exports = { discount };"},
		"node --test test/":                       {required + "const { describe, it } = require('node:test');", "module.exports = { discount };"},
		"vitest": {"import assert from 'node:assert'; import { describe, it } from 'vitest'; import { discount } from '../price.js';",
			"const all = 1; export { discount };"},
	} {
		t.Run(script, func(t *testing.T) {
			w := nodeWorkspace(t, files{
				"package.json":       `{"scripts": {"test": "npm run unit", "unit": "` + script + `"}}`,
				"price.js":           priceJS + c.exports,
				"test/price.test.js": c.imports + body,
			})
			result := run(t, w, Options{Coverage: true})
			wantResults(t, result, map[string]string{
				"test/price.test.js::price::large": "passed", "test/price.test.js::price::wrong": "failed",
				"test/price.test.js::price::typo": "broken", "test/price.test.js::price::later": "skipped",
			})
			wantLines(t, result, "price.js", Lines{Covered: []int{3, 4, 8}, Missed: []int{6}})
			if message := result.With(Failed)[0].Message; strings.Contains(message, "node_modules") || !strings.Contains(message, "price.test.js") {
				t.Errorf("want only the project's frames in:\n%s", message)
			}
			again := run(t, w, Options{Only: Repeat(result.With(Failed))})
			if len(again.With(Failed)) != 2 || len(again.With(Passed)) != 0 {
				t.Errorf("want the two failures alone, got %+v", again)
			}

			missing := "require('../signup.js'); it('signs up', () => {});"
			scope := "test/signup.test.js"
			testenv.Write(t, w.Dir, files{scope: map[bool]string{false: missing, true: "import '../signup.js';"}[script == "vitest"]})
			result = run(t, w, Options{Only: []Selector{{File: scope}}})
			if fault, _ := result.FaultOf(scope); fault.Kind != MissingSymbol || len(result.Tests) > 0 {
				t.Errorf("a missing module gave %+v", result)
			}
		})
	}
}

func TestWhatIsStillToComeIsNoBrokenFile(t *testing.T) {
	j := &job{unit: &unit{Package: Package{Dir: "."}, session: &Session{tree: fstest.MapFS{}}}}
	for message, want := range map[string]FaultKind{
		"TypeError: Cannot read properties of undefined (reading 'STRICT')":                                      MissingSymbol,
		"a.test.ts(3,9): error TS2345: Argument of type 'Date' is not assignable to parameter of type 'number'.": MissingSymbol,
		"ATest.java:[9,20] incompatible types: long cannot be converted to int":                                  MissingSymbol,
		"Could not locate module ./signup mapped as: src/signup":                                                 MissingSymbol,
		"ReferenceError: asert is not defined":                                                                   BrokenFile,
		"a.test.ts(3,9): error TS1005: ';' expected.":                                                            BrokenFile,
	} {
		if got, err := j.diagnoseNode(event{Test: Test{Message: message}}); got != want || err != nil {
			t.Errorf("%s: got %s, %v", message, got, err)
		}
	}
}

func TestMochaWithOptionsFromAScript(t *testing.T) {
	w := nodeWorkspace(t, files{
		"package.json":     `{"scripts": {"test": "mocha"}}`,
		".mocharc.js":      "module.exports = process.argv.slice(2).some(word => !word.startsWith('-')) ? {} : { spec: 'checks/*.js' };",
		"checks/a.test.js": "it('one', () => {}); it('two', () => { throw new Error('no'); });",
		"checks/b.test.js": "it('three', () => {});",
	})
	result := run(t, w, Options{})
	wantResults(t, result, map[string]string{"checks/a.test.js::one": "passed", "checks/a.test.js::two": "failed", "checks/b.test.js::three": "passed"})
	wantResults(t, run(t, w, Options{Only: Repeat(result.With(Failed))}), map[string]string{"checks/a.test.js::two": "failed"})
}

func TestVitestChecksTypes(t *testing.T) {
	w := nodeWorkspace(t, files{
		"package.json":  `{"scripts": {"test": "vitest run --typecheck"}}`,
		"tsconfig.json": `{"compilerOptions": {"module": "preserve", "skipLibCheck": true, "noCheck": true, "types": []}}`,
		"a.test-d.ts":   "import { expectTypeOf, test } from 'vitest'; test('types', () => { expectTypeOf(1).toBeNumber(); });",
	})
	wantResults(t, run(t, w, Options{}), map[string]string{"a.test-d.ts::types": "passed"})
}

func TestNodeNeverPassesAnEarlyExit(t *testing.T) {
	for script, scope := range map[string]string{"node --test": "test/a.test.js", "mocha": ".", "jest": "."} {
		t.Run(script, func(t *testing.T) {
			code := "it('a', () => { process.exit(0); }); it('b', () => { throw 1; });"
			if script == "node --test" {
				code = "const { it } = require('node:test');" + code
			}
			w := nodeWorkspace(t, files{"package.json": `{"scripts": {"test": "` + script + `"}}`, "test/a.test.js": code})
			wantResults(t, run(t, w, Options{}), map[string]string{scope: "crash"})
		})
	}
}

func TestNodeCoverageFollowsSourceMaps(t *testing.T) {
	w := nodeWorkspace(t, files{
		"package.json": `{"scripts": {"test": "node --test"}}`,
		"src/price.ts": "interface Order {\n  total: number;\n}\nexport function discount(order: Order) {\n  if (order.total >= 100) {\n    return 10;\n  }\n  return 0;\n}\n",
		"a.test.js":    "require('node:test')('large', () => require('./dist/price.js').discount({ total: 100 }));",
	})
	w.Config.Packages = []PackageConfig{{Setup: []string{"tsc --noCheck --lib es5 --sourceMap --outDir dist src/price.ts"}}}
	wantLines(t, run(t, w, Options{Coverage: true}), "src/price.ts", Lines{Covered: []int{5, 6}, Missed: []int{8}})
}

func TestWorkspaceLinksLeadToTheWorkspace(t *testing.T) {
	testenv.Program(t, "node")
	w := workspace(t, files{
		"package.json":              `{"workspaces": ["packages/*"]}`,
		"packages/lib/package.json": `{"name": "@shop/lib"}`,
		"packages/lib/index.js":     "module.exports = 'workspace';",
		"packages/app/package.json": `{"scripts": {"test": "node --test"}, "dependencies": {"left-pad": "1"}}`,
		"packages/app/a.test.js":    "require('node:test')('link', () => require('node:assert').equal(require('@shop/lib'), 'workspace'));",
	})
	testenv.Write(t, w.Installed, files{"packages/lib/index.js": "module.exports = 'checkout';", "node_modules/@shop/.keep": ""})
	if err := os.Symlink("../../packages/lib", filepath.Join(w.Installed, "node_modules/@shop/lib")); err != nil {
		t.Fatal(err)
	}
	wantResults(t, run(t, w, Options{}), map[string]string{"packages/app/a.test.js::link": "passed"})
	if isDir(filepath.Join(w.Dir, "node_modules")) {
		t.Error("the links were left in the workspace")
	}
	testenv.Write(t, w.Dir, files{"packages/app/b.test.js": "require('left-pad');"})
	wantEnvironmentError(t, w, "left-pad is in package.json but is not installed; run: npm install")
}

func TestNoRunnersWordsOrSettingsHideResults(t *testing.T) {
	const fails = "it('a', () => { console.log('No test files found'); throw 1; });"
	for name, manifest := range map[string]string{"jest": `{"scripts": {"test": "jest"}, "jest": {"bail": 1}}`, "mocha": `{"scripts": {"test": "mocha"}}`} {
		t.Run(name, func(t *testing.T) {
			w := nodeWorkspace(t, files{"package.json": manifest, "test/a.test.js": fails, "test/b.test.js": fails})
			wantResults(t, run(t, w, Options{}), map[string]string{"test/a.test.js::a": "failed", "test/b.test.js::a": "failed"})
		})
	}
}

func TestAFailingTestHidesNoFailureOutsideTheTests(t *testing.T) {
	const fails, waits = "it('fails', () => { throw 1; });", "it('waits', () => new Promise((done) => setTimeout(done, 50)));"
	const rejects, cleansUp = "it('rejects', () => { setTimeout(() => Promise.reject(new Error('lost'))); });", "afterAll(() => { throw new Error('no'); });"
	for name, c := range map[string]struct {
		script, code string
		want         FaultKind
	}{
		"vitest rejection": {"vitest --globals", rejects + waits, Crash},
		"node rejection":   {"node --test", "const { it } = require('node:test');" + rejects + waits, Crash},
		"vitest hook":      {"vitest --globals", cleansUp, BrokenFile},
		"jest hook":        {"jest", cleansUp, BrokenFile},
	} {
		t.Run(name, func(t *testing.T) {
			w := nodeWorkspace(t, files{"package.json": `{"scripts": {"test": "` + c.script + `"}}`, "a.test.js": c.code + fails})
			if result := run(t, w, Options{}); len(result.With(Failed)) != 1 || len(result.Faults) != 1 || result.Faults[0].Kind != c.want {
				t.Errorf("got %+v", result)
			}
		})
	}
}

func TestAReplacedOptionTakesItsValueAlong(t *testing.T) {
	for command, want := range map[string]string{
		"vitest run --bail 1 --coverage.provider v8 --watch false src":       "vitest run src",
		"jest --coverage src --coverageDirectory out --ci":                   "jest src",
		`jest --coverageThreshold='{"global": {"lines": 90}}' --bail 2fa.js`: "jest 2fa.js",
		"mocha -R dot -b --timeout 10":                                       "mocha --timeout 10",
		"node --test --test-coverage-lines 80 --test-reporter=spec test/":    "node --test test/",
	} {
		if got := withoutReplacedOptions(command); got != want {
			t.Errorf("%s gives %q, want %q", command, got, want)
		}
	}
}

func TestAMissingRunnerIsNamedBeforeAnyPackageRuns(t *testing.T) {
	w := nodeWorkspace(t, files{
		"api/package.json": `{"scripts": {"test": "node --test"}}`, "api/a.test.js": "require('fs').writeFileSync('ran', '');",
		"web/package.json": `{"scripts": {"test": "vitest"}}`, "web/a.test.js": "it('a', () => {});",
	})
	w.Installed = t.TempDir()
	wantEnvironmentError(t, w, "web: vitest is not installed")
	if _, err := os.Stat(filepath.Join(w.Dir, "api/ran")); err == nil {
		t.Error("the other package's tests ran first")
	}
}
