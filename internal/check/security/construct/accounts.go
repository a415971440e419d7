package construct

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/strs"
)

// Literals that are given a password's name belong to the secrets check. These are those that only their use shows.

// checkFixedPassword reports a literal that is hashed as a password, or passed by position as one.
func (s *scan) checkFixedPassword(call ir.Node) {
	for arg := range call.Each(ir.Arg) {
		literal := arg
		if arg.Child(ir.Callee).Text() == "encode" {
			literal = arg.Child(ir.Callee).Child(ir.Object)
		}
		if literal.Kind() == ir.String && s.takesAsPassword(call, arg) && mayBePassword(literal.Text()) && !strs.PhraseOf(call.Parent().Child(ir.Target).Text()).Has("dummy fake timing") {
			s.reportAccount(literal)
		}
	}
}

// passwordHashers take a password as their first argument.
const passwordHashers strs.List = "generate_password_hash make_password set_password get_password_hash hash_password hashPassword hashpw"

func (s *scan) takesAsPassword(call, arg ir.Node) bool {
	callee := call.Child(ir.Callee)
	if !strs.ContainsFold(callee.Text(), "user", "account", "admin", "hash", "password", "encode") {
		return false
	}
	if passwordHashers.Has(callee.Text()) ||
		(strs.OneOf(callee.Text(), "hash", "hashSync", "encode") && strs.ContainsFold(callee.Child(ir.Object).Source(), "bcrypt", "argon", "pwd_context", "passwordencoder")) {
		return arg == call.Child(ir.Arg)
	}
	if strs.OneOf(callee.Text(), "create_superuser", "create_user") && strs.ContainsFold(callee.Source(), "objects") {
		return arg == call.Argument(2, "")
	}
	w := strs.PhraseOf(callee.Text())
	return w.Has("user account admin") && (len(w) == 1 || w.Has("create add register insert new seed")) &&
		slices.ContainsFunc(s.Callees(call).Nodes(resolve.Function), func(function ir.Node) bool { return namesPassword(parameterFor(function, call, arg).Text()) })
}

func mayBePassword(text string) bool {
	return len(text) >= 3 && len(text) < longestName && !strings.ContainsAny(text, " {}<>%?") && !strings.HasPrefix(text, "$") && !strs.ContainsFold(text, "dummy", "unused", "xxx", "***")
}

const commonAccounts strs.List = "admin root administrator user alice bob guest user1"

// checkAccountTable reports USERS = {"admin": "secret"}.
func (s *scan) checkAccountTable(table ir.Node) {
	first := table.Child(ir.Item)
	if first.Child(ir.Value).Kind() != ir.String || table.Parent().Kind() != ir.Assign || !commonAccounts.Has(first.Text()) {
		return
	}
	name := strs.PhraseOf(table.Parent().Child(ir.Target).Text())
	if name.Has("users accounts credentials creds passwords logins") && !name.Has("roles role labels names types") && mayBePassword(first.Child(ir.Value).Text()) &&
		(first.Text() != "user" || !table.Entry("password").OK()) && s.fileMentions("password") {
		s.reportAccount(first.Child(ir.Value))
	}
}

var insertion = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?is)insert\s+(?:or\s+\w+\s+|ignore\s+)?into\s+\S+\s*\(([^()]*)\)\s*values\s*\(([^()]*)\)`)
})

// insertedPassword returns the offset of the first literal password that SQL inserts, or -1.
func insertedPassword(sql string) int {
	if !strings.Contains(sql, "INSERT") && !strings.Contains(sql, "insert") {
		return -1
	}
	for _, match := range insertion().FindAllStringSubmatchIndex(sql, maxVisits) {
		columns, values := strings.Split(sql[match[2]:match[3]], ","), strings.Split(sql[match[4]:match[5]], ",")
		at := slices.IndexFunc(columns, namesPassword)
		if at < 0 || len(columns) != len(values) {
			continue
		}
		value := strings.TrimSpace(values[at])
		if bare := strings.Trim(value, `'"`); len(bare) == len(value)-2 && mayBePassword(bare) && !strings.ContainsAny(bare, `'"+`) {
			return match[4] + strings.Index(sql[match[4]:], value)
		}
	}
	return -1
}

const fixedAccount = "An account is made with a password that is written here."

// reportAccount reports a file's first such password: a list of seeded users is one decision.
func (s *scan) reportAccount(literal ir.Node) {
	if !forDevelopment(literal) && !strs.PhraseOf(s.file.Path).Has("test testing fixtures factories") && !s.reported(defaultAccount) {
		s.report(defaultAccount, literal, fixedAccount)
	}
}
