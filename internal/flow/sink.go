package flow

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/lingflow/lingflow/internal/flow/model"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/resolve"
)

// checkCall reports the data that a call's sinks are given. It returns the classes
// of those that consume their data, rather than hand it on.
func (m *machine) checkCall(c *call) (sunk model.Class) {
	for sink := range m.models.Calls.Find(c.owners, c.name) {
		if !m.applies(sink.When, sink.Unless, c) {
			continue
		}
		args := m.slots(c, sink.Args)
		if len(args) == 0 {
			continue
		}
		if sink.Form != model.FormProbe {
			sunk |= sink.Class &^ (model.Regex | model.Prototype | model.MassAssignment)
		}
		if sink.Form == model.FormView {
			m.checkView(c, args)
			continue
		}
		at := siteOf(c.node)
		if sink.Class == model.SQL {
			at = siteOf(m.statementGiver(c))
		}
		at.probe = sink.Form == model.FormProbe
		m.arriveAt(at, sink.Class, m.seenBy(sink, args))
		if sink.Class == model.Command && sink.Form == model.FormArgv {
			m.checkShellScript(c.node, args)
		}
	}
	return sunk
}

// statementGiver returns the call to blame for a query. A helper that only runs the statement
// that it is given has no flaw of its own: each caller that builds one has, and is fixed apart.
func (m *machine) statementGiver(c *call) ir.Node {
	at := slices.IndexFunc(c.args, func(arg *value) bool { return looksLikeSQL(arg.text) })
	if at < 0 || at >= len(c.argNodes) {
		return c.node
	}
	blamed, statement := c.node, c.argNodes[at]
	for f := m.frame; f.call != nil && statement.Kind() == ir.Name; f = f.caller {
		variable := m.index.Variable(statement)
		if variable == nil || len(variable.Defs) != 1 {
			break
		}
		position := slices.Index(ownParameters(f.function), variable.Defs[0])
		if position < 0 || position >= len(f.call.argNodes) || len(f.call.args) != len(f.call.argNodes) {
			break
		}
		blamed, statement = f.call.node, f.call.argNodes[position]
	}
	return blamed
}

// seenBy returns the part of its arguments that a sink interprets.
func (m *machine) seenBy(sink *model.Sink, args []*value) *value {
	seen := &value{fixed: true}
	for i, arg := range args {
		switch sink.Form {
		case model.FormArgv:
			if i > 0 {
				continue
			}
			if isList(arg) {
				arg = m.property(arg, "0")
			}
			// Without a shell a caller may well name the program; only request data may not.
			arg = m.flat(arg)
			arg = arg.withLabels(slices.DeleteFunc(slices.Clone(arg.labels), func(l label) bool {
				return l.datum.origin != model.Request && (m.language != ir.Java || l.flags&built == 0)
			}))
		case model.FormText, model.FormProbe:
			arg = m.textOf(arg)
		case model.FormLink:
			arg = schemeOf(m.textOf(arg))
		case model.FormKeys:
			arg = m.keysChosenIn(arg)
		default:
			arg = m.flat(arg)
		}
		seen.labels, seen.fixed = joinLabels(seen.labels, settled(arg).labels), seen.fixed && arg.fixed
	}
	return seen
}

// schemeOf returns the request data that may make a link a "javascript:" one.
func schemeOf(link *value) *value {
	return link.withLabels(slices.DeleteFunc(slices.Clone(settled(link).labels), func(l label) bool {
		return l.datum.origin != model.Request || l.flags&leading == 0 || l.safe&model.Redirect != 0
	}))
}

// textOf returns a value without what it holds as a container or record.
func (m *machine) textOf(v *value) *value {
	text := &value{labels: v.labels, fixed: v.fixed}
	for _, o := range v.objects {
		if o.ref.Kind == resolve.Instance {
			text.labels = nil
		}
		text = join(text, o.text.value)
	}
	return text
}

func (m *machine) keysChosenIn(v *value) *value {
	keys := &value{labels: v.labels, fixed: v.fixed}
	for _, o := range v.objects {
		keys = join(keys, o.keys.value)
	}
	return keys
}

var shells = []string{"sh", "bash", "zsh", "dash", "ksh", "ash", "cmd", "cmd.exe", "powershell", "powershell.exe", "pwsh"}

// checkShellScript reports the data that a program's arguments give to a shell as its script.
func (m *machine) checkShellScript(node ir.Node, args []*value) {
	var words []*value
	for _, arg := range args {
		if all, known := items(arg); known {
			words = append(words, all...)
		} else if !isList(arg) {
			words = append(words, arg)
		} else {
			for _, f := range arg.objects[0].fields {
				words = append(words, or(f.cell.value, harmless))
			}
			words = append(words, or(arg.objects[0].rest.value, harmless))
		}
	}
	for at, word := range words {
		isFlag := slices.Contains([]string{"-c", "-lc", "-ec", "/c", "/k", "-command"}, strings.ToLower(word.text))
		isShell := at > 0 && (slices.Contains(shells, path.Base(words[at-1].text)) || !words[at-1].exact)
		if isFlag && isShell {
			script := words[at+1:]
			if word.exact && word.text == "-c" && len(script) > 1 && script[0].exact { // the rest are the script's $0 and $1
				script = script[:1]
			}
			m.arrive(node, model.Command, m.flatAll(script))
			return
		}
	}
}

// checkStore reports the data that an assignment to a member or an index gives to a sink.
func (m *machine) checkStore(target ir.Node, owner, key, v *value) {
	if target.Kind() == ir.Member {
		owners := owner.names
		if m.models.Assignments.Has(target.Text()) {
			owners = append(m.staticOwners(target, target.Text()), owners...)
		}
		m.checkAssignment(target, owners, target.Text(), v)
	}
	for _, name := range owner.names { // anything stored in it
		if sink, found := m.models.Assignments.Named(name + "." + anyKey); found && m.applies(sink.When, sink.Unless, &call{node: target, args: []*value{key, v}}) {
			m.arrive(target.Parent(), sink.Class, m.flatAll([]*value{key, v}))
		}
	}
	if m.language == ir.JavaScript && target.Kind() == ir.Index && len(chosenBy(key)) > 0 {
		picked := slices.DeleteFunc(slices.Clone(settled(owner).labels), func(l label) bool { return l.flags&selected == 0 })
		if len(picked) > 0 {
			m.arrive(target.Parent(), model.Prototype, labelled(picked))
		}
	}
}

// anyKey ends the name of a sink that is any member or index of something.
const anyKey = "[]"

func (m *machine) checkAssignment(target ir.Node, owners []string, name string, v *value) {
	if sink, found := m.models.Assignments.First(owners, name); found && m.applies(sink.When, sink.Unless, &call{node: target, args: []*value{v}}) {
		m.arrive(target.Parent(), sink.Class, m.seenBy(sink, []*value{v}))
	}
}

// checkKey reports the data in an entry of a literal, or a JSX attribute, that is a sink.
func (m *machine) checkKey(entry ir.Node, key, v *value) {
	if len(m.models.Keys) == 0 || !key.exact {
		return
	}
	_, attribute, _ := strings.Cut(key.text, "@")
	for _, name := range []string{key.text, attribute} {
		if sink := m.models.Keys[name]; sink != nil {
			m.arrive(entry, sink.Class, m.seenBy(sink, []*value{v}))
		}
	}
}

// checkConstruction applies the sinks of a library's base class to a project's class that has no constructor of its own.
func (m *machine) checkConstruction(class ir.Node, c *call) {
	for _, base := range m.index.Supertypes(class).Names() {
		inherited := *c
		m.nameAfter(&inherited, []string{m.spell(base)})
		m.checkCall(&inherited)
	}
}

// respond reports the data in what a handler returns, which the framework sends.
func (m *machine) respond(node ir.Node, handler *model.Handler, result *value) *value {
	body := result
	if node.Child(ir.Value).Has(ir.Tuple) {
		if body = m.property(result, "0"); m.declaresPlainText(result) {
			return result
		}
	}
	class := handler.Returns
	if class == model.Redirect {
		m.checkReturnedView(node, body)
	}
	if strings.HasPrefix(body.text, redirectPrefix) && class&model.Redirect != 0 {
		class = model.Redirect
	} else {
		class &^= model.Redirect
	}
	if class != 0 && (body.kind == textual || len(m.textOf(body).labels) > 0) && (m.language != ir.Java || returnsText(node.Enclosing(ir.Func))) && !m.holds(plainResponse, nil) {
		m.arrive(node, class, settled(m.textOf(body)))
	}
	return result.withLabels(madeSafe(result.labels, handler.Returns))
}

var plainResponse = model.Condition{Test: model.Marked, Values: []string{"not-html"}}

func returnsText(function ir.Node) bool {
	written := function.Child(ir.Result).Child(ir.Type)
	return written.Text() == "String" || written.Child(ir.Arg).Text() == "String"
}

func (m *machine) declaresPlainText(response *value) (found bool) {
	m.reach(response, func(part *value) {
		found = found || strings.HasPrefix(part.text, "text/plain") || strings.HasPrefix(part.text, "application/json")
	})
	return found
}

// dangerous reports whether a label is a flaw at a sink of one class.
func dangerous(l label, class model.Class) bool {
	if l.safe&class != 0 {
		// A number cannot add to a command, but as the whole of one it still picks the program.
		return class == model.Command && l.flags&(counted|leading|built) == counted|leading && l.datum.origin == model.Request
	}
	switch l.datum.origin {
	case model.Request:
		return true
	case model.Archive:
		return class == model.Path
	case model.Stored:
		return (class == model.XSS && l.flags&built != 0) || (class == model.SQL && l.flags&inQuotes != 0)
	}
	if class == model.SQL && l.flags&inQuotes != 0 {
		return true
	}
	if class&libraryClasses == 0 || l.datum.root().private || meantToRun(l, class) {
		return false
	}
	return l.flags&built != 0 || (class != model.SQL && !l.datum.root().relayed)
}

// meantToRun reports whether a parameter's name says that it is the query, command or code itself.
func meantToRun(l label, class model.Class) bool {
	name := l.datum.name
	if start := strings.LastIndexFunc(name, func(r rune) bool { return !unicode.IsLower(r) }); start >= 0 && name[start:] != strings.ToUpper(name[start:]) {
		name = strings.TrimPrefix(name[start:], "_")
	}
	endsIn := func(words ...string) bool {
		word := strings.ToLower(name)
		return slices.Contains(words, word) || slices.Contains(words, strings.TrimSuffix(word, "s"))
	}
	switch class {
	case model.SQL:
		return strings.HasSuffix(name, "SQL") || endsIn("sql", "stmt", "statement", "clause", "ddl") || (l.flags&leading != 0 && endsIn("query", "q"))
	case model.Command:
		return endsIn("cmd", "command", "cmdline", "commandline", "script", "program", "executable")
	}
	return endsIn("code", "source", "src", "script", "stmt", "statement", "cmd", "program")
}
