package cleanup

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/resolve"
)

func nodeOf(s *symbol) ir.Node { return s.sheet.source.IR().Node(s.node) }

// removeSymbols deletes the unused symbols that are safe to, and that nothing which stays refers to.
func (p *planner) removeSymbols(u *usage) {
	dead, going := u.dead(), map[*sheet][]ir.Node{}
	fileTraits := map[*sheet]traits{}
	for _, s := range dead {
		if going[s.sheet] == nil {
			fileTraits[s.sheet] = traitsOf(s.sheet.source.IR())
		}
		going[s.sheet] = append(going[s.sheet], nodeOf(s))
	}
	reasons := map[*symbol]string{}
	for _, s := range dead {
		if s.kind != anImport {
			reasons[s] = p.whyKeepDefinition(u, s, going[s.sheet], fileTraits[s.sheet])
		}
	}
	// The members of a type that stays must keep what they use.
	u.settle(func(w waiter) bool {
		_, reported := reasons[w.symbol]
		return reasons[w.symbol] != "" || (!reported && w.parent != 0 && u.holderInUse(w))
	})
	for _, s := range dead {
		switch node := nodeOf(s); {
		case !p.concerns(s.finding()):
		case s.kind == anImport && !s.live:
			p.removeImport(s, node, going[s.sheet])
		case reasons[s] != "":
			p.leave(s.finding(), reasons[s])
		case s.live:
			p.leave(s.finding(), "unused code that stays refers to it")
		default:
			lines, _ := linesOf(node)
			p.edit(s.finding()).removeStatement(node, withComments(node, lines))
		}
	}
}

const (
	sharesLine  = "it shares a line or a statement with other code"
	stillNamed  = "its name stands elsewhere in the file"
	initialises = "what initialises it may have side effects"
	sideEffects = "loading the module may have side effects"
)

func (p *planner) whyKeepDefinition(u *usage, s *symbol, going []ir.Node, traits traits) string {
	node := nodeOf(s)
	if !p.concerns(s.finding()) {
		return "it is not to be touched"
	}
	if reason := whyKeep(s, node, traits); reason != "" {
		return reason
	}
	if reason := p.whyOutsidersMayUse(u, s); reason != "" {
		return reason
	}
	lines, alone := linesOf(node)
	if !alone {
		return sharesLine
	}
	if spelledElsewhere(s.name, node.File().Root(), going, s.class != "") && s.reach&byReceiver == 0 {
		return stillNamed
	}
	return p.barred(node.File(), withComments(node, lines))
}

func (p *planner) removeImport(s *symbol, node ir.Node, going []ir.Node) {
	file, found := node.File(), s.finding()
	stays := func(other ir.Node) bool { return p.drafts[file.Path] == nil || !p.drafts[file.Path].gone(other) }
	switch {
	case p.drafts[file.Path] != nil && p.drafts[file.Path].blanks[node.Span().End], !stays(node):
	case spelledElsewhere(s.name, file.Root(), going, false):
		p.leave(found, stillNamed)
	case !p.loader.harmless(node) && !p.loader.loadedAnyway(node, stays):
		p.leave(found, sideEffects)
	case p.loadsForOthers(node):
		p.leave(found, "code that reaches the module through its package needs it loaded")
	default:
		if reason := p.cutImport(found, node, stays); reason != "" {
			p.leave(found, reason)
		}
	}
}

// cutImport deletes one name of an import, or the statement with its last name. It returns why it could not.
func (p *planner) cutImport(found finding.Finding, node ir.Node, stays func(ir.Node) bool) string {
	statement, item := statementOf(node), node
	if node.Parent().Kind() == ir.Pair {
		item = node.Parent()
	}
	last := true
	for other := range item.Parent().Each(item.Role()) {
		last = last && (other == item || !stays(other))
	}
	span, alone := linesOf(statement)
	if !last {
		span, alone = p.draftOf(found.Path).itemSpan(item.Span()), true
	}
	if !alone {
		return sharesLine
	}
	if reason := p.barred(node.File(), span); reason != "" {
		return reason
	}
	if last {
		p.edit(found).removeStatement(statement, span)
	} else {
		p.edit(found).remove(span)
	}
	return ""
}

// removeOrphanedGoImports takes the imports that only deleted code used, without which
// the file would not compile. One that may do something when it is loaded becomes blank.
func (p *planner) removeOrphanedGoImports(name string) {
	d, file := p.drafts[name], p.pass.Project.Source(name).IR()
	if file.Language != ir.Go {
		return
	}
	before, now := goImportsInUse(d.original), goImportsInUse(file)
	for node := range file.Root().Find(ir.Import) {
		imported := resolve.ImportedName(node)
		if !before[imported] || now[imported] || d.blanks[node.Span().End] {
			continue
		}
		found := unusedImport.At(node, "Only deleted code used the import `"+imported+"`.")
		reason := p.barred(file, node.Span())
		switch {
		case reason != "":
		case p.loader.harmless(node) || p.importedBeside(node):
			reason = p.cutImport(found, node, func(other ir.Node) bool { return !d.gone(other) })
		default:
			p.edit(found).makeBlank(node)
		}
		if reason != "" {
			p.frozen[name] = "an import would be left unused, and " + reason
		}
	}
}

// importedBeside reports whether a file of the same Go package, which is built as always and is not edited, has an import too.
func (p *planner) importedBeside(node ir.Node) bool {
	files, _ := p.pass.Project.Dir(path.Dir(node.File().Path))
	return slices.ContainsFunc(files, func(name string) bool {
		if path.Ext(name) != ".go" || p.drafts[name] != nil || strings.Contains(path.Base(name), "_") {
			return false
		}
		file := p.pass.Project.Source(name).IR()
		for other := range file.Root().Find(ir.Import) {
			if other.Text() == node.Text() && !strings.Contains(file.Source, "//go:build") {
				return true
			}
		}
		return false
	})
}

func (p *planner) removeLeftover(left leftover) {
	if !p.concerns(left.Finding) {
		return
	}
	file := p.pass.Project.Source(left.Path).IR()
	lines, alone := ir.Span{Start: file.LineSpan(left.Line).Start, End: file.LineSpan(left.EndLine).End}, true
	if d := p.drafts[left.Path]; d != nil && d.cut[lines.End-1] { // it went with its function
		return
	}
	if left.node.OK() {
		if lines, alone = linesOf(left.node); left.node.Kind() == ir.Func {
			lines = withComments(left.node, lines)
		}
	}
	reason := cmp.Or(left.keep, whyKeepLocal(left.node, alone), p.barred(file, lines))
	switch {
	case reason != "":
		p.leave(left.Finding, reason)
	case left.node.OK():
		p.edit(left.Finding).removeStatement(left.node, lines)
	default:
		p.edit(left.Finding).remove(lines)
	}
}

func whyKeepLocal(statement ir.Node, alone bool) string {
	switch {
	case !statement.OK():
		return ""
	case statement.Kind() == ir.Pair || statement.Count(ir.Target) > 1 || !alone:
		return sharesLine
	case !pure(statement, false):
		return initialises
	}
	return ""
}
