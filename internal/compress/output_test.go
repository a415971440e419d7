package compress

import (
	"fmt"
	"strings"
	"testing"
)

func numbered(format string, count int) string {
	var text strings.Builder
	for index := range count {
		fmt.Fprintf(&text, format+"\n", index)
	}
	return text.String()
}

func TestShrinkKeepsFailuresAndSummaries(t *testing.T) {
	for _, test := range []struct{ command, noise, failure, summary string }{
		{"pytest -v", "tests/test_errors.py::test_failed_login_%d PASSED",
			">       assert total == 10\nE       assert 9 == 10\n\ntests/test_cart.py:14: AssertionError", "==== 1 failed, 800 passed in 2.1s ===="},
		{"pytest -v", "tests/test_jobs.py::test_state_%d PASSED", ">       assert job.state == PASSED\nE       assert 2 == PASSED", "==== 1 failed ===="},
		{"sed s/a/b/ in > out && make", "cc unit%d.c", "unit7.c:3: error: no type", "make: stopped"},
		{"go test -v ./... 2>&1 | tail -n 2000", "--- PASS: TestCase%d (0.00s)",
			"    cart_test.go:14: got 9, want 10\n--- FAIL: TestTotal (0.00s)", "FAIL\tshop/cart\t0.2s"},
		{"cd web && npm test", "\x1b[32m✓\x1b[0m renders row %d", "  ● cart › total\n\n    Expected: 10\n    Received: 9", "Tests: 1 failed, 800 passed"},
		{"mvn verify", "[INFO] Downloading part %d", "[ERROR] Cart.java:[14,9] cannot find symbol", "[INFO] BUILD FAILURE"},
		{"cat > a.sh <<EOF\nmake\nEOF\nsh a.sh", "正在编译第 %d 个模块", "错误：找不到符号 total", "完成"},
	} {
		output := numbered(test.noise, 400) + test.failure + "\n" + numbered(test.noise, 400) + test.summary + "\n"
		got, shrunk := ShrinkOutput(test.command, output)
		if !shrunk || len(got) > len(output)/5 || !strings.Contains(got, test.failure) || !strings.Contains(got, test.summary) || !strings.Contains(got, " lines]") {
			t.Errorf("%s:\n%.2000s", test.command, got)
		}
	}
}

func TestShrinkNamesEveryFailingCaseAndARareErrorAmongThem(t *testing.T) {
	output := numbered("FAILED test_rate[%d]", 30) + "OSError: disk full\n" + numbered("FAILED test_tax[%d]", 30) + numbered("log line %d", 900)
	got, _ := ShrinkOutput("pytest", output)
	if strings.Count(got, "FAILED") != 60 || !strings.Contains(got, "disk full") {
		t.Error(got)
	}
}

func TestShrinkNeverAltersFilesThatWereRead(t *testing.T) {
	content := numbered("line %d of a long file", 900)
	for _, command := range []string{
		"cat a.py", "cd src && sed -n 1,900p a.py", "nl -ba a.py | head -900", "git --no-pager diff", "for f in *.py; do cat $f; done",
		"find . -name '*.go' | xargs cat", `bash -lc "cat a.py"`, `python -c "print(open('a').read())"`, "LC_ALL=C /bin/grep -n x a.py",
		"ls | xargs -n 1 cat", "ls | xargs -I {} cat {}", "timeout 10 cat a.py", "awk '$1 > 5' a.txt",
	} {
		if got, shrunk := ShrinkOutput(command, content); shrunk || got != content {
			t.Errorf("altered the output of %s", command)
		}
	}
}
