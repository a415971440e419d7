package compress

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

func isDeclarer(word string) bool {
	switch word {
	case "def", "class", "func", "function", "interface", "struct", "enum":
		return true
	}
	return false
}

// withoutLinePrefix strips what a viewer or a search puts before a line: a file's name, a line
// number, indentation.
func withoutLinePrefix(text string) string {
	text = strings.TrimSpace(text)
	lead := 0
	for lead < len(text) && inPath(text[lead]) && text[lead] != '-' {
		lead++
	}
	rest := text
	if lead < len(text) && (text[lead] == ':' || text[lead] == '-') && strings.Contains(text[:lead], ".") {
		rest = text[lead+1:]
	}
	number := skipDigits(rest)
	if len(number) == len(rest) {
		return text
	}
	for _, separator := range [...]string{"\t", ":", "-", "→", "|"} {
		if code, found := strings.CutPrefix(number, separator); found {
			return strings.TrimSpace(code)
		}
	}
	return text
}

func skipDigits(text string) string {
	for text != "" && isDigit(text[0]) {
		text = text[1:]
	}
	return text
}

func isUpper(b byte) bool { return 'A' <= b && b <= 'Z' }

func isLower(b byte) bool { return 'a' <= b && b <= 'z' }

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

func inWord(b byte) bool { return isLower(b|0x20) || isDigit(b) || b == '_' }

func inPath(b byte) bool { return inWord(b) || '-' <= b && b <= '/' }

const shortestWord = 3

// eachTerm visits the words and paths of a text. Scripts written without spaces
// give pairs of characters.
func eachTerm(text string, visit func(string)) {
	for at := 0; at < len(text); {
		end := at
		switch b := text[at]; {
		case b >= utf8.RuneSelf:
			first, size := utf8.DecodeRuneInString(text[at:])
			second, more := utf8.DecodeRuneInString(text[at+size:])
			if end += size; unicode.IsLetter(first) && unicode.IsLetter(second) {
				visit(text[at : end+more])
			}
		case inWord(b):
			for end < len(text) && inWord(text[end]) {
				end++
			}
			if end+1 < len(text) && inPath(text[end]) && inPath(text[end+1]) {
				for end < len(text) && inPath(text[end]) {
					end++
				}
				eachWord(strings.TrimRight(text[at:end], "./-"), visit)
			} else if end-at >= shortestWord && !isDigit(b) {
				visit(text[at:end])
			}
		default:
			end++
		}
		at = end
	}
}

// eachWord visits the words of a path or a dotted name, and a path as a whole too.
func eachWord(run string, visit func(string)) {
	if isPath(run) {
		visit(run)
	}
	for start, at := 0, 0; at <= len(run); at++ {
		if at == len(run) || !inWord(run[at]) {
			if at-start >= shortestWord && !isDigit(run[start]) {
				visit(run[start:at])
			}
			start = at + 1
		}
	}
}

func isPath(run string) bool {
	if strings.IndexByte(run, '/') >= 0 {
		return len(run) > 4
	}
	switch run[strings.LastIndexByte(run, '.')+1:] {
	case "py", "go", "js", "jsx", "ts", "tsx", "java", "rs", "rb", "cpp", "sh", "sql", "html", "css",
		"md", "txt", "json", "yaml", "yml", "toml", "xml", "ini", "cfg":
		return strings.Contains(run, ".")
	}
	return false
}

func shapeOf(text string) shape {
	if isPath(text) {
		return filePath
	}
	for i := 1; i < len(text); i++ {
		hump := isUpper(text[i]) && (isLower(text[i-1]) || i+1 < len(text) && isLower(text[i+1]))
		switch {
		case hump && isUpper(text[0]):
			return typeName
		case hump, text[i] == '_':
			return compoundName
		}
	}
	return plainWord
}
