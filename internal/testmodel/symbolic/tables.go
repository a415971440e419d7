package symbolic

import (
	"encoding/csv"
	"slices"
	"strconv"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/strs"
	"github.com/lingflow/lingflow/internal/testmodel"
)

// row is what one run of a parametrised test is given.
type row struct {
	plain []*Term
	named map[string]*Term
}

// table is one source of rows: a decorator, an each, or a loop around the test.
type table struct {
	node ir.Node
	rows func() *Term
	give func(to *row, key, item *Term)
}

// eachRow calls visit for each combination of the tables' rows.
func (r *run) eachRow(tables []table, given *row, visit func(*row)) {
	if len(tables) == 0 {
		visit(given)
		return
	}
	var rows *Term
	r.outsideBody(func() { rows = tables[0].rows() })
	if !rows.isComplete() {
		rows = r.operation("rows", rows, unknown(""))
	}
	r.each(tables[0].node, rows, func(key, item *Term) {
		tables[0].give(given, key, item)
		r.eachRow(tables[1:], given, visit)
	})
}

func (r *run) tables() []table {
	switch r.language {
	case ir.Python:
		return r.pythonTables()
	case ir.JavaScript:
		return r.scriptTables()
	case ir.Java:
		return r.javaTables()
	}
	return nil
}

func (r *run) tableOf(node, rows ir.Node, give func(to *row, key, item *Term)) table {
	return table{node, func() *Term { return r.eval(rows) }, give}
}

// spread gives a row's columns to the test by position.
func (r *run) spread(to *row, _, item *Term) {
	switch item.Form {
	case Sequence:
		to.plain = item.Parts
	case Operation:
		to.plain = []*Term{r.operation("...", item)}
	default:
		to.plain = []*Term{item}
	}
}

func (r *run) pythonTables() []table {
	var tables []table
	for _, d := range slices.Concat(slices.Collect(r.self.Def.Each(ir.Decorator)), slices.Collect(r.test.Func.Each(ir.Decorator))) {
		switch testmodel.LastName(d) {
		case "expand":
			tables = append(tables, r.tableOf(d, d.Child(ir.Arg), r.spread))
		case "parametrize":
			if d.Argument(-1, "indirect").OK() {
				continue
			}
			var names []string
			for text := range d.Argument(0, "argnames").Find(ir.String) {
				names = append(names, strings.Fields(strings.ReplaceAll(text.Text(), ",", " "))...)
			}
			tables = append(tables, r.tableOf(d, d.Argument(1, "argvalues"), func(to *row, _, item *Term) {
				for i, name := range names {
					if to.named[name] = item; len(names) > 1 || item.Text == rowText && item.Form == Sequence {
						to.named[name] = r.item(item, number(float64(i)))
					}
				}
			}))
		}
	}
	return tables
}

func (r *run) scriptTables() []table {
	var tables []table
	if each := r.test.Node.Child(ir.Callee); strs.OneOf(testmodel.LastName(each), "each", "for") {
		tables = append(tables, table{each, func() *Term { return r.eachRows(each) }, func(to *row, key, item *Term) {
			if to.plain = []*Term{item}; testmodel.LastName(each) == "each" {
				r.spread(to, key, item)
			}
		}})
	}
	for node := r.test.Node.Parent(); node.OK(); node = node.Parent() {
		callee := node.Parent().Child(ir.Callee)
		switch {
		case node.Kind() == ir.ForEach:
			tables = append(tables, r.tableOf(node, node.Child(ir.Value), func(_ *row, key, item *Term) {
				r.bind(node.Child(ir.Key), key)
				r.bind(node.Child(ir.Target), item)
			}))
		case node.Kind() == ir.Func && strs.OneOf(callee.Text(), "forEach", "map"):
			tables = append(tables, r.tableOf(node, callee.Child(ir.Object), func(_ *row, key, item *Term) {
				r.bindParameters(&frame{fn: node}, []*Term{item, key})
			}))
		case node.Kind() == ir.Func && testmodel.LastName(callee) == "each":
			tables = append(tables, table{callee, func() *Term { return r.eachRows(callee) }, func(_ *row, key, item *Term) {
				var columns row
				r.spread(&columns, key, item)
				r.bindParameters(&frame{fn: node}, columns.plain)
			}})
		}
	}
	slices.Reverse(tables)
	return tables
}

// eachRows reads the table of each(rows) or each`a | b ...`.
func (r *run) eachRows(each ir.Node) *Term {
	if each.Kind() != ir.Template {
		return r.eval(each.Child(ir.Arg))
	}
	names := strings.Fields(strings.ReplaceAll(each.Child(ir.Item).Text(), "|", " "))
	var rows, entries []*Term
	for item := range each.Each(ir.Item) {
		if len(names) == 0 || (item.Kind() == ir.String && !strings.HasSuffix(strings.TrimSpace(each.File().Source[:item.Span().Start]), "${")) {
			continue
		}
		if entries = append(entries, entry(names[len(entries)], r.eval(item))); len(entries) == len(names) {
			rows, entries = append(rows, record(entries...)), nil
		}
	}
	if len(rows) == 0 {
		return unknown("rows")
	}
	return sequence(rows...)
}

func (r *run) javaTables() []table {
	fn := r.test.Func
	source := fn.DecoratorNamed("CsvSource", "ValueSource", "MethodSource")
	if !source.OK() {
		return nil
	}
	rows := func() *Term {
		switch testmodel.LastName(source) {
		case "CsvSource":
			return csvRows(source, fn)
		case "ValueSource":
			values := source.Child(ir.Arg).Child(ir.Value)
			if values.Kind() == ir.List {
				return r.eval(values)
			}
			return sequence(r.eval(values))
		}
		name := fn.Text()
		if given := source.Argument(0, "value"); given.OK() {
			name = given.Text()
		}
		for _, method := range r.methodsOf(r.self.Def) {
			if method.Text() == name && method.Count(ir.Parameter) == 0 {
				return r.invoke(r.method(r.self, method), nil)
			}
		}
		return unknown("rows")
	}
	return []table{{source, rows, r.spread}}
}

func csvRows(source, fn ir.Node) *Term {
	var lines []string
	for _, given := range []ir.Node{source.Argument(0, "value"), source.Argument(-1, "textBlock")} {
		for text := range given.Find(ir.String) {
			lines = append(lines, strings.ReplaceAll(text.Text(), "'", `"`))
		}
	}
	reader := csv.NewReader(strings.NewReader(strings.Join(lines, "\n")))
	reader.TrimLeadingSpace, reader.LazyQuotes, reader.FieldsPerRecord = true, true, -1
	if delimiter := []rune(source.Argument(-1, "delimiter").Text() + source.Argument(-1, "delimiterString").Text()); len(delimiter) == 1 {
		reader.Comma = delimiter[0]
	}
	records, err := reader.ReadAll()
	if err != nil || len(records) == 0 {
		return unknown("rows")
	}
	var rows []*Term
	for _, fields := range records {
		var columns []*Term
		for i, field := range fields {
			columns = append(columns, csvValue(strings.TrimSpace(field), fn.Nth(ir.Parameter, i).Child(ir.Type).Text()))
		}
		rows = append(rows, sequence(columns...))
	}
	return sequence(rows...)
}

func csvValue(field, declared string) *Term {
	switch value, err := strconv.ParseFloat(field, 64); {
	case declared == "String" || declared == "char":
		return literal(ir.String, field)
	case err == nil:
		return number(value)
	case strs.OneOf(field, "true", "false"):
		return boolean(field == "true")
	}
	return &Term{Form: Symbol, Text: field, origin: fromProduct, owner: ofProduct}
}
