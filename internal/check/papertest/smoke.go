package papertest

import (
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/strs"
	"github.com/lingflow/lingflow/internal/testmodel"
	"github.com/lingflow/lingflow/internal/testmodel/symbolic"
)

// onlyMeantToRun reports whether a test says that not crashing is all that it checks.
func onlyMeantToRun(test testmodel.Test, flaw symbolic.Flaw) bool {
	switch flaw {
	case symbolic.EmptyBody:
		return test.Says("context loads")
	case symbolic.NoAssertion, symbolic.ConstantAssertion:
		isForTool := strings.HasPrefix(test.Name, "Fuzz") || test.Framework == testmodel.GoTest && strings.Contains(test.Name, "Concurren")
		saysSo := test.Says(" smoke ", " race ", " races ", "deadlock", " compiles ", "importable", "nothing happens", "不抛", "不会抛", "不报错", "不会报错", "不崩溃", "无异常")
		return isForTool || saysSo || deniesFailure(append(test.Descriptions(), closingHelper(test))) || onlyImports(test) || endsInValidation(test)
	}
	return false
}

// endsInValidation reports whether a test ends by giving a value to a validator, whose way to refuse it is to throw.
func endsInValidation(test testmodel.Test) bool {
	last := test.Func.Child(ir.Body).Last(ir.Item)
	name := strings.ToLower(testmodel.LastName(last))
	isSchemas := name == "parse" && strs.ContainsFold(testmodel.Dotted(last), "schema")
	isValidator := strings.HasPrefix(name, "validate") || name == "parse" && last.Child(ir.Callee).Kind() == ir.Member
	return last.Kind() == ir.Call && (isSchemas || isValidator && test.Says("accept", "allow", " pass", " valid ", " ok ", " succe"))
}

// onlyImports reports whether all that a test does is to load modules.
func onlyImports(test testmodel.Test) bool {
	body := test.Func.Child(ir.Body)
	for statement := range body.Children() {
		if statement.Kind() != ir.Imports {
			return false
		}
	}
	return body.First().OK()
}

// closingHelper returns the name of the helper that a test ends with, which may say its purpose.
func closingHelper(test testmodel.Test) string {
	last := test.Func.Child(ir.Body).Last(ir.Item)
	if name := strings.TrimPrefix(testmodel.Dotted(last), "self."); last.Kind() == ir.Call && !strings.Contains(name, ".") {
		return name
	}
	return ""
}

const (
	denials      strs.List = "not no never without doesnt dont shouldnt wont cannot nothing neither previously"
	failureStems strs.List = "rais throw panic crash error exception fail blow explod hang npe overflow segfault infinite"
)

// deniesFailure finds "does not raise", "no panic", "without error", "used to crash" and their like.
func deniesFailure(texts []string) bool {
	const reach = 4 // words from the denial to the failure, as in "not result in an exception"
	for _, text := range texts {
		since, words := reach+1, strs.Words(text)
		for i, word := range words {
			switch since++; {
			case denials.Has(word), strings.HasSuffix(word, "n't"), word == "to" && i > 0 && words[i-1] == "used":
				since = 0
			case since <= reach && failureStems.HasPrefixOf(word):
				return true
			}
		}
	}
	return false
}
