package testrun

import (
	"regexp"
	"sync"
)

var compilers = sync.OnceValue(func() (patterns struct{ typeScript, typeScriptMissing, java, javaMissing, javaImport *regexp.Regexp }) {
	patterns.typeScript = regexp.MustCompile(`\bTS(\d{4,5})\b`)
	// No such export, module, property or overload; other arguments, or of other types; an unknown key.
	patterns.typeScriptMissing = regexp.MustCompile(`^(2305|2306|2307|2322|2339|2345|2349|2353|2459|2551|2554|2555|2558|2561|2613|2614|2694|2724|2769|7006)$`)
	patterns.java = regexp.MustCompile(`\.java:(?:\[\d+,\d+\]|\d+: error:) (?:error: )?(.*)`)
	patterns.javaMissing = regexp.MustCompile(`cannot find symbol|package \S+ does not exist|cannot be applied to given types|no suitable (method|constructor)|` +
		`static import only from|does not override or implement|incompatible types|is never thrown|has (private|protected) access|is not public`)
	// What a test forgot to import, which no change to the project's code can supply.
	patterns.javaImport = regexp.MustCompile(`symbol:\s+(method (assert[A-Z]\w*|mock|when|verify)\(|(class|variable) (Test|BeforeEach|AfterEach|ParameterizedTest|Assertions|List|Map|Set|ArrayList|HashMap|Arrays|Optional)\s)`)
	return patterns
})

// diagnoseBuild tells whether all that tsc or javac complain of is code that does not exist yet.
func diagnoseBuild(output string) FaultKind {
	patterns := compilers()
	if allMatch(patterns.typeScript, patterns.typeScriptMissing, output) ||
		(allMatch(patterns.java, patterns.javaMissing, output) && !patterns.javaImport.MatchString(output)) {
		return MissingSymbol
	}
	return BrokenFile
}

// allMatch reports whether output has errors, and the first group of each matches wanted.
func allMatch(errors, wanted *regexp.Regexp, output string) bool {
	matches := errors.FindAllStringSubmatch(output, -1)
	for _, match := range matches {
		if !wanted.MatchString(match[1]) {
			return false
		}
	}
	return len(matches) > 0
}
