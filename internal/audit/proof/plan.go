package proof

import (
	"iter"
	"strings"

	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/strs"
)

// plan holds the requests that may carry a marker to a target.
type plan struct {
	endpoints []endpoint
	// inputs are the names under which the marker is tried.
	inputs []string
	// fields are the choices for the rest of the request.
	fields    []map[string]any
	encodings []encoding
	headers   bool
}

func (w *workspace) requestsFor(t *target) plan {
	file, declared := t.function.File(), w.routesTo(t.function)
	if len(t.Flow) == 0 && len(declared) == 0 {
		return plan{}
	}
	// A handler may do its own routing, and then has one route for all paths.
	if declared = append(declared, writtenPaths(t.function)...); len(declared) == 0 {
		declared = w.possibleRoutes(t.function)
	}
	reader := newFieldReader(resolve.Of(w.Project))
	reader.read(t.function)
	flow := w.flowText(t)
	if flow == "" {
		flow = t.function.Source() + declared[0].Handler.Source()
	}
	for _, r := range lists.Head(declared, 1) {
		reader.read(r.Handler)
	}
	reader.dropTaggedNames()
	p := plan{
		endpoints: endpointsOf(declared, w.prefixes(w.rootOf(file), file.Language)),
		inputs:    reader.inputs(flow), fields: reader.choices(), encodings: []encoding{asForm, asJSON, asText},
		headers: strs.ContainsFold(flow, "header", "cookie", "meta", "agent", "referer", "req.get("),
	}
	if strs.ContainsFold(flow, "filename", "originalname") {
		p.encodings = append(p.encodings, asUpload)
	}
	return p
}

// flowText returns the code that a target's data passes through.
func (w *workspace) flowText(t *target) string {
	var flow strings.Builder
	for _, step := range t.Flow {
		source := w.Project.Source(step.Path)
		flow.WriteString(source.Text().Line(step.Line) + "\n" + step.Text(source.Text()) + "\n")
	}
	return flow.String()
}

// allFields returns every field with an ordinary value: the second of [fieldReader.choices].
func (p plan) allFields() map[string]any { return p.fields[1] }

// variations yields a request with each choice of fields, input and encoding.
func (p plan) variations(base Request) iter.Seq[Request] {
	encodings := p.encodings
	if !hasBody(base.Method) {
		encodings = encodings[:1]
	}
	return func(yield func(Request) bool) {
		base.Headers = p.headers
		for _, base.Fields = range p.fields {
			for _, base.Input = range p.inputs {
				for _, base.Encoding = range encodings {
					if (base.Encoding == asJSON || !strings.Contains(base.Input, ".")) && !yield(base) {
						return
					}
				}
			}
		}
	}
}
