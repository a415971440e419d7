package construct

import (
	"slices"
	"strconv"
	"strings"

	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/strs"
)

const (
	hashingFragments strs.List = "hash crypt argon pbkdf encoder digest md5 sha1 sha256 sha512 set_password make_password"
	storeWords       strs.List = "objects session db database repo repository collection prisma users user accounts account model models query store em manager"
	saveMethods      strs.List = "create Create insert insert_one insertOne save Save add persist get_or_create update updateOne update_one InsertOne push append"
	findMethods      strs.List = "filter filter_by get findOne find_one findFirst"
)

// checkPasswordStore reports a password that goes into a database, or is looked up in one, as it was typed.
func (s *scan) checkPasswordStore(call ir.Node) {
	callee := call.Child(ir.Callee)
	method, receiver := callee.Text(), callee.Child(ir.Object)
	switch {
	case runsSQL(call) && s.namesPasswordColumn(call):
		s.judgeStored(call, s.boundTo(call), "A password goes to the database as it was typed.")
	case !strs.PhraseOf(receiver.Source()).Has(storeWords) || strs.ContainsFold(receiver.Source(), "service", "client", "api", "admin", "auth", "request"):
	case !(saveMethods + " " + findMethods).Has(method) || s.passwordFields(call) == nil:
	case slices.ContainsFunc(s.Callees(call).Nodes(resolve.Function), func(own ir.Node) bool { return own.Child(ir.Body).OK() }):
		// The project's own store is judged where it meets the database.
	case saveMethods.Has(method):
		s.judgeSaved(s.passwordFields(call))
	default:
		s.judgeStored(call, s.passwordFields(call), "A record is looked up by the password as it was typed, so that is how it is stored.")
	}
}

// checkPasswordEntry reports users[name] = password, and a record with one.
func (s *scan) checkPasswordEntry(assign ir.Node) {
	target, value := assign.Child(ir.Target), assign.Child(ir.Value)
	if target.Kind() == ir.Index && nameOf(target) == "" && strs.PhraseOf(nameOf(target.Child(ir.Object))).EndsWith("users accounts") {
		s.judgeStored(assign, append(s.passwordFields(value), value), "A password is stored as it was typed.")
	}
	// A model may hash in a setter or a hook, and which model this is cannot always be told.
	if isStoredPassword(target) && !strs.OneOf(target.Child(ir.Object).Text(), "self", "this") && s.isRawPassword(value, maxHelpers) &&
		s.bodyHas(assign, "a write", s.isWrite) && !s.projectMayHash() {
		s.judgeSaved([]ir.Node{value})
	}
}

// checkPasswordRecord reports User(name, password) in a function that saves.
func (s *scan) checkPasswordRecord(call ir.Node) {
	if !isRecord(call) || !singular(strs.PhraseOf(call.Child(ir.Callee).Text())).EndsWith("user account customer member admin employee") || !s.bodyHas(call, "a save", isSave) {
		return
	}
	if values := append(s.passwordFields(call), slices.Collect(call.Each(ir.Arg))...); len(s.Resolve(call.Child(ir.Callee)).Nodes(resolve.Class)) > 0 || !s.projectMayHash() {
		s.judgeSaved(values)
	}
}

func isSave(call ir.Node) bool {
	return strs.OneOf(call.Child(ir.Callee).Text(), "save", "add", "commit", "persist", "insert")
}

// judgeSaved reports the first of a record's values that is a password as it was typed.
func (s *scan) judgeSaved(values []ir.Node) {
	if at := slices.IndexFunc(values, func(value ir.Node) bool { return s.isRawPassword(value, maxHelpers) }); at >= 0 {
		s.judgeStored(values[at], values, "A password is saved as it was typed.")
	}
}

// projectMayHash reports whether any file calls something that passwords are hashed with.
func (s *scan) projectMayHash() bool {
	const hashers = "generate_password_hash make_password set_password hashpw hash hashSync hash_password hashPassword encrypt scrypt scryptSync " +
		"pbkdf2 pbkdf2Sync pbkdf2_hmac GenerateFromPassword PasswordType BCryptPasswordEncoder createDelegatingPasswordEncoder md5 sha1 sha256 sha512 createHash"
	return s.Partial() || remember(s, s.file.Root(), "hashing in the project", func() bool {
		return slices.ContainsFunc(strings.Fields(hashers), func(name string) bool { return s.CallsNamed(s.file.Root(), name) != nil })
	})
}

// checkPasswordCookie reports set_cookie("password", password).
func (s *scan) checkPasswordCookie(call ir.Node) {
	if value := call.Argument(1, "value"); strs.OneOf(call.Child(ir.Callee).Text(), "set_cookie", "cookie", "setCookie", "SetCookie", "Cookie") && s.isPassword(value) {
		s.report(passwordInCookie, call, "A password is sent to the browser in a cookie.")
	}
}

// checkPasswordComparison reports user.password == password.
func (s *scan) checkPasswordComparison(comparison, stored, typed ir.Node) {
	stored, typed = unencoded(stored), unencoded(typed)
	if !s.isOnRecord(stored) {
		stored, typed = typed, stored
	}
	function := bodyAround(comparison)
	repeated := s.reportedBetween(plaintextPassword, function.Line(), comparison.Line())
	if !repeated && s.isOnRecord(stored) && s.isRawPassword(typed, maxHelpers) && !strs.PhraseOf(comparison.Source()).Has("confirm confirmation repeat again new") &&
		!remember(s, function, "hashing besides a comparison", func() bool {
			return hashingFragments.OccursInFold(strings.ReplaceAll(codeText(function), "compare_digest", ""))
		}) {
		s.examine(plaintextPassword, comparison)
		s.reportAs(finding.Medium, plaintextPassword, comparison, "A stored password is compared with the one that was typed, so it is not hashed.")
	}
}

func unencoded(expr ir.Node) ir.Node {
	if callee := expr.Child(ir.Callee); strs.OneOf(callee.Text(), "encode", "getBytes", "strip", "trim") {
		return callee.Child(ir.Object)
	}
	return expr
}

func isStoredPassword(expr ir.Node) bool {
	record := expr.Child(ir.Object)
	if expr.Kind() == ir.Call {
		record = expr.Child(ir.Callee).Child(ir.Object)
	}
	if record.Kind() == ir.Index && nameOf(record) == "" { // users[name]["password"]
		record = record.Child(ir.Object)
	} else if record.Child(ir.Callee).Text() == "get" {
		record = record.Child(ir.Callee).Child(ir.Object)
	}
	holder := nameOf(record)
	if record.Kind() == ir.This || holder == "self" {
		holder = expr.Enclosing(ir.Class).Text()
	}
	return namesPassword(nameOf(expr)) && singular(strs.PhraseOf(holder)).EndsWith("user u account row record result customer member admin")
}

// isOnRecord reports whether a value is the password that is kept for a user: a field, a column of a row, or an entry of a table of users.
func (s *scan) isOnRecord(expr ir.Node) bool {
	if isStoredPassword(expr) {
		return !s.isRawPassword(expr, 1)
	}
	table := expr.Child(ir.Object)
	switch {
	case expr.Kind() == ir.Name:
		return namesPassword(expr.Text()) && strs.PhraseOf(expr.Text()).Has("stored saved") && !s.fileMentions(hashingFragments)
	case expr.Child(ir.Key).Kind() == ir.Number:
		for table.Kind() == ir.Index {
			table = table.Child(ir.Object)
		}
		return strs.PhraseOf(s.Origin(table).Child(ir.Callee).Text()).Has("fetchone fetchall fetchrow user query")
	case expr.Child(ir.Callee).Text() == "get":
		table = expr.Child(ir.Callee).Child(ir.Object)
	}
	return nameOf(expr) == "" && strs.PhraseOf(nameOf(table)).Has("users accounts credentials passwords")
}

func (s *scan) judgeStored(at ir.Node, values []ir.Node, message string) {
	if !slices.ContainsFunc(values, func(value ir.Node) bool { return namesPassword(nameOf(value)) }) {
		return
	}
	s.examine(plaintextPassword, at)
	if !s.mayHash(at) && slices.ContainsFunc(values, func(value ir.Node) bool { return s.isRawPassword(value, maxHelpers) }) {
		s.report(plaintextPassword, at, message)
	}
}

// mayHash reports whether the function, or the model that it saves, has to do with hashing.
func (s *scan) mayHash(at ir.Node) bool {
	return s.codeMentions(bodyAround(at), hashingFragments) || s.bodyHas(at, "a model that hashes", func(name ir.Node) bool {
		if name.Kind() != ir.Name || !strs.IsCapitalised(name.Text()) {
			return false
		}
		return slices.ContainsFunc(s.Definitions(name), func(model *resolve.Variable) bool { return s.modelMayHash(model.Defs[0]) }) ||
			// A schema's file may hash in a hook before saving.
			name.File().Language != ir.Python && slices.ContainsFunc(s.filesBehind(name), func(file *ir.File) bool { return s.mentions(file, hashingFragments) })
	})
}

// modelMayHash looks at a Python class alone, unless it inherits from the project's own or its file has hooks.
func (s *scan) modelMayHash(def ir.Node) bool {
	if def.File().Language != ir.Python || def.Kind() != ir.Class {
		return s.mentions(def.File(), hashingFragments)
	}
	return s.mentions(def.File(), "listens_for @receiver event.listen") ||
		slices.ContainsFunc(append(s.Supertypes(def).Nodes(resolve.Class), def), func(class ir.Node) bool { return s.codeMentions(class, hashingFragments+" passwordtype") })
}

// filesBehind returns the project's files that a name is imported from.
func (s *scan) filesBehind(name ir.Node) []*ir.File {
	variable := s.Variable(name)
	if variable == nil {
		return nil
	}
	def := variable.Defs[0]
	if def.Kind() != ir.Import {
		def = def.Enclosing(ir.Assign).Child(ir.Value)
	}
	return s.ImportedBy(def)
}

// passwordFields returns the values that a call's or literal's records get as their password.
func (s *scan) passwordFields(expr ir.Node) []ir.Node {
	var values, inRecords []ir.Node
	for name := range expr.Find(ir.Name) {
		if variable := s.Variable(name); variable != nil && variable.Local() && !namesPassword(name.Text()) {
			given := remember(s, variable.Defs[0], "passwords", func() givenPasswords { return s.passwordsGivenTo(variable) })
			values, inRecords = append(values, given.byField...), append(inRecords, given.byRecord...)
		}
	}
	return append(append(values, passwordPairs(expr)...), inRecords...)
}

// givenPasswords are what a variable gets as its password: by user.password = x, or with a whole record.
type givenPasswords struct{ byField, byRecord []ir.Node }

func (s *scan) passwordsGivenTo(variable *resolve.Variable) (given givenPasswords) {
	for _, def := range variable.Defs {
		if value := resolve.Assigned(def); isRecord(value) {
			given.byRecord = append(given.byRecord, passwordPairs(value)...)
		}
	}
	for _, use := range s.Uses(variable) {
		if field := use.Parent(); field.Kind() == ir.Member && namesPassword(field.Text()) {
			given.byField = append(given.byField, resolve.Assigned(field))
			if field.Text() == "setPassword" && s.file.Language == ir.Java {
				given.byField = append(given.byField, field.Parent().Child(ir.Arg))
			}
		}
	}
	return givenPasswords{s.decisive(given.byField), s.decisive(given.byRecord)}
}

// decisive keeps the values that can decide a finding: the first, the first that is named as a password, and the first raw one.
func (s *scan) decisive(values []ir.Node) (kept []ir.Node) {
	named := slices.IndexFunc(values, func(value ir.Node) bool { return namesPassword(nameOf(value)) })
	raw := slices.IndexFunc(values, func(value ir.Node) bool { return s.isRawPassword(value, maxHelpers) })
	for at, value := range values {
		if at == 0 || at == named || at == raw {
			kept = append(kept, value)
		}
	}
	return kept
}

func passwordPairs(record ir.Node) (values []ir.Node) {
	for pair := range record.Find(ir.Pair) {
		if namesPassword(pair.Text()) {
			values = append(values, pair.Child(ir.Value))
		}
	}
	return values
}

// isRecord tells a literal or a constructor from a call such as create_user, which may hash what it is given.
func isRecord(value ir.Node) bool {
	name := value.SimpleName()
	return value.Kind() == ir.Map || value.Kind() == ir.Unary || name == "dict" || (strs.IsCapitalised(name) && (!isStaticallyTyped(value) || value.Has(ir.New)))
}

// isRawPassword reports whether a value is surely a password as its user gave it: read from
// a request, or a parameter that no caller hashes and that belongs to signing up or in.
func (s *scan) isRawPassword(value ir.Node, depth int) bool {
	if first := value.Child(ir.Arg); first.Kind() == ir.String && namesPassword(first.Text()) {
		if part, _ := s.requestRead(value); part != "" {
			return true
		}
	}
	if !namesPassword(nameOf(value)) || depth == 0 {
		return false
	}
	if value.Kind() != ir.Name {
		part, _ := s.requestRead(value)
		return part != "" || s.isBodyOf(value.Enclosing(ir.Func), value.Child(ir.Object)) ||
			(strs.PhraseOf(value.Source()).Has("request req r c ctx form body data payload json params input dto args") && !isStoredPassword(value))
	}
	defs := s.localDefs(value)
	return len(defs) > 0 && remember(s, defs[0], "raw at depth "+strconv.Itoa(depth), func() bool { return s.allGetRawPassword(defs, depth) })
}

func (s *scan) allGetRawPassword(defs []ir.Node, depth int) bool {
	return !slices.ContainsFunc(defs, func(def ir.Node) bool {
		switch assigned := resolve.Assigned(def); {
		case def.Kind() == ir.Param:
			return !s.receivesRawPassword(def, depth)
		case assigned.OK():
			return !s.isRawPassword(assigned, depth-1)
		}
		return !strs.PhraseOf(def.Enclosing(ir.Assign).Child(ir.Value).Source()).Has("request req body")
	})
}

func (s *scan) receivesRawPassword(param ir.Node, depth int) bool {
	callers := slices.DeleteFunc(s.NearCallers(param.Parent()), func(call ir.Node) bool { return s.pass.IsTest(call.File().Path) })
	if len(callers) == 0 {
		function := strs.PhraseOf(resolve.CalledAs(param.Parent()))
		return function.Has("register signup login signin authenticate") || function.HasPair("sign log", "up in") ||
			function.HasPair("check verify validate", "password") || s.routesOf(param.Parent()) != nil
	}
	return slices.ContainsFunc(callers, func(call ir.Node) bool {
		return !s.bodyMentions(call, hashingFragments) && s.isRawPassword(call.ArgumentFor(param), depth-1)
	})
}
