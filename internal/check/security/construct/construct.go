// Package construct finds code that is unsafe whatever input reaches it: weak
// cryptography, protections that are switched off, and a team's own bans.
//
// A [scan] makes one pass over a file, and offers each node to the rules of rules.go.
// They are of two sorts:
//   - Facts about libraries are data (data/README.md). catalog.go loads them, site.go and
//     settings.go find the places that they apply to, and a judge named in the data
//     decides: switches.go, crypto.go, random.go, cookie.go, cors.go, jwt.go, callbacks.go.
//   - The others go by what names say (names.go): access.go, roles.go, ownership.go and
//     claims.go for access control, password.go and plaintext.go for passwords,
//     logging.go, errors.go and userdata.go for what leaks, and upload.go.
//
// Both follow values a short way, without regard to the order of statements: origins.go
// and ingredients.go backwards, follow.go and derive.go forwards. Only [Tree] needs the whole project.
package construct

import (
	"slices"
	"sync"

	"github.com/lingflow/lingflow/internal/check"
	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/routes"
	"github.com/lingflow/lingflow/internal/strs"
)

// Start returns the judge of single files.
func Start(pass *check.Pass) (func(*project.Source) check.Result, error) {
	index := resolve.Of(pass.Project)
	return func(source *project.Source) check.Result {
		isTest := pass.IsTest(source.Path)
		if source.Language == "" && isTest {
			return check.Result{}
		}
		if source.Language == "" {
			return check.Result{Findings: checkConfiguration(source), Facts: formFactsOf(source).encode()}
		}
		s := newScan(index, pass, source.IR())
		s.checkBans()
		if !isTest {
			s.run()
			s.result.Facts = formFactsOf(source).encode()
		}
		return s.result
	}, nil
}

// scan is the judgement of one file.
type scan struct {
	*resolve.Index
	pass    *check.Pass
	file    *ir.File
	catalog *catalog
	result  check.Result
	routes  func() []routes.Route
	// verifications returns the calls that verify a token.
	verifications func() []ir.Node
	answers       map[question]any           // see remember
	lines         map[*finding.Rule][]int    // those of the findings so far, sorted
	byHandler     map[ir.Node][]routes.Route // see routesOf
}

func newScan(index *resolve.Index, pass *check.Pass, file *ir.File) *scan {
	s := &scan{Index: index, pass: pass, file: file, catalog: catalogs[file.Language](), answers: map[question]any{}, lines: map[*finding.Rule][]int{}}
	s.routes = sync.OnceValue(func() []routes.Route { return routes.In(index, s.file) })
	s.verifications = sync.OnceValue(func() []ir.Node { return lists.Filter(slices.Collect(s.file.Root().Find(ir.Call)), s.verifiesToken) })
	return s
}

func (s *scan) run() {
	serves := strs.Contains(s.file.Source, "equest", "req.", "ookie", "Header")
	for id := range s.file.Len() {
		node := s.file.Node(id)
		switch node.Kind() {
		case ir.Call:
			s.checkUse(node)
			s.checkLog(node)
			s.checkFixedPassword(node)
			s.checkUserRows(node)
			s.checkUserRecord(node)
		case ir.Name, ir.Member:
			if node.Role() != ir.Callee && node.Role() != ir.Target {
				s.checkUse(node)
			}
			if node.Kind() == ir.Member {
				s.checkUpload(node)
			}
		case ir.Index:
			s.checkUpload(node)
		case ir.Assign:
			s.checkClock(node)
		case ir.Pair:
			s.checkStoredSecret(node)
		case ir.String:
			if insertedPassword(node.Text()) >= 0 && node.Role() != ir.Doc {
				s.reportAccount(node)
			}
		case ir.Func:
			s.checkCallback(node)
		case ir.Class:
			s.checkGenericView(node)
			s.checkSerializer(node)
		case ir.Map:
			s.checkUse(node)
			s.checkAccountTable(node)
		}
		if serves {
			s.checkClaim(node)
		}
		s.checkSetting(node)
	}
	s.checkPasswords()
	s.checkRoutes()
	s.checkErrorTexts()
}
