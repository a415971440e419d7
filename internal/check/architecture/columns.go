package architecture

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/strs"
)

// column is one that a model or a schema declares.
type column struct {
	table, name, kind string
	line              int
}

// key ignores the spelling that ORMs translate: userId is user_id.
func (c column) key() string {
	return strings.ToLower(strings.ReplaceAll(c.table+"."+c.name, "_", ""))
}

func columnsOf(v version) []column {
	switch {
	case path.Ext(v.Path) == ".prisma":
		return prismaColumns(v.Text())
	case path.Ext(v.Path) == ".sql":
		return createdColumns(v.Text().Source, 1)
	case v.code == nil || isMigration(v.Path):
		return nil
	}
	var columns []column
	for id := range v.code.Len() {
		switch node := v.code.Node(id); node.Kind() {
		case ir.Class:
			columns = append(columns, modelColumns(node)...)
		case ir.Call:
			columns = append(columns, definedColumns(node)...)
		case ir.String:
			columns = append(columns, createdColumns(node.Text(), node.Line())...)
		}
	}
	return columns
}

// modelColumns returns the columns of a class that an ORM maps to a table.
func modelColumns(class ir.Node) (columns []column) {
	fields := slices.DeleteFunc(slices.Collect(class.Child(ir.Body).Each(ir.Item)), func(field ir.Node) bool { return field.Kind() != ir.Assign })
	mapsAll := mapsEveryField(class, fields)
	for _, field := range fields {
		name, value := field.Child(ir.Target).Text(), field.Child(ir.Value)
		declared := field.DecoratorNamed(columnDecorators...).OK() || field.Child(ir.Type).Text() == "Mapped" || declaresColumn(value)
		if (!declared && !mapsAll) || isUnmapped(field) || strings.HasPrefix(name, "__") {
			continue
		}
		columns = append(columns, column{tableOf(class, fields), cmp.Or(storedName(field), name), kindOf(field), field.Line()})
	}
	return columns
}

// mapsEveryField recognises JPA's entities, SQLModel's tables and Go's tagged structs.
func mapsEveryField(class ir.Node, fields []ir.Node) bool {
	if class.File().Language == ir.Java {
		return class.DecoratorNamed("Entity", "Table", "Embeddable", "MappedSuperclass", "Document").OK()
	}
	return class.Argument(-1, "table").Text() == "true" ||
		slices.ContainsFunc(slices.Collect(class.Each(ir.Base)), func(base ir.Node) bool { return strs.OneOf(base.Text(), "gorm.Model", "bun.BaseModel") }) ||
		slices.ContainsFunc(fields, func(field ir.Node) bool { return columnTags.OccursIn(field.Child(ir.Arg).Text()) })
}

// declaresColumn tells a model's field from a form's or a serializer's, which look the same, by its module.
func declaresColumn(value ir.Node) bool {
	if value.Kind() != ir.Call || value.File().Language != ir.Python {
		return false
	}
	name := value.SimpleName()
	if known := columnCalls.Has(name); known || !strings.HasSuffix(name, "Field") {
		return known
	}
	if module := receiverOf(value); module.OK() {
		return strs.OneOf(module.Text(), "models", "db", "peewee")
	}
	return name != "Field" && strs.OneOf(value.Enclosing(ir.Class).Child(ir.Base).SimpleName(), "Model", "BaseModel")
}

func isUnmapped(field ir.Node) bool {
	tag := field.Child(ir.Arg).Text()
	if field.File().Language == ir.Go {
		return !field.Has(ir.Exported) || columnTags.Any(func(key string) bool { return strings.Contains(tag, key+`-"`) })
	}
	return field.Has(ir.Static) || field.DecoratorNamed("Transient", "OneToMany", "ManyToMany").OK() || strs.OneOf(field.Child(ir.Value).SimpleName(), "relationship", "Relationship")
}

func tableOf(class ir.Node, fields []ir.Node) string {
	for _, field := range fields {
		if field.Child(ir.Target).Text() == "__tablename__" {
			return field.Child(ir.Value).Text()
		}
	}
	return cmp.Or(nameGivenBy(class.DecoratorNamed("Table")), nameGivenBy(class.DecoratorNamed("Entity")), class.Text())
}

var taggedColumn = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:column:|\b(?:db|bun|bson):")(\w+)`) })

// storedName returns the name that a field has in the database, if it gives one.
func storedName(field ir.Node) string {
	if match := taggedColumn().FindStringSubmatch(field.Child(ir.Arg).Text()); match != nil {
		return match[1]
	}
	value := field.Child(ir.Value)
	if strs.OneOf(value.SimpleName(), "Column", "mapped_column") {
		return nameGivenBy(value)
	}
	return cmp.Or(nameGivenBy(field.DecoratorNamed(columnDecorators...)), value.Argument(-1, "db_column").Text())
}

// nameGivenBy reads Column("id"), Column(name = "id") and Column({name: "id"}).
func nameGivenBy(call ir.Node) string {
	for pair := range call.Find(ir.Pair) {
		if strs.OneOf(pair.Text(), "name", "field", "tableName") && pair.Enclosing(ir.Call) == call {
			return pair.Child(ir.Value).Text()
		}
	}
	// TypeORM's first argument is a type.
	if first := call.Child(ir.Arg); first.Kind() == ir.String && (call.File().Language != ir.JavaScript || call.Parent().Kind() == ir.Class) {
		return first.Text()
	}
	return ""
}

func kindOf(field ir.Node) string {
	value := field.Child(ir.Value)
	switch {
	case field.Child(ir.Type).OK():
		return field.Child(ir.Type).Source()
	case strs.OneOf(value.SimpleName(), "Column", "mapped_column"):
		for argument := range value.Each(ir.Arg) {
			if argument.Kind() != ir.String && argument.Kind() != ir.Pair {
				return argument.SimpleName()
			}
		}
	}
	return value.SimpleName()
}

// definedColumns returns those of a table that JavaScript defines by a call with an object of columns.
func definedColumns(call ir.Node) (columns []column) {
	if call.File().Language != ir.JavaScript || !tableCalls.Has(call.SimpleName()) || !strs.ContainsFold(call.File().Source, "sequelize", "mongoose", "drizzle") {
		return nil
	}
	table, fields := cmp.Or(call.Parent().Child(ir.Target).Text(), receiverOf(call).Text()), call.Child(ir.Arg)
	if fields.Kind() == ir.String {
		table, fields = fields.Text(), call.Nth(ir.Arg, 1)
	}
	for field := range fields.Each(ir.Item) {
		if field.Kind() != ir.Pair {
			continue
		}
		name, kind := field.Text(), field.Child(ir.Value)
		for option := range kind.Each(ir.Item) {
			if option.Text() == "type" {
				kind = option.Child(ir.Value)
			} else if option.Text() == "field" {
				name = option.Child(ir.Value).Text()
			}
		}
		for kind.Kind() == ir.Call && receiverOf(kind).Kind() == ir.Call { // text("name").notNull()
			kind = receiverOf(kind)
		}
		if first := kind.Child(ir.Arg); first.Kind() == ir.String && strings.HasSuffix(call.SimpleName(), "Table") {
			name = first.Text()
		}
		columns = append(columns, column{table, name, kind.SimpleName(), field.Line()})
	}
	return columns
}

func prismaColumns(text *ir.Text) (columns []column) {
	var models []string
	table := ""
	for line := 1; line <= text.LineCount(); line++ {
		switch words := strings.Fields(text.Line(line)); {
		case len(words) > 1 && words[0] == "model" && table == "":
			table, models = words[1], append(models, words[1])
		case len(words) == 1 && words[0] == "}":
			table = ""
		case table != "" && len(words) > 1 && !strings.ContainsAny(words[0], "@/"):
			if _, mapped, found := strings.Cut(text.Line(line), `@map("`); found {
				words[0], _, _ = strings.Cut(mapped, `"`)
			}
			columns = append(columns, column{table, words[0], strings.TrimSuffix(words[1], "?"), line})
		}
	}
	return slices.DeleteFunc(columns, func(c column) bool { return slices.Contains(models, strings.TrimSuffix(c.kind, "[]")) })
}

func compareColumns(edits []*edit) (found []finding.Finding, added []column) {
	now, was, tables := map[string][]column{}, map[string]bool{}, map[string]bool{}
	for _, e := range edits {
		for _, c := range e.after.columns {
			now[c.key()], tables[column{table: c.table}.key()] = append(now[c.key()], c), true
		}
	}
	for _, e := range edits {
		for _, old := range e.before.columns {
			was[old.key()] = true
			kept, name, table := now[old.key()], old.table+"."+old.name, column{table: old.table}.key()
			switch {
			case !tables[table]:
				if !was[table] {
					found = append(found, breakingChange(removedColumn, e.placeOf(old.line), "The table "+old.table+" is gone.", old.table, ""))
				}
				was[table] = true
			case len(kept) == 0:
				found = append(found, breakingChange(removedColumn, e.placeOf(old.line), "The column "+name+" is gone.", name, ""))
			case !slices.ContainsFunc(kept, func(c column) bool { return strings.EqualFold(c.kind, old.kind) }):
				message := fmt.Sprintf("The column %s was %s, and is now %s.", name, old.kind, kept[0].kind)
				found = append(found, breakingChange(changedColumn, e.placeOf(old.line), message, name+" "+old.kind, name+" "+kept[0].kind))
			}
		}
	}
	for _, e := range edits {
		found = append(found, e.newAlterations()...)
		added = append(added, lists.Filter(e.after.columns, func(c column) bool { return !was[c.key()] })...)
	}
	return found, added
}
