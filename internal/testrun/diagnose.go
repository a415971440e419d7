package testrun

import (
	"regexp"

	"github.com/lingflow/lingflow/internal/lists"
)

var (
	typeScriptError = pattern(`\bTS(\d{4,5})\b`)
	// No such export, module, property or overload; other arguments, or of other types; an unknown key.
	typeScriptMissing = pattern(`^(2305|2306|2307|2322|2339|2345|2349|2353|2459|2551|2554|2555|2558|2561|2613|2614|2694|2724|2769|7006)$`)
	javaError         = pattern(`\.java:(?:\[\d+,\d+\]|\d+: error:) (?:error: )?(.*)`)
	javaMissing       = pattern(`cannot find symbol|package \S+ does not exist|cannot be applied to given types|no suitable (method|constructor)|` +
		`static import only from|does not override or implement|incompatible types|is never thrown|has (private|protected) access|is not public`)
	// What a test forgot to import, which no change to the project's code can supply.
	javaForgottenImport = pattern(`symbol:\s+(method (assert[A-Z]\w*|mock|when|verify)\(|(class|variable) (Test|BeforeEach|AfterEach|ParameterizedTest|Assertions|List|Map|Set|ArrayList|HashMap|Arrays|Optional)\s)`)
)

// diagnoseBuild tells whether all that tsc or javac complain of is code that does not exist yet.
func diagnoseBuild(output string) FaultKind {
	if allMatch(typeScriptError(), typeScriptMissing(), output) ||
		(allMatch(javaError(), javaMissing(), output) && !javaForgottenImport().MatchString(output)) {
		return MissingSymbol
	}
	return BrokenFile
}

// allMatch reports whether output has errors, and the first group of each matches wanted.
func allMatch(compilerError, wanted *regexp.Regexp, output string) bool {
	matches := compilerError.FindAllStringSubmatch(output, -1)
	return len(matches) > 0 && lists.Every(matches, func(match []string) bool { return wanted.MatchString(match[1]) })
}
