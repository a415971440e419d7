package sandbox

import (
	"strings"
	"testing"
)

func TestTheSeatbeltProfileQuotesPathsAndKeepsTheirOrder(t *testing.T) {
	profile := seatbeltProfile(&plan{Mounts: []mount{{Kind: scratch, Path: "/Users"}, {Kind: readOnly, Path: `/Users/a"))(allow default`}}})
	want := `(deny file-read-data file-write* (subpath "/Users"))` + "\n" + `(allow file-read-data (subpath "/Users/a\"))(allow default"))`
	if !strings.HasSuffix(profile, want) || strings.Contains(profile, "(remote ip)") {
		t.Errorf("got:\n%s", profile)
	}
}
