package debate

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestHeadingsAreThoseThatAReaderSees(t *testing.T) {
	const text = "---\r\ntitle: Cache\r\n---\r\n# Goal #\r\n\r\nRisks\r\n-----\r\n\r\n---\r\n```sh\r\n# Rollback\r\n```\r\n## Why C#\r\n"
	if diff := cmp.Diff([]string{"Goal", "Risks", "Why C#"}, headingsOf(text)); diff != "" {
		t.Error(diff)
	}
}
