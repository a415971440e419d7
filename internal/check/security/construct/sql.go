package construct

import (
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/strs"
)

func runsSQL(call ir.Node) bool {
	return strs.PhraseOf(call.Child(ir.Callee).Text()).Has("execute executemany exec query run get all raw update prepare sql fetch fetchrow fetchone")
}

// sqlOf returns the words of the strings that a call is given.
func (s *scan) sqlOf(call ir.Node) strs.Phrase {
	var sql strings.Builder
	for arg := range call.Each(ir.Arg) {
		s.ingredients(arg, func(node ir.Node) {
			if node.Kind() == ir.String {
				sql.WriteString(strings.ToLower(node.Text()) + " ")
			}
		})
	}
	return strs.PhraseOf(sql.String())
}

func tableOf(sql strs.Phrase) strs.Phrase {
	start := slices.IndexFunc(sql, func(word string) bool { return word == "from" || word == "update" }) + 1
	table := sql[start:]
	if end := slices.IndexFunc(table, func(word string) bool {
		return strs.OneOf(word, "where", "set", "join", "left", "inner", "as", "by", "limit") || len(word) == 1
	}); end >= 0 {
		if table[end] == "by" { // of ORDER BY or GROUP BY
			end = max(0, end-1)
		}
		table = table[:end]
	}
	return table
}

// namesPasswordColumn reports whether a call is given SQL that writes or tests a password.
func (s *scan) namesPasswordColumn(call ir.Node) bool {
	w := s.sqlOf(call)
	if where := slices.Index(w, "where"); w.Has("select") && where >= 0 {
		return w[where:].Has("password passwd pwd pass")
	}
	if w.HasPair("users user accounts", "values") { // no columns are named
		return true
	}
	return (w.HasPair("insert", "into") || (w.Has("update") && w.Has("set"))) && w.Has("password passwd pwd pass")
}

// boundTo returns the values that go into a SQL call, with those of a Java statement's setters.
func (s *scan) boundTo(call ir.Node) []ir.Node {
	var values []ir.Node
	collect := func(call ir.Node) {
		for arg := range call.Each(ir.Arg) {
			s.ingredients(arg, func(node ir.Node) { values = append(values, node) })
		}
	}
	collect(call)
	if statement := s.Variable(call.Parent().Child(ir.Target)); statement != nil && s.file.Language == ir.Java {
		for _, use := range s.Uses(statement) {
			collect(use.Parent().Parent())
		}
	}
	return slices.DeleteFunc(values, func(value ir.Node) bool { return value.Kind() == ir.Param })
}
