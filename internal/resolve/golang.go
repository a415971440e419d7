package resolve

import (
	"path"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
)

// goSpelling returns an import path without its major version.
func goSpelling(importPath string) string {
	parts := slices.DeleteFunc(strings.Split(importPath, "/"), isMajorVersion)
	for index, part := range parts {
		if dot := strings.LastIndexByte(part, '.'); dot > 0 && isMajorVersion(part[dot+1:]) {
			parts[index] = part[:dot]
		}
	}
	return strings.Join(parts, "/")
}

func isMajorVersion(part string) bool {
	return len(part) > 1 && part[0] == 'v' && strings.Trim(part[1:], "0123456789") == ""
}

// goPackageName guesses a package's name from its path, as goimports does.
func goPackageName(importPath string) string {
	name := strings.TrimPrefix(path.Base(goSpelling(importPath)), "go-")
	if end := strings.IndexAny(name, "-."); end > 0 {
		return name[:end]
	}
	return name
}

func (q *query) goImport(node ir.Node) Refs {
	var best goModule
	for _, module := range q.goModules(folderOf(node)) {
		if len(module.path) > len(best.path) && strings.HasPrefix(node.Text()+"/", module.path+"/") {
			best = module
		}
	}
	if best.path == "" {
		return external(goSpelling(node.Text()))
	}
	return Refs{{Kind: Module, Name: goSpelling(node.Text()), Path: path.Join(best.folder, node.Text()[len(best.path):])}}
}

func (q *query) goGlobal(at ir.Node, name string) Refs {
	if isGoBuiltin(name) {
		return external(name)
	}
	if found := q.goMember(at, folderOf(at), at.File().Root().Text(), name); found != nil {
		return found
	}
	var found Refs
	for _, wildcard := range q.unit(at.File()).allWildcards() {
		found = found.with(q.memberOfEach(at, q.goImport(wildcard), name))
	}
	if found == nil {
		found = q.goPackageNamed(at, name)
	}
	if found == nil {
		return external(name)
	}
	return found
}

// goPackageNamed finds an imported package of the project that is not named after its folder.
func (q *query) goPackageNamed(at ir.Node, name string) Refs {
	for _, node := range q.unit(at.File()).allImports() {
		if module := q.goImport(node); module[0].Kind == Module && len(q.declaringIn(at, module[0].Path, "package "+name)) > 0 {
			return module
		}
	}
	return nil
}

// goMember finds a package-level name, or "Type.Method", in a folder. Files for
// several platforms may each define it. A pkg of "" is the one that others import.
func (q *query) goMember(from ir.Node, folder, pkg, name string) Refs {
	var found Refs
	for _, file := range q.declaringIn(from, folder, name) {
		if declared := file.Root().Text(); declared != pkg && (pkg != "" || strings.HasSuffix(declared, "_test") || declared == "main") {
			continue
		}
		if !isGoTest(file.Path) || (from.OK() && folderOf(from) == folder && isGoTest(from.File().Path)) {
			found = found.with(storedIn(q.unit(file).member(file.Root(), name, false)))
		}
	}
	return found
}

func isGoTest(file string) bool { return strings.HasSuffix(file, "_test.go") }

// mayDeclare reports whether a line of source could declare a package-level name,
// or "Type.Method", with the keyword or the indent that stands before one.
func mayDeclare(source, name string) bool {
	receiver, word, isMethod := strings.Cut(name, ".")
	if !isMethod {
		word = name
	}
	for offset := 0; word != ""; offset += len(word) {
		at := strings.Index(source[offset:], word)
		if at < 0 {
			break
		}
		offset += at
		before, after := source[strings.LastIndexByte(source[:offset], '\n')+1:offset], source[offset+len(word):]
		switch {
		case after != "" && !strings.ContainsRune(" \t\r\n,([=", rune(after[0])), before != "" && !strings.ContainsRune(" \t,)", rune(before[len(before)-1])):
		case isMethod:
			if strings.HasPrefix(before, "func") && strings.Contains(before, receiver) {
				return true
			}
		case strings.ContainsAny(before, "(=.:/") || strings.HasPrefix(before, "\t\t"):
		case before == "" || (before[0] != ' ' && before[0] != '\t'):
			return true
		case !strings.HasPrefix(after, "(") && inGoGroup(source[:offset]):
			return true
		}
	}
	return false
}

// inGoGroup reports whether the last unindented line of source opens a group of declarations.
func inGoGroup(source string) bool {
	for end := strings.LastIndexByte(source, '\n'); end > 0; {
		start := strings.LastIndexByte(source[:end], '\n') + 1
		if line := source[start:end]; strings.HasPrefix(line, "func") || line == ")" || line == "}" {
			return false
		} else if strings.HasPrefix(line, "var") || strings.HasPrefix(line, "const") || strings.HasPrefix(line, "type") {
			return strings.Contains(line, "(")
		}
		end = start - 1
	}
	return false
}
