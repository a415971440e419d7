package proof

import (
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/resolve"
)

// prefixes returns "", then each path at which the program mounts something, then those within each other.
func (w *workspace) prefixes(root string, language ir.Language) []string {
	key := program{root, language}
	if w.knownPrefixes[key] == nil {
		w.knownPrefixes[key] = nestedPrefixes(mountsIn(resolve.Of(w.Project), w.ownCode(root, language)))
	}
	return w.knownPrefixes[key]
}

func mountsIn(index *resolve.Index, files []*ir.File) (mounts []string) {
	for _, file := range files {
		for id := range file.Len() {
			if constant, _ := index.Constant(mountPath(file.Node(id))); constant.Kind == ir.String {
				prefix := "/" + strings.Trim(normalPath(constant.Text[strings.LastIndexByte(constant.Text, ' ')+1:]), "/")
				if prefix != "/" && !slices.Contains(mounts, prefix) {
					mounts = append(mounts, prefix)
				}
			}
		}
	}
	return mounts
}

// nestedPrefixes returns no more than can become endpoints.
func nestedPrefixes(mounts []string) []string {
	const deepest = 3
	all := []string{""}
	for depth, done := 0, 0; depth < deepest; depth++ {
		outers := all[done:]
		done = len(all)
		for _, outer := range outers {
			for _, inner := range lists.Head(mounts, mostEndpoints-len(all)) {
				all = append(all, outer+inner)
			}
		}
	}
	return all
}

// mountPath returns the argument with which a call puts routes under a path, or a setting that may be one.
func mountPath(call ir.Node) ir.Node {
	if value := call.Child(ir.Value); call.Kind() == ir.Assign && value.Kind() == ir.String && strings.HasPrefix(value.Text(), "/api") {
		return value
	}
	if call.Kind() != ir.Call {
		return ir.Node{}
	}
	for arg := range call.Each(ir.Arg) {
		if arg.Kind() == ir.Pair && (arg.Text() == "url_prefix" || arg.Text() == "prefix") {
			return arg.Child(ir.Value)
		}
	}
	switch call.Child(ir.Callee).Text() {
	case "use", "mount", "Mount", "StripPrefix", "Group", "Route", "PathPrefix":
		return call.Child(ir.Arg)
	case "path", "re_path", "url":
		if call.Nth(ir.Arg, 1).Child(ir.Callee).Text() == "include" {
			return call.Child(ir.Arg)
		}
	}
	return ir.Node{}
}
