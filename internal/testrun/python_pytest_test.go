package testrun

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/lingflow/lingflow/internal/testenv"
)

const pricePy = `"""Prices."""


def discount(total):
    if total >= 100:
        return 10
    return (
        0
    )


def tax(total):
    return total / 5
`

func pythonWorkspace(t *testing.T, content files) Workspace {
	t.Helper()
	testenv.Tool(t, "python/bin/pytest")
	return workspace(t, content)
}

func TestPytestResultsAndCoverage(t *testing.T) {
	w := pythonWorkspace(t, files{
		"pytest.ini":        "[pytest]\naddopts = -x\n",
		"src/shop/price.py": pricePy,
		"tests/test_price.py": `import unittest, pytest
from shop.price import discount

def test_wrong(): assert discount(1) == 5, "折扣"
@pytest.mark.parametrize("total", [100, 200])
def test_large(total): assert discount(total) == 10
@pytest.mark.skip
def test_later(): pass
@pytest.mark.xfail
def test_known(): assert 0
def test_typo(): asert(1)
def test_fixture(nothing): pass
class Old(unittest.TestCase):
    def test_rows(self):
        for total in (1, 100):
            with self.subTest(total): self.assertEqual(discount(total), 10)
`,
		"tests/test_name.py":   "from shop.price import refund\n",
		"tests/test_module.py": "import signup\n",
		"tests/test_syntax.py": "def test(:\n",
		"tests/test_option.py": "from shop.price import discount\nROWS = [discount(1, member=True)]\n",
		"tests/test_value.py":  "from shop.parse import parse\nROWS = [parse('0x1')]\n",
		"src/shop/parse.py":    "def parse(text): return int(text)\n",
		"tests/test_raises.py": "raise RuntimeError\n",
	})
	result := run(t, w, Options{Coverage: true})
	wantResults(t, result, map[string]string{
		"tests/test_price.py::test_wrong": "failed", "tests/test_price.py::test_large[100]": "passed",
		"tests/test_price.py::test_large[200]": "passed", "tests/test_price.py::test_later": "skipped",
		"tests/test_price.py::test_known": "skipped", "tests/test_price.py::test_typo": "broken",
		"tests/test_price.py::test_fixture": "broken", "tests/test_price.py::Old::test_rows": "failed",
		"tests/test_name.py": "missing-symbol", "tests/test_module.py": "missing-symbol", "tests/test_syntax.py": "broken-file",
		"tests/test_option.py": "missing-symbol", "tests/test_value.py": "missing-symbol", "tests/test_raises.py": "broken-file",
	})
	wantLines(t, result, "src/shop/price.py", Lines{Covered: []int{4, 5, 6, 7, 12}, Missed: []int{13}})
	if message := result.Tests[0].Message; !strings.HasPrefix(message, "AssertionError: 折扣") || strings.Contains(message, w.Dir) {
		t.Errorf("message: %s", message)
	}
	only := run(t, w, Options{Only: []Selector{{File: "tests/test_price.py", Name: "test_wrong"}}})
	wantResults(t, only, map[string]string{"tests/test_price.py::test_wrong": "failed"})
}

func TestPytestMeasuresTheProgramsThatTestsStart(t *testing.T) {
	w := pythonWorkspace(t, files{
		"price.py": pricePy,
		"cli.py":   "import os, price\nos.closerange(3, 99)\nprice.discount(100)\nos.execvp('true', ['true'])\nprint('never')\n",
		"test_cli.py": `import multiprocessing, subprocess, sys, price
def test_command(): subprocess.run([sys.executable, "cli.py"], check=True)
def test_fork():
    child = multiprocessing.get_context("fork").Process(target=price.tax, args=(5,))
    child.start(); child.join()
`,
	})
	result := run(t, w, Options{Coverage: true})
	wantResults(t, result, map[string]string{"test_cli.py::test_command": "passed", "test_cli.py::test_fork": "passed"})
	wantLines(t, result, "cli.py", Lines{Covered: []int{1, 2, 3, 4}, Missed: []int{5}})
	wantLines(t, result, "price.py", Lines{Covered: []int{4, 5, 6, 12, 13}, Missed: []int{7}})
}

func TestPytestNeverPassesAnUnfinishedRun(t *testing.T) {
	for name, c := range map[string]struct{ code, want string }{
		"exit":        {"import os\ndef test_a(): os._exit(0)\n", "crash"},
		"pytest.exit": {"import pytest\ndef test_a(): pytest.exit('bye', 0)\n", "crash"},
		"hang":        {"import time\ndef test_a(): time.sleep(60)\n", "time-out"},
	} {
		t.Run(name, func(t *testing.T) {
			w := pythonWorkspace(t, files{"test_a.py": c.code})
			if c.want == "time-out" {
				w.Config.Packages = []PackageConfig{{Timeout: Duration(time.Second)}}
			}
			result := run(t, w, Options{})
			wantResults(t, result, map[string]string{".": c.want})
			if fault, _ := result.FaultOf("test_a.py"); name == "exit" && !strings.Contains(fault.Message, "running test_a.py::test_a") {
				t.Errorf("the test is not named in %q", fault.Message)
			}
		})
	}
}

func TestALimitEndsARunnerThatAFailedTestKeepsAlive(t *testing.T) {
	w := pythonWorkspace(t, files{"test_a.py": "import threading\ndef test_a():\n    threading.Thread(target=threading.Event().wait).start()\n    assert 0\n"})
	if fault, _ := run(t, w, Options{Limit: time.Second}).FaultOf("test_a.py"); fault.Kind != TimedOut {
		t.Errorf("got %+v", fault)
	}
}

func TestPytestTellsFlakyFromFailing(t *testing.T) {
	w := pythonWorkspace(t, files{"test_a.py": `import pathlib
def test_flaky():
    seen = pathlib.Path("seen").exists()
    pathlib.Path("seen").touch()
    assert seen
def test_failing(): assert 0
`})
	wantResults(t, run(t, w, Options{Retry: true}), map[string]string{"test_a.py::test_flaky": "flaky", "test_a.py::test_failing": "failed"})
}

func TestPytestNamesAMissingDependency(t *testing.T) {
	w := pythonWorkspace(t, files{"requirements.txt": "PyYAML>=6\n", "test_a.py": "import yaml\n"})
	wantEnvironmentError(t, w, "-m pip install PyYAML")
}

func TestPytestConftestThatNeedsNewCode(t *testing.T) {
	w := pythonWorkspace(t, files{"tests/conftest.py": "import signup\n", "tests/test_a.py": "def test_a(): pass\n"})
	wantResults(t, run(t, w, Options{}), map[string]string{"tests": "missing-symbol"})
}

func TestPytestTestsTheWorkspaceDespiteAnEditableInstall(t *testing.T) {
	w := pythonWorkspace(t, files{
		"lib/shop/__init__.py": "from ._version import VERSION\nWHERE = 'workspace'\n",
		"tests/test_a.py": `import subprocess, sys, shop
def test_here(): assert shop.WHERE == "workspace"
def test_child(): assert subprocess.check_output([sys.executable, "-c", "import shop; print(shop.WHERE)"]) == b"workspace\n"
`})
	venv := filepath.Join(w.Installed, ".venv")
	if output, err := exec.Command("python3", "-m", "venv", "--without-pip", venv).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	wantEnvironmentError(t, w, ".venv/bin/python -m pip install pytest")

	installed, _ := filepath.Glob(filepath.Join(testenv.ToolsDir, "python/lib/*/site-packages"))
	own, _ := filepath.Glob(filepath.Join(venv, "lib/*/site-packages"))
	testenv.Write(t, own[0], files{"pytest.pth": installed[0] + "\n", "__editable__.shop.pth": w.Installed + "/lib\n"})
	testenv.Write(t, w.Installed, files{"lib/shop/__init__.py": "WHERE = 'checkout'\n", "lib/shop/_version.py": "VERSION = 1\n"})
	wantResults(t, run(t, w, Options{}), map[string]string{"tests/test_a.py::test_here": "passed", "tests/test_a.py::test_child": "passed"})
}
