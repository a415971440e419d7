package gate

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// The cache cannot see a read of the field Source, so a result that searched another
// file's text through it would outlive an edit to that file.
func TestChecksThatFollowCodeSearchTextThroughWhole(t *testing.T) {
	search := regexp.MustCompile(`(File\(\)|[^.\w]file)\.Source[^(\[\w]`) // m.file and its like are the judged file
	for _, folder := range []string{"flow", "routes", "testmodel", "testmodel/symbolic", "check/papertest", "check/security", "check/security/construct"} {
		paths, _ := filepath.Glob("../" + folder + "/*.go")
		for _, path := range paths {
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			for index, line := range strings.Split(string(text), "\n") {
				if !strings.HasSuffix(path, "_test.go") && search.MatchString(line+"\n") {
					t.Errorf("%s:%d: write Whole() in place of Source", path, index+1)
				}
			}
		}
	}
}
