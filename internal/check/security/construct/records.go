package construct

import (
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/strs"
)

const (
	// recordMethods reach a record whatever they are called on.
	recordMethods strs.List = "get_or_404 get_object_or_404 aget_object_or_404 filter_by get_by_id get_or_none findById findByPk findOne findOneBy findOneOrFail findUnique " +
		"findUniqueOrThrow findFirst findByIdAndUpdate findByIdAndDelete findByIdAndRemove findOneAndUpdate findOneAndDelete find_one update_one updateOne " +
		"deleteOne delete_one destroy deleteById getById getOne getReferenceById selectByPrimaryKey deleteByPrimaryKey selectById FindOne DeleteOne UpdateOne"
	// storeMethods do so only on what is named as a store or a model.
	storeMethods strs.List = "get aget filter where Where find findAll update delete remove Delete First Take"

	personalRecords strs.List = "user account profile customer member employee patient student order invoice payment transaction transfer card bill receipt " +
		"message mail letter conversation chat note document file attachment upload task todo ticket booking reservation appointment prescription " +
		"address cart basket wallet loan salary payslip expense secret credential key subscription"
	publishedRecords strs.List = "post article blog comment review question answer topic thread recipe listing event photo image video paste tweet"
	sharedRecords    strs.List = "product category tag brand country city language currency plan menu book movie course genre page setting config role group " +
		"permission challenge faq news coupon type template"
)

// isPrivate reports whether only its owner should reach a record in the way that it is reached.
func (l load) isPrivate() bool {
	record := singular(l.record)
	switch {
	case !l.call.OK():
		return false
	case record.EndsWith(personalRecords):
		return true
	case l.model.OK() && !hasOwner(l.model):
		return false
	case record.EndsWith(publishedRecords):
		return l.changed
	case record.Has(sharedRecords):
		return l.changed && l.model.OK()
	}
	return l.model.OK() || (l.changed && len(record) > 0)
}

// storageWords say how a record is kept, and not what it is.
const storageWords strs.List = "model repository repo dao mapper entity collection table db service col info detail"

func singular(w strs.Phrase) strs.Phrase {
	w = slices.Clone(w)
	for at, word := range w {
		if stem, ok := strings.CutSuffix(word, "ies"); ok {
			w[at] = stem + "y"
		} else if !strings.HasSuffix(word, "ss") && word != "news" {
			w[at] = strings.TrimSuffix(strings.Replace(word, "sses", "sss", 1), "s")
		}
	}
	return slices.DeleteFunc(w, storageWords.Has)
}

// hasOwner reports whether a model has a field for the user that it belongs to.
func hasOwner(model ir.Node) bool {
	return slices.ContainsFunc(slices.Collect(model.Child(ir.Body).Each(ir.Item)), func(field ir.Node) bool {
		w := strs.PhraseOf(field.Child(ir.Target).Text())
		return field.Kind() == ir.Assign && (w.Has("user users owner author creator account customer tenant sender recipient") || w.HasPair("created", "by"))
	})
}

// recordOf returns the table or model that a call reaches, through an ORM or by SQL.
func (s *scan) recordOf(call ir.Node) (record strs.Phrase, model ir.Node, ok bool) {
	callee := call.Child(ir.Callee)
	if runsSQL(call) {
		if sql := s.sqlOf(call); sql.Has("where") && sql.Has("select update delete") {
			return tableOf(sql), ir.Node{}, !sql.Has("like password token")
		}
	}
	sure, maybe := recordMethods.Has(callee.Text()), storeMethods.Has(callee.Text())
	if (!sure && !maybe) || strs.ContainsFold(call.Source(), "password", "token") { // the latter vouches for the caller
		return nil, model, false
	}
	if record, model = s.modelIn(callee.Child(ir.Object)); record == nil {
		record, model = s.modelIn(call.Child(ir.Arg))
	}
	store := strs.PhraseOf(nameOf(callee.Child(ir.Object)))
	named := s.chainOf(callee).Has("objects query db session prisma repository repo select knex")
	isModelMethod := record != nil && callee.File().Language == ir.JavaScript && !record.Has("object array promise reflect")
	if s.partOf(callee) != "" || s.isIdentity(callee.Child(ir.Object)) || (!sure && !named && !isModelMethod) || len(s.helpersOf(call)) > 0 {
		return nil, model, false
	}
	if record == nil {
		if callee.Text() == "get" && store.EndsWith("session sessions") { // a map of sessions: a database's would be given the model
			return nil, model, false
		}
		record = store
	}
	return record, model, true
}

// modelIn returns the name and the class of the model in Note.objects, db.query(Note) or Go's &note.
func (s *scan) modelIn(expr ir.Node) (record strs.Phrase, model ir.Node) {
	for range maxChain {
		switch expr.Kind() {
		case ir.Unary:
			if types := s.Resolve(expr.Child(ir.Value)).Nodes(resolve.Instance); types != nil {
				return strs.PhraseOf(types[0].Text()), types[0]
			}
			return strs.PhraseOf(expr.Child(ir.Value).Text()), model
		case ir.Call:
			if strs.OneOf(expr.Child(ir.Callee).Text(), "query", "select", "delete", "update", "Model") {
				expr = expr.Child(ir.Arg)
			} else {
				expr = expr.Child(ir.Callee).Child(ir.Object)
			}
			continue
		case ir.Name, ir.Member:
			if name := expr.Text(); expr.File().Language != ir.Go && name != strings.ToUpper(name) && strs.IsCapitalised(name) {
				for _, class := range s.Resolve(expr).Nodes(resolve.Class) {
					if class.File().Language != ir.JavaScript { // there the fields are often given apart
						model = class
					}
				}
				return strs.PhraseOf(name), model
			}
		}
		expr = expr.Child(ir.Object)
	}
	return nil, model
}

// listsUsers reports whether a call reads every row of the table of users.
func (s *scan) listsUsers(call ir.Node) bool {
	callee := call.Child(ir.Callee)
	if call.Kind() != ir.Call || !runsSQL(call) && !strs.OneOf(callee.Text(), "findAll", "findMany", "find") {
		return false
	}
	if sql := s.sqlOf(call); sql.Has("select") {
		return !sql.Has("where count") && singular(tableOf(sql)).EndsWith("user account customer")
	}
	record, _ := s.modelIn(callee.Child(ir.Object))
	return strs.OneOf(callee.Text(), "all", "findAll", "findMany", "find") && call.Child(ir.Arg).Size() <= 1 && !strs.ContainsFold(callee.Source(), "filter", "where") &&
		singular(record).EndsWith("user account customer")
}

// isWrite reports whether a call changes what is stored.
func (s *scan) isWrite(call ir.Node) bool {
	if call.Kind() != ir.Call {
		return false
	}
	method := strs.PhraseOf(call.Child(ir.Callee).Text())
	if runsSQL(call) && s.sqlOf(call).Has("insert update delete") {
		return true
	}
	return method.Has("save commit delete destroy insert create persist") && !method.Has("cookie token element") ||
		(len(method) > 1 && method.Has("update remove") && !method.Has("cookie"))
}
