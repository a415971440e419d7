package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/lingflow/lingflow/internal/testenv"
)

// With LINGFLOW_UPDATE=1 this rewrites the README's sample.
func TestTheREADMEShowsRealOutput(t *testing.T) {
	t.Parallel()
	check := exec.Command("lingflow", "check", "examples/signup")
	check.Dir, check.Env = t.TempDir(), testenv.Environment(t.TempDir())
	testenv.Write(t, filepath.Join(check.Dir, "examples/signup"), filesIn(t, "../examples/signup"))
	output, _ := check.Output()
	before, rest, _ := strings.Cut(testenv.Read(t, "../README.md"), "```text\n")
	sample, after, _ := strings.Cut(rest, "```\n")
	if os.Getenv("LINGFLOW_UPDATE") != "" {
		sample = string(output)
		if err := os.WriteFile("../README.md", []byte(before+"```text\n"+sample+"```\n"+after), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if status := check.ProcessState.ExitCode(); status != 1 || sample != string(output) {
		t.Errorf("exit status %d, and this output:\n%s", status, output)
	}
}

func TestDocsLinkToWhatExistsAndNameRealFlags(t *testing.T) {
	t.Parallel()
	pages, _ := filepath.Glob("../docs/*.md")
	deeper, _ := filepath.Glob("../docs/*/*.md")
	link, flag := regexp.MustCompile(`\]\(([^):#]+)(?:#[^)]*)?\)`), regexp.MustCompile(` (--[a-z-]+)`)
	commandLine := regexp.MustCompile("(?m)(?:^|`)lingflow ((?:context |trace )?[a-z]+)( [^`#|\n]*)")
	helps := map[string]string{}
	for _, page := range append(append(pages, deeper...), "../README.md") {
		text := testenv.Read(t, page)
		for _, match := range link.FindAllStringSubmatch(withoutCode(text), -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(page), match[1])); err != nil {
				t.Errorf("%s links to %s, which does not exist", page, match[1])
			}
		}
		for _, line := range commandLine.FindAllStringSubmatch(text, -1) {
			for _, name := range flag.FindAllStringSubmatch(line[2], -1) {
				if helps[line[1]] == "" {
					help, _ := exec.Command("lingflow", append(strings.Fields(line[1]), "--help")...).Output()
					helps[line[1]] = string(help)
				}
				if !strings.Contains(helps[line[1]], name[1]) {
					t.Errorf("%s: lingflow %s has no flag %s", page, line[1], name[1])
				}
			}
		}
	}
}

func withoutCode(markdown string) string {
	return regexp.MustCompile("(?s)```.*?```|`[^`\n]*`").ReplaceAllString(markdown, "")
}

func TestTheArchitectureNamesEveryPackageAndOnlyRealFiles(t *testing.T) {
	page := testenv.Read(t, "../docs/architecture.md")
	packages, err := os.ReadDir("../internal")
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range packages {
		if !regexp.MustCompile("`(internal/)?" + entry.Name() + "[`/]").MatchString(page) {
			t.Errorf("internal/%s is not named", entry.Name())
		}
	}
	for _, match := range regexp.MustCompile("`([a-z/]+/[a-z_*]+\\.go)`").FindAllStringSubmatch(page, -1) {
		if found, _ := filepath.Glob("../internal/" + match[1]); len(found) == 0 {
			t.Errorf("there is no %s", match[1])
		}
	}
}
