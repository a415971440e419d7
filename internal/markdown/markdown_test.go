package markdown_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/markdown"
)

func TestBlocksAreThoseThatAReaderSees(t *testing.T) {
	for text, want := range map[string]string{
		"---\r\ntitle: Cache\r\n---\r\n# Goal #\r\n\r\nRisks\r\n-----\r\n\r\n---\r\n## Why C#\r\n": "4#Goal 6#Risks 10#Why C#",
		"one\ntwo\n- a\n  b\n---\n1. [x] c":               "1:one two 3-a b 6-c",
		"```sh\n# a\n```sh\n```\n~~~~\n~~~\n- b\n~~~~\nc": "9:c",
		"<!--\n- a\n--> b\n- c<!-- d -->":                 "3:b 4-c",
		"- drops `<!--`\n- b\n- keeps `-->`":              "1-drops `<!--` 2-b 3-keeps `-->`",
		"- a <!--\n- b -->":                               "1-a <!-- 2-b -->",
		"```html\n<!--\n```\n- a -->":                     "4-a -->",
		"- a\n- ```\n  code\n  ```\n- b":                  "1-a 5-b",
		"- a\n  ```\n  - code, never closed\n- b":         "1-a 4-b",
		"- ```x``` is inline\n- b":                        "1-```x``` is inline 2-b",
	} {
		got := lists.Map(markdown.Blocks(strings.Split(text, "\n")), func(block markdown.Block) string {
			return fmt.Sprintf("%d%c%s", block.Line, ":#-"[block.Kind], block.Text)
		})
		if strings.Join(got, " ") != want {
			t.Errorf("%q gives %q, want %s", text, got, want)
		}
	}
}
