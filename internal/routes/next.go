package routes

import (
	"path"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
)

// nextRoutes finds Next.js's app/**/route.ts and pages/api/**.
func (f *finder) nextRoutes() {
	stem := "/" + strings.TrimSuffix(f.file.Path, path.Ext(f.file.Path))
	if _, inner, ok := strings.Cut(stem, "/pages/api/"); ok {
		f.exported("default", join("api", strings.TrimSuffix(inner, "/index")), Any)
	} else if _, inner, ok := strings.Cut(stem, "/app/"); ok && path.Base(stem) == "route" {
		segments := slices.DeleteFunc(strings.Split(path.Dir(inner), "/"), func(segment string) bool { return segment == "." || strings.HasPrefix(segment, "(") })
		for _, method := range []string{"GET", "POST", "PUT", "PATCH", "DELETE"} {
			f.exported(method, join("", strings.Join(segments, "/")), method)
		}
	}
}

func (f *finder) exported(name, at, method string) {
	root := f.file.Root()
	for statement := range root.Children() {
		value := statement.Child(ir.Value)
		if statement.Kind() == ir.Func {
			value = statement
		}
		if (statement.Has(ir.Exported) && (statement.Text() == name || statement.Child(ir.Target).Text() == name)) ||
			(statement.Kind() == ir.Export && statement.Child(ir.Key).Text() == name) {
			handler, wrappers := f.handlerOf(value)
			f.add(Route{Path: at, Node: statement, Handler: handler, Router: root, Guards: wrappers}, method)
		}
	}
}
