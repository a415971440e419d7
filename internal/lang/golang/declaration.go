package golang

import (
	"go/ast"
	"go/token"
	"strconv"

	"github.com/lingflow/lingflow/internal/ir"
)

func (l *lowerer) declaration(n ast.Decl, topLevel bool) {
	switch n := n.(type) {
	case *ast.FuncDecl:
		l.open(ir.Func, ir.Item, n)
		l.named(n.Name, true)
		l.parameters(n.Recv, ir.Receiver)
		l.function(n.Type, n.Body)
		l.Close()
	case *ast.GenDecl:
		if n.Tok == token.IMPORT {
			l.open(ir.Imports, ir.Item, n)
			defer l.Close()
		}
		for _, spec := range n.Specs {
			l.spec(n, spec, topLevel)
		}
	default:
		l.open(ir.Error, ir.Item, n)
		l.Close()
	}
}

func (l *lowerer) named(name *ast.Ident, visible bool) {
	l.TextAt(l.span(name))
	l.markExported(name, visible)
}

func (l *lowerer) markExported(name *ast.Ident, visible bool) {
	if visible && name.IsExported() {
		l.Mark(ir.Exported)
	}
}

func (l *lowerer) spec(group *ast.GenDecl, spec ast.Spec, topLevel bool) {
	var whole ast.Node = group
	if group.Lparen.IsValid() {
		whole = spec
	}
	switch spec := spec.(type) {
	case *ast.ImportSpec:
		l.importSpec(spec)
	case *ast.TypeSpec:
		l.open(ir.Class, ir.Item, whole)
		l.named(spec.Name, topLevel)
		l.bounds(spec.TypeParams)
		if !l.members(spec.Type) {
			l.typeName(spec.Type, ir.Base)
			l.Open(ir.Block, ir.Body, l.between(spec.End(), spec.End()))
			l.Close()
		}
		l.Close()
	case *ast.ValueSpec:
		l.open(ir.Assign, ir.Item, whole)
		l.SetText("=")
		l.Mark(ir.Declares)
		if group.Tok == token.CONST {
			l.Mark(ir.Constant)
		}
		for _, name := range spec.Names {
			l.markExported(name, topLevel)
		}
		oneOrTuple(l, spec.Names, ir.Target)
		l.typeName(spec.Type, ir.Type)
		oneOrTuple(l, spec.Values, ir.Value)
		l.Close()
	}
}

func (l *lowerer) importSpec(spec *ast.ImportSpec) {
	l.open(ir.Import, ir.Item, spec)
	l.stringText(spec.Path)
	if spec.Name != nil && spec.Name.Name == "." {
		l.open(ir.Label, ir.Key, spec.Name)
		l.SetText("*")
		l.Close()
	} else {
		l.leaf(ir.Name, ir.Target, spec.Name)
	}
	l.Close()
}

func (l *lowerer) stringText(literal *ast.BasicLit) {
	value, err := strconv.Unquote(literal.Value)
	if err == nil {
		l.TextOr(l.between(literal.Pos()+1, literal.End()-1), value)
	}
}

func (l *lowerer) function(signature *ast.FuncType, body *ast.BlockStmt) {
	l.bounds(signature.TypeParams)
	l.parameters(signature.Params, ir.Parameter)
	l.parameters(signature.Results, ir.Result)
	l.block(body, ir.Body)
}

func fields(list *ast.FieldList) []*ast.Field {
	if list == nil {
		return nil
	}
	return list.List
}

func (l *lowerer) bounds(typeParameters *ast.FieldList) {
	for _, field := range fields(typeParameters) {
		l.typeName(field.Type, ir.Mention)
	}
}

// parameters gives each name of "a, b T" its own Param, which reaches to the type.
func (l *lowerer) parameters(list *ast.FieldList, role ir.Role) {
	for _, field := range fields(list) {
		for index := range max(len(field.Names), 1) {
			if len(field.Names) == 0 {
				l.open(ir.Param, role, field)
			} else {
				l.Open(ir.Param, role, l.between(field.Names[index].Pos(), field.End()))
				l.TextAt(l.span(field.Names[index]))
			}
			typ := field.Type
			if rest, ok := typ.(*ast.Ellipsis); ok {
				l.Mark(ir.Rest)
				typ = rest.Elt
			}
			l.sharedType(typ, index)
			l.Close()
		}
	}
}

// maxRepeatedType bounds, in bytes, a type that is lowered again for each of its
// names. Without it, nested repeats would make a tree of exponential size.
const maxRepeatedType = 64

func (l *lowerer) sharedType(typ ast.Expr, index int) {
	if typ != nil && (index == 0 || typ.End()-typ.Pos() <= maxRepeatedType) {
		l.typeName(typ, ir.Type)
	}
}

// members adds what a struct or interface embeds, and its Body, to the open node.
func (l *lowerer) members(typ ast.Expr) bool {
	var list *ast.FieldList
	isInterface := false
	switch typ := typ.(type) {
	case *ast.StructType:
		list = typ.Fields
	case *ast.InterfaceType:
		list, isInterface = typ.Methods, true
		l.Mark(ir.Abstract)
	default:
		return false
	}
	for _, field := range fields(list) {
		if len(field.Names) == 0 {
			l.typeName(field.Type, ir.Base)
		}
	}
	l.open(ir.Block, ir.Body, list)
	for _, field := range fields(list) {
		for index, name := range field.Names {
			if signature, ok := field.Type.(*ast.FuncType); ok && isInterface {
				l.open(ir.Func, ir.Item, field)
				l.named(name, true)
				l.Mark(ir.Abstract)
				l.function(signature, nil)
				l.Close()
			} else {
				l.field(field, index)
			}
		}
	}
	l.Close()
	return true
}

func (l *lowerer) field(field *ast.Field, index int) {
	name := field.Names[index]
	l.Open(ir.Assign, ir.Item, l.between(name.Pos(), field.End()))
	l.SetText("=")
	l.Mark(ir.Declares)
	l.markExported(name, true)
	l.leaf(ir.Name, ir.Target, name)
	l.sharedType(field.Type, index)
	if field.Tag != nil && index == 0 {
		l.expression(field.Tag, ir.Arg)
	}
	l.Close()
}

func (l *lowerer) typeName(n ast.Expr, role ir.Role) {
	if n != nil {
		l.open(ir.TypeName, role, n)
		l.fillType(n)
		l.Close()
	}
}

func (l *lowerer) fillType(n ast.Expr) {
	switch n := n.(type) {
	case *ast.Ident:
		l.TextAt(l.span(n))
	case *ast.SelectorExpr:
		l.qualified(n)
	case *ast.StarExpr:
		l.fillType(n.X)
	case *ast.ParenExpr:
		l.fillType(n.X)
	case *ast.UnaryExpr: // ~T
		l.fillType(n.X)
	case *ast.IndexExpr:
		l.fillType(n.X)
		l.typeName(n.Index, ir.Arg)
	case *ast.IndexListExpr:
		l.fillType(n.X)
		l.typeArguments(n.Indices...)
	case *ast.ArrayType:
		l.SetText("[]")
		if _, counted := n.Len.(*ast.Ellipsis); !counted {
			l.expression(n.Len, ir.Value)
		}
		l.typeArguments(n.Elt)
	case *ast.Ellipsis:
		l.SetText("[]")
		l.typeArguments(n.Elt)
	case *ast.MapType:
		l.SetText("map")
		l.typeArguments(n.Key, n.Value)
	case *ast.ChanType:
		l.SetText("chan")
		l.typeArguments(n.Value)
	case *ast.BinaryExpr:
		l.SetText("|")
		l.typeArguments(n.X, n.Y)
	case *ast.FuncType:
		l.SetText("func")
		for _, list := range [...]*ast.FieldList{n.Params, n.Results} {
			for _, field := range fields(list) {
				l.typeArguments(field.Type)
			}
		}
	default:
		if !l.members(n) {
			l.expression(n, ir.Arg)
		}
	}
}

func (l *lowerer) qualified(n *ast.SelectorExpr) {
	pkg, ok := n.X.(*ast.Ident)
	switch {
	case !ok:
		l.expression(n, ir.Arg)
	case pkg.End()+1 == n.Sel.Pos():
		l.TextAt(l.span(n))
	default:
		l.SetText(pkg.Name + "." + n.Sel.Name)
	}
}

func (l *lowerer) typeArguments(types ...ast.Expr) {
	for _, typ := range types {
		l.typeName(typ, ir.Arg)
	}
}
