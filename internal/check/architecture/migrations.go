package architecture

import (
	"path"
	"strings"

	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/strs"
)

// alteration is a step of a migration that old code or old data may not survive.
type alteration struct {
	rule *finding.Rule
	what string
	line int
}

func alterationsOf(v version) (found []alteration) {
	if base := path.Base(v.Path); path.Ext(base) == ".sql" && wordAmong("down rollback undo", base) == "" {
		return alterationsIn(v.Text().Source, 1)
	}
	if v.code == nil {
		return nil
	}
	v.code.Root().Walk(func(node ir.Node) bool {
		switch node.Kind() {
		case ir.Func:
			return wordAmong("down downgrade rollback backward reverse", resolve.CalledAs(node)) == ""
		case ir.Pair:
			return node.Text() != "reverse_sql"
		case ir.String:
			if node.Role() != ir.Doc && strs.HasPrefix(strings.ToLower(strings.TrimSpace(node.Text())), "alter", "drop") {
				found = append(found, alterationsIn(node.Text(), node.Line())...)
			}
		case ir.Call:
			if rule := ruleOfMigrationCall(node); rule != nil && (isMigration(v.Path) || strs.ContainsFold(v.code.Source, "migrat", "alembic")) {
				found = append(found, alteration{rule, "calls " + node.SimpleName() + " on " + namesGivenTo(node), node.Line()})
			}
		}
		return true
	})
	return found
}

func ruleOfMigrationCall(call ir.Node) *finding.Rule {
	switch name := call.SimpleName(); {
	case droppingCalls.Has(name), name == "alter_column" && call.Argument(-1, "new_column_name").OK():
		return removedColumn
	case retypingCalls.Has(name) && (name != "alter_column" || call.Argument(-1, "type_").OK()):
		return changedColumn
	}
	return nil
}

func namesGivenTo(call ir.Node) string {
	var names []string
	for name := range call.Find(ir.String) {
		names = append(names, name.Text())
	}
	if len(names) == 0 {
		return "a table"
	}
	return strings.Join(lists.Head(names, 2), ".")
}

// newAlterations returns those that the file did not make before.
func (e *edit) newAlterations() (found []finding.Finding) {
	made := map[string]bool{}
	for _, old := range e.before.alterations {
		made[old.what] = true
	}
	for _, a := range e.after.alterations {
		if !made[a.what] {
			f := a.rule.In(finding.Place{Path: e.after.Path, Line: a.line}, "The migration "+a.what+".")
			f.Scope = a.what
			found = append(found, f)
		}
	}
	return found
}
