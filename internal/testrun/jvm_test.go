package testrun

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/lingflow/lingflow/internal/testenv"
)

const priceTestJava = "src/test/java/shop/PriceTest.java"

func javaWorkspace(t *testing.T) Workspace {
	t.Helper()
	repository, link := testenv.Tool(t, "jvm-runners/repository"), filepath.Join(os.Getenv("HOME"), ".m2", "repository")
	_ = os.MkdirAll(filepath.Dir(link), 0o755) // another test may have made both
	_ = os.Symlink(repository, link)
	w := workspace(t, nil)
	w.Dir = t.TempDir()
	if err := os.CopyFS(w.Dir, os.DirFS("testdata/maven")); err != nil {
		t.Fatal(err)
	}
	return w
}

func wantJavaResults(t *testing.T, w Workspace) {
	t.Helper()
	result := run(t, w, Options{Coverage: true})
	const class = priceTestJava + "::PriceTest::"
	wantResults(t, result, map[string]string{
		class + "large": "passed", class + "keepsJvmArguments": "passed", class + "later": "skipped",
		class + "Small::none[1]": "passed", class + "Small::none[2]": "passed",
	})
	wantLines(t, result, "src/main/java/shop/Price.java", Lines{Covered: []int{5, 6, 8}, Missed: []int{3, 12}})
}

func TestMaven(t *testing.T) {
	w := javaWorkspace(t)
	wantJavaResults(t, w)
	wantResults(t, run(t, w, Options{Only: Repeat([]Test{{File: priceTestJava, Name: "large"}})}), map[string]string{priceTestJava + "::PriceTest::large": "passed"})
	testenv.Write(t, w.Dir, files{"src/test/java/shop/RefundTest.java": "package shop; class RefundTest { int a = Price.refund(1); }"})
	wantResults(t, run(t, w, Options{}), map[string]string{".": "missing-symbol"})
}

func TestGradle(t *testing.T) {
	gradle := testenv.Tool(t, "jvm-runners/gradle")
	w := javaWorkspace(t)
	if err := os.Remove(filepath.Join(w.Dir, "pom.xml")); err != nil {
		t.Fatal(err)
	}
	testenv.Write(t, w.Dir, files{"build.gradle": `plugins { id 'java' }
repositories { mavenLocal() }
dependencies {
    testImplementation 'org.junit.jupiter:junit-jupiter:5.11.4'
    testRuntimeOnly 'org.junit.platform:junit-platform-launcher:1.11.4'
}
test { useJUnitPlatform(); jvmArgs '-Dshop.currency=EUR' }
`, "gradle/wrapper/gradle-wrapper.properties": "distributionUrl=https\\://example.com/gradle-8-bin.zip\n"})
	downloaded := filepath.Join(os.Getenv("HOME"), ".gradle/wrapper/dists/gradle-8-bin/hash")
	if err := errors.Join(os.MkdirAll(downloaded, 0o755), os.Symlink(gradle, filepath.Join(downloaded, "gradle-8"))); err != nil {
		t.Fatal(err)
	}
	wantJavaResults(t, w)
}

func TestAFailingTestHidesNoFailureOfTheBuild(t *testing.T) {
	for output, want := range map[string]int{
		"[ERROR] There are test failures.\n[ERROR] Failed to execute goal maven-checkstyle-plugin:check on project web: 1 violation": 1,
		"[ERROR] Failed to execute goal maven-surefire-plugin:test on project shop: There are test failures.":                        0,
	} {
		j := &job{unit: &unit{session: &Session{Workspace: Workspace{Dir: "/shop"}}}, result: &Result{}, failed: true}
		if err := j.finishJVM(t.Context(), exit{status: 1, output: output}, jacoco{}, ""); err != nil || len(j.result.Faults) != want {
			t.Errorf("%s: got %v, %v", output, j.result.Faults, err)
		}
	}
}
