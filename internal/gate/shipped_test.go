package gate

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/lingflow/lingflow/internal/check/checktest"
	"github.com/lingflow/lingflow/internal/testenv"
)

var (
	bringsIn = regexp.MustCompile(`(?m)^.*(#|//) (loads|finds).*$`)
	wanted   = regexp.MustCompile(`want: (\S+)`)
)

func wantRisks(t *testing.T, options Options, marked map[string]string) {
	t.Helper()
	var want, got []string
	for path, text := range marked {
		for index, line := range strings.Split(text, "\n") {
			if rule := wanted.FindStringSubmatch(line); rule != nil {
				want = append(want, fmt.Sprint(path, ":", index+1, " ", rule[1]))
			}
		}
	}
	for _, f := range checked(t, options).Findings {
		if carriesRisk(f.Check) {
			got = append(got, fmt.Sprint(f.Path, ":", f.Line, " ", f.Rule))
		}
	}
	slices.Sort(want)
	slices.Sort(got)
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
	wantWarmToEqualCold(t, options, func() string { return "" })
}

func TestCodeAmongTestsIsJudgedWhileTheProductLoadsIt(t *testing.T) {
	testenv.Isolate(t)
	loaded := checktest.Load(t, "testdata/shipped.txtar")
	apart := maps.Clone(loaded)
	for path, text := range loaded {
		apart[path] = bringsIn.ReplaceAllString(text, "")
	}
	dir := testenv.Repository(t, apart)
	wantRisks(t, Options{Dir: dir}, nil)

	rewrite(t, dir, apart, loaded)
	wantRisks(t, Options{Dir: dir}, loaded)
	wantRisks(t, Options{Dir: dir, Base: "HEAD"}, loaded)

	testenv.Git(t, dir, "commit", "-qam", "Load them")
	testenv.Write(t, dir, map[string]string{"tests/helpers.py": "\n" + loaded["tests/helpers.py"]})
	wantRisks(t, Options{Dir: dir, Base: "HEAD"}, nil)

	rewrite(t, dir, loaded, apart)
	wantRisks(t, Options{Dir: dir}, nil)
}
