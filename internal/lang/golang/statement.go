package golang

import (
	"go/ast"
	"go/token"

	"github.com/lingflow/lingflow/internal/ir"
)

func (l *lowerer) block(n *ast.BlockStmt, role ir.Role) {
	if n != nil {
		l.statements(n.List, role, l.span(n))
	}
}

func (l *lowerer) statements(list []ast.Stmt, role ir.Role, span ir.Span) {
	l.Open(ir.Block, role, span)
	for _, statement := range list {
		l.statement(statement, ir.Item)
	}
	l.Close()
}

func (l *lowerer) asBlock(n ast.Stmt, role ir.Role) {
	if block, ok := n.(*ast.BlockStmt); ok {
		l.block(block, role)
	} else if n != nil {
		l.statements([]ast.Stmt{n}, role, l.span(n))
	}
}

func (l *lowerer) statement(n ast.Stmt, role ir.Role) {
	switch n := n.(type) {
	case nil:
	case *ast.ExprStmt:
		l.expression(n.X, role)
	case *ast.DeclStmt:
		l.declaration(n.Decl, false)
	case *ast.BlockStmt:
		l.block(n, role)
	default:
		if !isFallthrough(n) {
			l.openStatement(n, role)
			l.Close()
		}
	}
}

// openStatement leaves the statement's node open.
func (l *lowerer) openStatement(n ast.Stmt, role ir.Role) {
	switch n := n.(type) {
	case *ast.AssignStmt:
		l.open(ir.Assign, role, n)
		if n.Tok == token.DEFINE {
			l.Mark(ir.Declares)
			l.operator(n.TokPos+1, token.ASSIGN)
		} else {
			l.operator(n.TokPos, n.Tok)
		}
		oneOrTuple(l, n.Lhs, ir.Target)
		oneOrTuple(l, n.Rhs, ir.Value)
	case *ast.IncDecStmt:
		l.open(ir.Assign, role, n)
		l.incDec(n)
	case *ast.SendStmt:
		l.open(ir.Assign, role, n)
		l.operator(n.Arrow, token.ARROW)
		l.expression(n.Chan, ir.Target)
		l.expression(n.Value, ir.Value)
	case *ast.ReturnStmt:
		l.open(ir.Return, role, n)
		oneOrTuple(l, n.Results, ir.Value)
	case *ast.IfStmt:
		l.open(ir.If, role, n)
		l.statement(n.Init, ir.Init)
		l.expression(n.Cond, ir.Test)
		l.block(n.Body, ir.Then)
		l.asBlock(n.Else, ir.Else)
	case *ast.ForStmt:
		l.open(ir.Loop, role, n)
		l.statement(n.Init, ir.Init)
		l.expression(n.Cond, ir.Test)
		l.statement(n.Post, ir.Post)
		l.block(n.Body, ir.Body)
	case *ast.RangeStmt:
		l.open(ir.ForEach, role, n)
		if n.Tok == token.DEFINE {
			l.Mark(ir.Declares)
		}
		l.expression(n.Key, ir.Key)
		l.expression(n.Value, ir.Target)
		l.expression(n.X, ir.Value)
		l.block(n.Body, ir.Body)
	case *ast.SwitchStmt:
		l.open(ir.Switch, role, n)
		l.statement(n.Init, ir.Init)
		l.expression(n.Tag, ir.Value)
		l.cases(n.Body, l.expression)
	case *ast.TypeSwitchStmt:
		l.open(ir.Switch, role, n)
		l.typeSwitch(n)
	case *ast.SelectStmt:
		l.open(ir.Switch, role, n)
		l.operator(n.Select, token.SELECT)
		l.cases(n.Body, nil)
	case *ast.BranchStmt:
		l.open(ir.Jump, role, n)
		l.operator(n.TokPos, n.Tok)
		l.leaf(ir.Label, ir.Key, n.Label)
	case *ast.LabeledStmt:
		l.open(ir.Labeled, role, n)
		l.TextAt(l.span(n.Label))
		l.asBlock(n.Stmt, ir.Body)
	case *ast.DeferStmt:
		l.open(ir.Defer, role, n)
		l.operator(n.Defer, token.DEFER)
		l.expression(n.Call, ir.Value)
	case *ast.GoStmt:
		l.open(ir.Defer, role, n)
		l.operator(n.Go, token.GO)
		l.expression(n.Call, ir.Value)
	case *ast.EmptyStmt:
		l.open(ir.Pass, role, n)
	default:
		l.open(ir.Error, role, n)
	}
}

func (l *lowerer) incDec(n *ast.IncDecStmt) {
	l.SetText(n.Tok.String()[:1] + "=")
	l.expression(n.X, ir.Target)
	l.ImplicitLeaf(ir.Number, ir.Value, l.between(n.TokPos, n.End()), "1")
}

func (l *lowerer) typeSwitch(n *ast.TypeSwitchStmt) {
	l.statement(n.Init, ir.Init)
	var guard ast.Expr
	switch header := n.Assign.(type) {
	case *ast.AssignStmt:
		l.Mark(ir.Declares)
		l.open(ir.Name, ir.Target, header.Lhs[0])
		l.TextAt(l.span(header.Lhs[0]))
		l.Mark(ir.Declares)
		l.Close()
		guard = header.Rhs[0]
	case *ast.ExprStmt:
		guard = header.X
	}
	if assertion, ok := guard.(*ast.TypeAssertExpr); ok {
		l.expression(assertion.X, ir.Value)
	}
	l.cases(n.Body, l.typeName)
}

func (l *lowerer) cases(body *ast.BlockStmt, pattern func(ast.Expr, ir.Role)) {
	for _, clause := range body.List {
		l.open(ir.Case, ir.Item, clause)
		switch clause := clause.(type) {
		case *ast.CaseClause:
			for _, value := range clause.List {
				pattern(value, ir.Pattern)
			}
			if count := len(clause.Body); count > 0 && isFallthrough(clause.Body[count-1]) {
				l.Mark(ir.FallsThrough)
			}
			l.statements(clause.Body, ir.Body, l.between(clause.Colon+1, clause.End()))
		case *ast.CommClause:
			l.statement(clause.Comm, ir.Pattern)
			l.statements(clause.Body, ir.Body, l.between(clause.Colon+1, clause.End()))
		}
		l.Close()
	}
}

func isFallthrough(n ast.Stmt) bool {
	branch, ok := n.(*ast.BranchStmt)
	return ok && branch.Tok == token.FALLTHROUGH
}
