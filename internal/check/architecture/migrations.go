package architecture

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/strs"
)

// alteration is a step of a migration that old code or old data may not survive.
type alteration struct {
	rule *finding.Rule
	what string
	line int
}

type sqlGrammar struct{ noise, rollback, create, alter, drop, clause *regexp.Regexp }

var grammar = sync.OnceValue(func() sqlGrammar {
	const name = "((?:[\\pL\\w.]|\"[^\"]*\"|`[^`]*`|\\[[^]]*\\])+)"
	return sqlGrammar{
		noise:    regexp.MustCompile(`(?s)--[^\r\n]*|/\*.*?\*/|'[^']*'`),
		rollback: regexp.MustCompile(`(?i)--\s*(\+goose\s+down|\+migrate\s+down|migrate:down|down\s+migration|//@UNDO)`),
		create:   regexp.MustCompile(`(?i)\bcreate\s+table\s+(?:if\s+not\s+exists\s+)?` + name + `\s*\(`),
		alter:    regexp.MustCompile(`(?i)\balter\s+table\s+(?:if\s+exists\s+)?(?:only\s+)?` + name + `([^;]*)`),
		drop:     regexp.MustCompile(`(?i)\bdrop\s+table\s+(?:if\s+exists\s+)?` + name),
		clause:   regexp.MustCompile(`(?i)^\s*(drop|rename|change|modify|alter)\s+(?:column\s+)?(?:if\s+exists\s+)?` + name + `(\s+(?:set\s+data\s+)?type\b)?`),
	}
})

// notColumns are the words that stand where a column's name would, and open something else.
const notColumns strs.List = "constraint primary foreign unique check index key fulltext exclude like partition default"

// forwardSQL returns a script up to its roll-back, with comments and strings blanked. It is "" if no table is named.
func forwardSQL(script string) string {
	if !strings.Contains(script, "TABLE") && !strings.Contains(script, "table") && !strings.Contains(script, "Table") {
		return ""
	}
	if at := grammar().rollback.FindStringIndex(script); at != nil {
		script = script[:at[0]]
	}
	return grammar().noise.ReplaceAllStringFunc(script, func(noise string) string { return " " + strings.Repeat("\n", strings.Count(noise, "\n")) })
}

func unquoted(name string) string {
	return strings.Trim(name[strings.LastIndexByte(name, '.')+1:], "\"`[]")
}

// clause is one of the parts of a statement that commas separate.
type clause struct {
	text string
	at   int // where its first word starts
}

// clausesOf splits script[from:to], and stops at a bracket that closes one opened before it.
func clausesOf(script string, from, to int) (clauses []clause) {
	depth := 0
	for at := from; at <= to; at++ {
		ends := at == to || (script[at] == ')' && depth == 0)
		switch {
		case ends || (script[at] == ',' && depth == 0):
			text := strings.TrimLeft(script[from:at], " \t\r\n")
			if clauses, from = append(clauses, clause{text, at - len(text)}), at+1; ends {
				return clauses
			}
		case script[at] == '(':
			depth++
		case script[at] == ')':
			depth--
		}
	}
	return clauses
}

// createdColumns returns the columns of each CREATE TABLE in a script that starts on firstLine.
func createdColumns(script string, firstLine int) (columns []column) {
	if script = forwardSQL(script); script == "" {
		return nil
	}
	lines := ir.NewText(script)
	for _, match := range grammar().create.FindAllStringSubmatchIndex(script, -1) {
		for _, c := range clausesOf(script, match[1], len(script)) {
			words := append(strings.Fields(strings.ReplaceAll(c.text, "(", " ")), "")
			if len(words) > 1 && !notColumns.Has(strings.ToLower(words[0])) {
				columns = append(columns, column{unquoted(script[match[2]:match[3]]), unquoted(words[0]), words[1], firstLine - 1 + lines.LineOf(uint32(c.at))})
			}
		}
	}
	return columns
}

func alterationsIn(script string, firstLine int) (found []alteration) {
	if script = forwardSQL(script); script == "" {
		return nil
	}
	lines := ir.NewText(script)
	for _, match := range grammar().alter.FindAllStringSubmatchIndex(script, -1) {
		for _, c := range clausesOf(script, match[4], match[5]) {
			if rule, what := alterationBy(c.text, unquoted(script[match[2]:match[3]])); rule != nil {
				found = append(found, alteration{rule, what, firstLine - 1 + lines.LineOf(uint32(c.at))})
			}
		}
	}
	created := createdColumns(script, firstLine)
	for _, match := range grammar().drop.FindAllStringSubmatchIndex(script, -1) {
		table := unquoted(script[match[2]:match[3]])
		if !slices.ContainsFunc(created, func(c column) bool { return strings.EqualFold(c.table, table) }) { // a schema that resets itself
			found = append(found, alteration{removedColumn, "drops the table " + table, firstLine - 1 + lines.LineOf(uint32(match[0]))})
		}
	}
	return found
}

func alterationBy(text, table string) (*finding.Rule, string) {
	match := grammar().clause.FindStringSubmatch(text)
	if match == nil || notColumns.Has(strings.ToLower(match[2])) {
		return nil, ""
	}
	switch verb, name := strings.ToLower(match[1]), table+"."+unquoted(match[2]); {
	case verb == "rename" && strs.OneOf(strings.ToLower(match[2]), "to", "as"):
		return removedColumn, "renames the table " + table
	case verb == "drop", verb == "rename":
		return removedColumn, verb + "s the column " + name
	case verb == "change" && strings.Count(text, unquoted(match[2])) == 1:
		return removedColumn, "renames the column " + name
	case verb != "alter" || match[3] != "":
		return changedColumn, "changes the type of " + name
	}
	return nil, ""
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
	return strings.Join(names[:min(len(names), 2)], ".")
}

// newAlterations returns those that the file did not make before.
func (e *edit) newAlterations() (found []finding.Finding) {
	for _, a := range e.after.alterations {
		if !slices.ContainsFunc(e.before.alterations, func(old alteration) bool { return old.what == a.what }) {
			f := a.rule.In(finding.Place{Path: e.after.Path, Line: a.line}, "The migration "+a.what+".")
			f.Scope = a.what
			found = append(found, f)
		}
	}
	return found
}
