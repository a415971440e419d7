package architecture

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/strs"
)

type sqlGrammar struct{ noise, rollback, create, alter, drop, clause *regexp.Regexp }

var grammar = sync.OnceValue(func() sqlGrammar {
	const name = "((?:[\\pL\\w.]|\"[^\"]*\"|`[^`]*`|\\[[^]]*\\])+)"
	return sqlGrammar{
		noise:    regexp.MustCompile(`(?s)--[^\r\n]*|/\*.*?\*/|'[^']*'`),
		rollback: regexp.MustCompile(`(?i)--\s*(\+goose\s+down|\+migrate\s+down|migrate:down|down\s+migration|//@UNDO)`),
		create:   regexp.MustCompile(`(?i)\bcreate\s+table\s+(?:if\s+not\s+exists\s+)?` + name + `\s*\(`),
		alter:    regexp.MustCompile(`(?i)\balter\s+table\s+(?:if\s+exists\s+)?(?:only\s+)?` + name),
		drop:     regexp.MustCompile(`(?i)\bdrop\s+table\s+(?:if\s+exists\s+)?` + name),
		clause:   regexp.MustCompile(`(?i)^\s*(drop|rename|change|modify|alter)\s+(?:column\s+)?(?:if\s+exists\s+)?` + name + `(\s+(?:set\s+data\s+)?type\b)?`),
	}
})

// notColumns are the words that stand where a column's name would, and open something else.
const notColumns strs.List = "constraint primary foreign unique check index key fulltext exclude like partition default"

// forwardSQL returns a script up to its roll-back, with comments and strings blanked. It is "" if no table is named.
func forwardSQL(script string) string {
	if !strs.Contains(script, "TABLE", "table", "Table") {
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

// statement is one that names a table.
type statement struct {
	table   string
	at      int
	clauses []clause
}

// statementsOf returns those that open with a head. Each ends at a semicolon, or, since SQL Server needs none, where the next opens.
func statementsOf(script string, head *regexp.Regexp) []statement {
	matches := head.FindAllStringSubmatchIndex(script, -1)
	statements, limit := make([]statement, len(matches)), len(script)
	for index, match := range slices.Backward(matches) {
		rest, _, _ := strings.Cut(script[match[1]:limit], ";")
		statements[index] = statement{unquoted(script[match[2]:match[3]]), match[0], clausesOf(script, match[1], match[1]+len(rest))}
		limit = match[0]
	}
	return statements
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
	for _, created := range statementsOf(script, grammar().create) {
		for _, c := range created.clauses {
			words := append(strings.Fields(strings.ReplaceAll(c.text, "(", " ")), "")
			if len(words) > 1 && !notColumns.Has(strings.ToLower(words[0])) {
				columns = append(columns, column{created.table, unquoted(words[0]), words[1], firstLine - 1 + lines.LineOf(uint32(c.at))})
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
	for _, altered := range statementsOf(script, grammar().alter) {
		for _, c := range altered.clauses {
			if rule, what := alterationBy(c.text, altered.table); rule != nil {
				found = append(found, alteration{rule, what, firstLine - 1 + lines.LineOf(uint32(c.at))})
			}
		}
	}
	created := map[string]bool{}
	for _, c := range createdColumns(script, firstLine) {
		created[strings.ToLower(c.table)] = true
	}
	for _, dropped := range statementsOf(script, grammar().drop) {
		if !created[strings.ToLower(dropped.table)] { // else a schema that resets itself
			found = append(found, alteration{removedColumn, "drops the table " + dropped.table, firstLine - 1 + lines.LineOf(uint32(dropped.at))})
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
