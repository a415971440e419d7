package trace

import (
	"slices"
	"testing"
)

func FuzzEditsKeepOtherFacts(f *testing.F) {
	f.Add("- format: 1\r\n- title: Old\r\n- {test: \"a.py::t\", criterion: AC-2}\r\n# note\r\n- code:\r\n    db/a.sql\r\n", "退款: #1")
	f.Fuzz(func(t *testing.T, file, title string) {
		edited, err := Edit{Add: []Fact{{Title: title}}}.apply("a.yaml", []byte(file))
		if err != nil {
			return
		}
		before, _ := readFacts("a.yaml", []byte(file)) // apply has read it
		after, err := readFacts("a.yaml", []byte(edited))
		for _, fact := range before {
			if err != nil || (fact.Title == "" && !slices.ContainsFunc(after, fact.same)) {
				t.Fatalf("%s is lost in %q: %v", fact, edited, err)
			}
		}
	})
}

func FuzzCommitMessages(f *testing.F) {
	f.Add("Merge pull request #12 from a/b\n\nrefund/AC-1\n\n    Lingflow-Run: abc\nLingflow-Task: api\n")
	f.Fuzz(func(t *testing.T, message string) {
		if c := parseCommit("a b\n" + message); c.ID != "a" || !slices.Equal(c.parents, []string{"b"}) {
			t.Fatalf("the message changed the commit: %+v", c)
		}
	})
}
