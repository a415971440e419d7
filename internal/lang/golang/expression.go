package golang

import (
	"go/ast"
	"go/token"

	"github.com/lingflow/lingflow/internal/ir"
)

// oneOrTuple lowers one expression as itself, and more as a tuple.
func oneOrTuple[E ast.Expr](l *lowerer, list []E, role ir.Role) {
	if len(list) > 1 {
		l.Open(ir.List, role, l.between(list[0].Pos(), list[len(list)-1].End()))
		l.Mark(ir.Tuple)
		defer l.Close()
		role = ir.Item
	}
	for _, item := range list {
		l.expression(item, role)
	}
}

func (l *lowerer) expression(n ast.Expr, role ir.Role) {
	switch n = ast.Unparen(n); {
	case n == nil || l.TooDeep():
	case isTypeLiteral(n):
		l.typeName(n, role)
	default:
		l.openExpression(n, role)
		l.Close()
	}
}

func isTypeLiteral(n ast.Expr) bool {
	switch n.(type) {
	case *ast.ArrayType, *ast.MapType, *ast.ChanType, *ast.FuncType, *ast.StructType, *ast.InterfaceType:
		return true
	}
	return false
}

// openExpression leaves the expression's node open.
func (l *lowerer) openExpression(n ast.Expr, role ir.Role) {
	switch n := n.(type) {
	case *ast.Ident:
		l.identifier(n, role)
	case *ast.BasicLit:
		if n.Kind == token.STRING || n.Kind == token.CHAR {
			l.open(ir.String, role, n)
			l.stringText(n)
		} else {
			l.open(ir.Number, role, n)
			l.TextAt(l.span(n))
		}
	case *ast.SelectorExpr:
		l.open(ir.Member, role, n)
		l.TextAt(l.span(n.Sel))
		l.expression(n.X, ir.Object)
	case *ast.CallExpr:
		l.call(n, role)
	case *ast.BinaryExpr:
		l.open(ir.Binary, role, n)
		l.operator(n.OpPos, n.Op)
		l.expression(n.X, ir.Left)
		l.expression(n.Y, ir.Right)
	case *ast.UnaryExpr:
		l.open(ir.Unary, role, n)
		l.operator(n.OpPos, n.Op)
		l.expression(n.X, ir.Value)
	case *ast.StarExpr:
		l.open(ir.Unary, role, n)
		l.operator(n.Star, token.MUL)
		l.expression(n.X, ir.Value)
	case *ast.IndexExpr:
		l.open(ir.Index, role, n)
		l.expression(n.X, ir.Object)
		l.expression(n.Index, ir.Key)
	case *ast.IndexListExpr:
		l.open(ir.Index, role, n)
		l.expression(n.X, ir.Object)
		oneOrTuple(l, n.Indices, ir.Key)
	case *ast.SliceExpr:
		l.open(ir.Slice, role, n)
		l.expression(n.X, ir.Object)
		l.expression(n.Low, ir.Left)
		l.expression(n.High, ir.Right)
		l.expression(n.Max, ir.Post)
	case *ast.TypeAssertExpr:
		l.open(ir.Cast, role, n)
		l.SetText("assert")
		l.expression(n.X, ir.Value)
		l.typeName(n.Type, ir.Type)
	case *ast.FuncLit:
		l.open(ir.Func, role, n)
		l.Mark(ir.Arrow)
		l.function(n.Type, n.Body)
	case *ast.CompositeLit:
		l.open(compositeKind(n), role, n)
		l.typeName(n.Type, ir.Type)
		_, isMap := n.Type.(*ast.MapType)
		_, isArray := n.Type.(*ast.ArrayType)
		for _, element := range n.Elts {
			l.element(element, isMap || isArray)
		}
	default:
		l.open(ir.Error, role, n)
	}
}

func (l *lowerer) identifier(n *ast.Ident, role ir.Role) {
	kind := ir.Name
	switch n.Name {
	case "nil":
		l.open(ir.Null, role, n)
		return
	case "true", "false":
		kind = ir.Bool
	}
	l.open(kind, role, n)
	l.TextAt(l.span(n))
}

func (l *lowerer) call(n *ast.CallExpr, role ir.Role) {
	if typ := ast.Unparen(n.Fun); isTypeLiteral(typ) && len(n.Args) == 1 {
		l.open(ir.Cast, role, n)
		l.SetText("cast")
		l.expression(n.Args[0], ir.Value)
		l.typeName(typ, ir.Type)
		return
	}
	l.open(ir.Call, role, n)
	callee, types := instantiated(n.Fun)
	l.expression(callee, ir.Callee)
	for _, typ := range types {
		l.typeName(typ, ir.Mention)
	}
	for index, arg := range n.Args {
		if index < len(n.Args)-1 || !n.Ellipsis.IsValid() {
			l.expression(arg, ir.Arg)
			continue
		}
		l.Open(ir.Spread, ir.Arg, l.between(arg.Pos(), n.Ellipsis+token.Pos(len("..."))))
		l.expression(arg, ir.Value)
		l.Close()
	}
}

// instantiated splits f[T] where syntax alone shows that T is a type and no index.
func instantiated(callee ast.Expr) (ast.Expr, []ast.Expr) {
	switch n := callee.(type) {
	case *ast.IndexListExpr:
		return n.X, n.Indices
	case *ast.IndexExpr:
		if name, ok := n.Index.(*ast.Ident); ok && isBasicType(name.Name) || isTypeLiteral(n.Index) {
			return n.X, []ast.Expr{n.Index}
		}
	}
	return callee, nil
}

func isBasicType(name string) bool {
	switch name {
	case "any", "bool", "byte", "error", "float32", "float64", "int", "int8", "int16", "int32", "int64",
		"rune", "string", "uint", "uint8", "uint16", "uint32", "uint64":
		return true
	}
	return false
}

func compositeKind(n *ast.CompositeLit) ir.Kind {
	if _, isArray := n.Type.(*ast.ArrayType); len(n.Elts) == 0 && !isArray {
		return ir.Map
	}
	for _, element := range n.Elts {
		if _, keyed := element.(*ast.KeyValueExpr); keyed {
			return ir.Map
		}
	}
	return ir.List
}

// element takes an identifier key for a field's name, unless the type is written as
// a map or an array.
func (l *lowerer) element(n ast.Expr, keysAreValues bool) {
	pair, ok := n.(*ast.KeyValueExpr)
	if !ok {
		l.expression(n, ir.Item)
		return
	}
	l.open(ir.Pair, ir.Item, pair)
	if literal, ok := pair.Key.(*ast.BasicLit); ok {
		l.stringText(literal)
	}
	if name, ok := pair.Key.(*ast.Ident); ok && !keysAreValues {
		l.TextAt(l.span(name))
		l.leaf(ir.Label, ir.Key, name)
	} else {
		l.expression(pair.Key, ir.Key)
	}
	l.expression(pair.Value, ir.Value)
	l.Close()
}
