package construct

import (
	"slices"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/strs"
)

// refusals are found in code that turns a caller away.
const refusals strs.List = "401 403 unauthori unauthenticated forbidden denied login signin sign_in sign-in"

// authentication returns the first guard that demands a user, by its name or by what it does.
func (s *scan) authentication(guards []ir.Node) ir.Node {
	for _, guard := range guards {
		if remember(s, guard, "authentication", func() bool {
			return namedAsAuthentication(guard) || (!namedAsLenient(guard) && slices.ContainsFunc(s.codeOf(guard), s.rejectsStrangers))
		}) {
			return guard
		}
	}
	return ir.Node{}
}

func (s *scan) rejectsStrangers(guard ir.Node) bool {
	return s.sourceMentions(guard, refusals) && s.looksAtCaller(guard, 1)
}

func namedAsLenient(guard ir.Node) bool {
	return strs.PhraseOf(guardName(guard)).Has("optional public anonymous exempt skip allow permit no limit limiter initialize")
}

func namedAsAuthentication(guard ir.Node) bool {
	w := strs.PhraseOf(guardName(guard))
	if namedAsLenient(guard) || isDescriptive(guard) || slices.Equal(w, strs.Phrase{"session", "passport"}) || w.HasPair("api", "bearer") {
		return false
	}
	return w.Has("auth authn authenticate authenticated authentication authorize authorized authorization jwt protect protected secured guards passport") && !w.Has("csrf") ||
		w.HasPair("login token key admin admins staff member permission permissions role roles user", "required allowed only") || w.HasPair("logged signed", "in") ||
		w.HasPair("current", "user active") || w.HasPair("user", "passes dep") || w.HasPair("sign", "in") && w.Has("req require") ||
		w.HasPair("require requires ensure verify check is has validate", "login user admin super token session role roles permission api access owner")
}

// guardName returns the names that a guard is written with, without its strings.
func guardName(guard ir.Node) (name string) {
	guard.Walk(func(node ir.Node) bool {
		if kind := node.Kind(); kind == ir.Name || kind == ir.Member || kind == ir.TypeName {
			name += " " + node.Text()
		}
		return node.Kind() != ir.Func
	})
	return name
}

// codeOf returns the project's functions and classes that a guard names.
func (s *scan) codeOf(guard ir.Node) (code []ir.Node) {
	guard.Walk(func(node ir.Node) bool {
		switch node.Kind() {
		case ir.Func:
			code = append(code, node)
		case ir.Name, ir.Member:
			for _, ref := range s.Resolve(node) {
				if ref.Kind == resolve.Function || (ref.Kind == resolve.Class && node.Role() != ir.Object && !isModel(ref.Node)) {
					code = append(code, ref.Node)
				}
			}
		}
		return node.Kind() != ir.Func && node.Kind() != ir.Member
	})
	return code
}

func isModel(class ir.Node) bool {
	return strs.ContainsFold(class.Child(ir.Base).Source(), "model", "schema", "serializer")
}

// isDescriptive tells a guard from the annotations that give a class its path, or document it.
func isDescriptive(guard ir.Node) bool {
	return strs.PhraseOf(guard.Child(ir.Callee).Text()).Has("controller mapping path route tag tags operation doc response expect schema")
}
