package cleanup

import (
	"cmp"

	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/ir"
)

func nodeOf(s *symbol) ir.Node { return s.summary.source.IR().Node(s.node) }

// deadFile is a file that has unused symbols.
type deadFile struct {
	traits    fileTraits
	spellings spellings
	// dead are the nodes that define them.
	dead map[ir.Node]bool
}

func deadByFile(dead []*symbol) map[*summary]*deadFile {
	files := map[*summary]*deadFile{}
	for _, s := range dead {
		if file := s.summary.source.IR(); files[s.summary] == nil {
			files[s.summary] = &deadFile{traitsOf(file), spellings{file: file}, map[ir.Node]bool{}}
		}
		files[s.summary].dead[nodeOf(s)] = true
	}
	return files
}

// stillNames reports whether the code that stays spells a symbol's name.
func (f *deadFile) stillNames(s *symbol) bool {
	return f.spellings.usedElsewhere(s.name, f.spellings.file.Root(), f.dead, s.class != "")
}

// removeSymbols deletes the unused symbols that are safe to, and that nothing which stays refers to.
func (p *planner) removeSymbols(u *usage) {
	dead := u.dead()
	files := deadByFile(dead)
	reasons := map[*symbol]string{}
	for _, s := range dead {
		if s.kind != anImport {
			reasons[s] = p.whyKeepDefinition(u, s, files[s.summary])
		}
	}
	// The members of a type that stays must keep what they use.
	u.settle(func(c candidate) bool {
		_, reported := reasons[c.symbol]
		return reasons[c.symbol] != "" || (!reported && c.parent != 0 && u.holderInUse(c))
	})
	for _, s := range dead {
		switch node := nodeOf(s); {
		case !p.inScope(s.finding()):
		case s.kind == anImport && !s.live:
			p.removeImport(s, node, files[s.summary])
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

func (p *planner) whyKeepDefinition(u *usage, s *symbol, file *deadFile) string {
	node := nodeOf(s)
	if !p.inScope(s.finding()) {
		return "it is not to be touched"
	}
	if reason := whyKeep(s, node, file.traits); reason != "" {
		return reason
	}
	if reason := p.whyOutsidersMayUse(u, s, file.traits); reason != "" {
		return reason
	}
	lines, alone := linesOf(node)
	if !alone {
		return sharesLine
	}
	if file.stillNames(s) && s.reach&byReceiver == 0 {
		return stillNamed
	}
	return p.whyNotEditable(node.File(), withComments(node, lines))
}

func (p *planner) removeImport(s *symbol, node ir.Node, file *deadFile) {
	found := s.finding()
	d := p.drafts[found.Path]
	stays := func(other ir.Node) bool { return d == nil || !d.gone(other) }
	switch {
	case d != nil && d.blanks[node.Span().End], !stays(node):
	case file.stillNames(s):
		p.leave(found, stillNamed)
	case !p.importEffects.harmless(node) && !p.importEffects.loadedAnyway(node, stays):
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
	if reason := p.whyNotEditable(node.File(), span); reason != "" {
		return reason
	}
	if last {
		p.edit(found).removeStatement(statement, span)
	} else {
		p.edit(found).remove(span)
	}
	return ""
}

func (p *planner) removeLeftover(left leftover) {
	if !p.inScope(left.Finding) {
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
	reason := cmp.Or(left.keep, whyKeepLocal(left.node, alone), p.whyNotEditable(file, lines))
	switch {
	case reason != "":
		p.leave(left.Finding, reason)
	case left.node.OK():
		p.edit(left.Finding).removeStatement(left.node, lines)
	default:
		p.edit(left.Finding).remove(lines)
	}
}
