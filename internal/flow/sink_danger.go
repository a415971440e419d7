package flow

import "github.com/lingflow/lingflow/internal/flow/model"

const (
	// libraryClasses are those that a library's parameter and local input are reported for.
	libraryClasses = model.SQL | model.Command | model.Code | model.Template | model.Deserialization
	// codeClasses are the classes in which data can run code on the server.
	codeClasses = libraryClasses &^ model.SQL
	// commonClasses are the classes with so many sinks that only a source makes a function worth running.
	commonClasses = model.Log | model.Header | model.TrustBoundary | model.Regex | model.MassAssignment | model.Prototype | model.NoSQL
)

// dangerous reports whether a label is a flaw at a sink of one class.
func dangerous(l label, class model.Class) bool {
	if l.safe&class != 0 {
		// A number cannot add to a command, but as the whole of one it still picks the program.
		return class == model.Command && l.flags&(madeNumber|leading|built) == madeNumber|leading && l.datum.origin == model.Request
	}
	switch l.datum.origin {
	case model.Request:
		return true
	case model.Archive:
		return class == model.Path
	case model.Stored:
		return dangerousIfStored(l, class)
	}
	return dangerousFromCaller(l, class)
}

// isLimited reports whether a flaw gives an attacker little: a path that can hardly leave its folder or is a row's id,
// a URL whose address is tested, or the name of an archive's first entry, which programs read to learn its top folder.
func isLimited(l label, class model.Class) bool {
	if class != model.Path {
		return class == model.SSRF && l.flags&screened != 0
	}
	for d := l.datum; d.origin == model.Archive && d.parent != nil; d = d.parent {
		if d.parent.parts.find("0") == d && d.parent.parent == d.root() {
			return true
		}
	}
	return l.flags&confined != 0 || l.safe&matchedRow != 0
}

// dangerousIfStored reports stored data only where text that somebody once typed is plainly interpreted.
func dangerousIfStored(l label, class model.Class) bool {
	switch {
	case namesNoText(l.datum.name), l.flags&unknownOrigin != 0 && class&codeClasses != 0:
		return false
	case class == model.SQL:
		return l.flags&inQuotes != 0
	case class == model.XSS || class == model.Command:
		return l.flags&built != 0
	}
	return class&codeClasses != 0 && (l.flags&built != 0 || !meantToRun(l, class))
}

// dangerousFromCaller judges local input and parameters, which the program may well mean to run.
func dangerousFromCaller(l label, class model.Class) bool {
	switch root := l.datum.root(); {
	case class == model.SQL && l.flags&inQuotes != 0:
		return true
	case root.private:
		return false
	case namesUserInput(root.name):
		return class&commonClasses == 0
	case class&libraryClasses == 0 || meantToRun(l, class):
		return false
	case class == model.Deserialization: // a path or a stream is mostly the program's own
		return !root.calledInFile && endsIn(l.datum.name, "data", "payload", "cookie", "token", "blob", "body", "serialized", "encoded", "input")
	default:
		return l.flags&built != 0 || (class&(model.Command|model.Code) != 0 && !root.calledInFile)
	}
}
