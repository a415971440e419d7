package construct

import (
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/strs"
)

const longestMessage = 120

// checkEnumeration reports a sign-in that answers an unknown user in other words than a wrong password.
func (s *scan) checkEnumeration(function ir.Node) {
	var unknown, wrong ir.Node
	for text := range function.Find(ir.String) {
		if call := text.Enclosing(ir.Call); text.Role() == ir.Doc || isLogCall(call) || isPrint(call) || len(text.Text()) > longestMessage {
			continue
		}
		w := strs.PhraseOf(text.Text())
		account, password := w.Has("user username email account"), w.Has("password")
		switch denial := w.Has("incorrect invalid wrong") || w.HasPair("not", "correct match valid"); {
		case account && !password && (w.HasPair("not t", "found exist exists registered") || w.HasPair("no", "such user account") || w.Has("unknown") ||
			w.HasPair("incorrect invalid wrong", "username user")):
			unknown = text
		case password && denial && !w.Has("or and old current credentials") && !(account && w.HasPair("username email user", "password")):
			wrong = text
		}
	}
	name := append(handlerWords(function), strs.PhraseOf(function.Enclosing(ir.Class).Text())...)
	if unknown.OK() && wrong.OK() && bodyAround(unknown).Contains(wrong) && (name.Has("login signin authenticate auth") || name.HasPair("sign log", "in")) {
		s.report(userEnumeration, unknown, "This answer tells anyone which accounts exist.", step(wrong, "a wrong password is answered here"))
	}
}
