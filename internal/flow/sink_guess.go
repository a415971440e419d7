package flow

import (
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/flow/model"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/strs"
)

// The words by which a call's name says that it uses an argument, and does not only keep or print it.
const (
	runsStatement strs.List = "query exec execute select sql prepare raw fetch update insert delete statement scan batch queue find list count"
	opensLocation strs.List = "read write load open parse save copy move delete extract unzip unpack download upload fetch " +
		"source sink stream reader writer resource"
)

// guessSinks judges a Go or Java library's call that no model names, by its name and by what it is
// handed: a statement with request data built into it, or a File, Path or URL that a request chose.
func (m *machine) guessSinks(c *call) {
	if (m.language != ir.Go && m.language != ir.Java) || (c.receiver != nil && (isInstance(c.receiver) || isList(c.receiver))) {
		return
	}
	for _, arg := range c.args {
		if harms(arg.labels) == 0 {
			continue
		}
		class, verbs := locationClass(arg), opensLocation
		if class == 0 && looksLikeSQL(arg.text) {
			class, verbs = model.SQL, runsStatement
		}
		if class != 0 && strs.PhraseOf(c.name).Has(verbs) && !m.isDescribed(c) {
			m.reachSink(c.node, class, fromRequest(arg))
		}
	}
}

// locationClass returns the class of sink that opening a Java value is, by its type.
func locationClass(v *value) model.Class {
	switch {
	case slices.Contains(v.names, textType) || v.kind != anything:
	case slices.ContainsFunc(v.names, func(name string) bool { return name == "java.net.URL" || strings.HasSuffix(name, ".toURL") }):
		return model.SSRF
	case slices.ContainsFunc(v.names, func(name string) bool {
		return name == "java.io.File" || strs.HasPrefix(name, "java.nio.file.Path", "java.io.File.toPath")
	}):
		return model.Path
	}
	return 0
}
