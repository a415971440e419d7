package testrun

import (
	"fmt"
	"strings"

	"github.com/lingflow/lingflow/internal/layout"
)

var (
	goError   = pattern(`(?m)^(?:vet: )?\S+\.go:\d+:\d+: (.*)`)
	goMissing = pattern(`undefined|unknown field|(too many|not enough) (arguments|return values)|assignment mismatch|` +
		`does not implement|used as value|cannot use .* as |mismatched types|cannot range over|no non-test Go files|too many errors`)
	goForgottenImport = pattern(`^undefined: (bufio|bytes|context|errors|filepath|fmt|http|httptest|io|json|maps|math|os|` +
		`reflect|regexp|slices|sort|strconv|strings|sync|testing|time|assert|require|t)$`)
	goAbsentPackage    = pattern(`(?:no required module provides package|cannot find module providing package|package) ([^\s;:]+)(?:[;:]| is not in)`)
	goEnvironmentError = pattern(`(?m)^.*(module lookup disabled|missing go\.sum entry|updates to go\.mod needed|inconsistent vendoring|` +
		`requires go >=|toolchain not available|C compiler .* not found).*`)
)

// diagnoseGo tells a compile error that the missing code explains from one that it does not.
func (u *unit) diagnoseGo(output string) FaultKind {
	places := goError().FindAllStringSubmatch(output, -1)
	for _, place := range places {
		absent := goAbsentPackage().FindStringSubmatch(place[1])
		ours := absent != nil && layout.Within(u.goModule(), absent[1])
		if !ours && (!goMissing().MatchString(place[1]) || goForgottenImport().MatchString(place[1])) {
			return BrokenFile
		}
	}
	if len(places) == 0 && !strings.Contains(output, "no non-test Go files") {
		return BrokenFile
	}
	return MissingSymbol
}

// missingGoModule returns an error if the build lacks something that go.mod asks for.
func (u *unit) missingGoModule(output string) error {
	for _, match := range goEnvironmentError().FindAllStringSubmatch(output, -1) {
		remedy := "run: go mod download"
		switch match[1] {
		case "module lookup disabled":
			if goAbsentPackage().MatchString(match[0]) {
				continue // an import that go.mod does not ask for is the code's fault
			}
		case "missing go.sum entry", "updates to go.mod needed":
			remedy = "run: go mod tidy"
		case "inconsistent vendoring":
			remedy = "run: go mod vendor"
		default:
			remedy = "install it"
		}
		return &EnvironmentError{u.Dir, fmt.Sprintf("go says %q", u.clean(match[0])), remedy}
	}
	return nil
}
