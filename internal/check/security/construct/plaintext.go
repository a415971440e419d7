package construct

import (
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/resolve"
)

const (
	hashingFragments = "hash crypt argon pbkdf encoder digest md5 sha1 sha256 sha512 set_password make_password"
	storeWords       = "objects session db database repo repository collection prisma users user accounts account model models query store em manager"
	saveMethods      = "create Create insert insert_one insertOne save Save add persist get_or_create update updateOne update_one InsertOne"
	findMethods      = "filter filter_by get findOne find_one findFirst"
)

// checkPasswordStore reports a password that goes into a database, or is looked up in one, as it was typed.
func (s *scan) checkPasswordStore(call ir.Node) {
	callee := call.Child(ir.Callee)
	method, receiver := callee.Text(), callee.Child(ir.Object)
	switch {
	case runsSQL(call) && s.namesPasswordColumn(call):
		s.judgeStored(call, s.boundTo(call), "A password goes to the database as it was typed.")
	case !wordsOf(receiver.Source()).any(storeWords) || mentions(receiver.Source(), "service client api admin auth request"):
	case !among(method, saveMethods+" "+findMethods) || s.passwordFields(call) == nil:
	case slices.ContainsFunc(s.Callees(call).Nodes(resolve.Function), func(own ir.Node) bool { return own.Child(ir.Body).OK() }):
		// The project's own store is judged where it meets the database.
	case among(method, saveMethods):
		s.judgeStored(call, s.passwordFields(call), "A password is saved as it was typed.")
	default:
		s.judgeStored(call, s.passwordFields(call), "A record is looked up by the password as it was typed, so that is how it is stored.")
	}
}

// checkPasswordEntry reports users[name] = password, and a record with one.
func (s *scan) checkPasswordEntry(assign ir.Node) {
	target, value := assign.Child(ir.Target), assign.Child(ir.Value)
	if target.Kind() == ir.Index && nameOf(target) == "" && wordsOf(nameOf(target.Child(ir.Object))).ends("users accounts") {
		s.judgeStored(assign, append(s.passwordFields(value), value), "A password is stored as it was typed.")
	}
}

// checkPasswordComparison reports user.password == password.
func (s *scan) checkPasswordComparison(comparison, stored, typed ir.Node) {
	if !isStoredPassword(stored) {
		stored, typed = typed, stored
	}
	if isStoredPassword(stored) && s.isTyped(typed, maxHelpers) && !wordsOf(typed.Source()).any("confirm confirmation repeat again") &&
		!mentions(s.file.Source, hashingFragments) {
		s.examine(plaintextPassword, comparison)
		s.reportAs(finding.Medium, plaintextPassword, comparison, "A stored password is compared with the one that was typed, so it is not hashed.")
	}
}

func isStoredPassword(expr ir.Node) bool {
	record := expr.Child(ir.Object)
	if expr.Kind() == ir.Call {
		record = expr.Child(ir.Callee).Child(ir.Object)
	}
	return namesPassword(nameOf(expr)) && wordsOf(nameOf(record)).ends("user u account row record")
}

func (s *scan) judgeStored(at ir.Node, values []ir.Node, message string) {
	if !slices.ContainsFunc(values, func(value ir.Node) bool { return namesPassword(nameOf(value)) }) {
		return
	}
	s.examine(plaintextPassword, at)
	if !s.mayHash(at) && slices.ContainsFunc(values, func(value ir.Node) bool { return s.isTyped(value, maxHelpers) }) {
		s.report(plaintextPassword, at, message)
	}
}

// mayHash reports whether the function, or the model that it saves, has to do with hashing.
func (s *scan) mayHash(at ir.Node) bool {
	body := bodyAround(at)
	if mentions(body.Source(), hashingFragments) {
		return true
	}
	for name := range body.Find(ir.Name) {
		if w := name.Text(); w == "" || strings.ToLower(w[:1]) == w[:1] {
			continue
		}
		for _, model := range s.Definitions(name) {
			if mentions(model.Scope.File().Source, hashingFragments) {
				return true
			}
		}
		if s.isImportedModel(name) {
			return true
		}
	}
	return false
}

// isImportedModel reports whether a model comes from a file that hashes, as in a hook before saving.
func (s *scan) isImportedModel(name ir.Node) bool {
	variable := s.Variable(name)
	if variable == nil {
		return false
	}
	def := variable.Defs[0]
	if def.Kind() != ir.Import {
		def = def.Enclosing(ir.Assign).Child(ir.Value)
	}
	return slices.ContainsFunc(s.ImportedBy(def), func(file *ir.File) bool { return mentions(file.Source, hashingFragments) })
}

func runsSQL(call ir.Node) bool {
	return wordsOf(call.Child(ir.Callee).Text()).any("execute executemany exec query run get all raw update prepare sql fetch fetchrow fetchone")
}

// sqlOf returns the words of the strings that a call is given.
func (s *scan) sqlOf(call ir.Node) words {
	var sql strings.Builder
	for arg := range call.Each(ir.Arg) {
		s.ingredients(arg, func(node ir.Node) {
			if node.Kind() == ir.String {
				sql.WriteString(strings.ToLower(node.Text()) + " ")
			}
		})
	}
	return wordsOf(sql.String())
}

// namesPasswordColumn reports whether a call is given SQL that writes or tests a password.
func (s *scan) namesPasswordColumn(call ir.Node) bool {
	w := s.sqlOf(call)
	if where := slices.Index(w, "where"); w.any("select") && where >= 0 {
		return w[where:].any("password passwd pwd pass")
	}
	return (w.pair("insert", "into") || (w.any("update") && w.any("set"))) && w.any("password passwd pwd pass")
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

// passwordFields returns the values that a call's or literal's records get as their password.
func (s *scan) passwordFields(expr ir.Node) []ir.Node {
	var values []ir.Node
	scopes := []ir.Node{expr}
	for name := range expr.Find(ir.Name) {
		if variable := s.Variable(name); variable != nil && variable.Local() && !namesPassword(name.Text()) {
			scopes = append(scopes, resolve.Assigned(variable.Defs[0]))
			for _, use := range s.Uses(variable) { // user.password = x, user.setPassword(x)
				if field := use.Parent(); field.Kind() == ir.Member && namesPassword(field.Text()) {
					values = append(values, resolve.Assigned(field), field.Parent().Child(ir.Arg))
				}
			}
		}
	}
	for _, scope := range scopes {
		for pair := range scope.Find(ir.Pair) {
			if namesPassword(pair.Text()) {
				values = append(values, pair.Child(ir.Value))
			}
		}
	}
	return values
}

// isTyped reports whether a value is surely a password as its user gave it: read from
// a request, or a parameter that no caller hashes and that belongs to signing up or in.
func (s *scan) isTyped(value ir.Node, depth int) bool {
	if !namesPassword(nameOf(value)) || depth == 0 {
		return false
	}
	if value.Kind() != ir.Name {
		return wordsOf(value.Source()).any("request req r c ctx form body data payload json params input dto args")
	}
	defs := s.localDefs(value)
	return len(defs) > 0 && !slices.ContainsFunc(defs, func(def ir.Node) bool {
		switch assigned := resolve.Assigned(def); {
		case def.Kind() == ir.Param:
			return !s.isGivenTyped(def, depth)
		case assigned.OK():
			return !s.isTyped(assigned, depth-1)
		}
		return !wordsOf(def.Enclosing(ir.Assign).Child(ir.Value).Source()).any("request req body")
	})
}

func (s *scan) isGivenTyped(param ir.Node, depth int) bool {
	callers := slices.DeleteFunc(s.Callers(param.Parent()), func(call ir.Node) bool { return s.policy.IsTest(call.File().Path) })
	if len(callers) == 0 {
		function := wordsOf(resolve.CalledAs(param.Parent()))
		return function.any("register signup login signin authenticate") || function.pair("sign log", "up in")
	}
	return slices.ContainsFunc(callers, func(call ir.Node) bool {
		return !mentions(bodyAround(call).Source(), hashingFragments) && s.isTyped(argumentFor(param, call), depth-1)
	})
}
