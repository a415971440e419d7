package audit

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/check"
	"github.com/lingflow/lingflow/internal/check/security"
	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/flow"
	"github.com/lingflow/lingflow/internal/flow/model"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/manifest"
	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/routes"
	"github.com/lingflow/lingflow/internal/terminal"
)

// recon collects the facts.
func (a *auditor) recon(ctx context.Context) error {
	results, err := a.subject.Survey(ctx, check.Check{Name: "recon", File: startRecon, Follows: true})
	if err != nil {
		return err
	}
	a.Facts = Facts{Languages: []string{}, Dependencies: []manifest.Dependency{}, EntryPoints: []EntryPoint{}, BlindSpots: a.unreadFiles()}
	var sinks []Sink
	imports := map[ir.Language][]string{}
	for _, result := range results {
		for _, fault := range result.Unchecked {
			a.BlindSpots = append(a.BlindSpots, BlindSpot{Kind: unparsed, Path: fault.Path, Reason: fault.Reason})
		}
		var seen sighting
		if len(result.Facts) == 0 {
			continue
		} else if err := json.Unmarshal(result.Facts, &seen); err != nil {
			return err
		}
		if sinks = append(sinks, seen.Sinks...); a.subject.InScope(seen.Path) {
			language := layout.Language(seen.Path)
			imports[language] = append(imports[language], seen.Imports...)
			a.EntryPoints, a.BlindSpots = append(a.EntryPoints, seen.EntryPoints...), append(a.BlindSpots, seen.BlindSpots...)
		}
	}
	for _, language := range slices.Sorted(maps.Keys(imports)) {
		a.Languages = append(a.Languages, string(language))
	}
	a.readManifests()
	a.Stack, a.Sinks = stackOf(a.Dependencies, imports), a.inventory(sinks)
	return nil
}

// sighting is what recon sees from one file. Its sinks may lie in others.
type sighting struct {
	Path        string
	Sinks       []Sink       `json:",omitempty"`
	EntryPoints []EntryPoint `json:",omitempty"`
	Imports     []string     `json:",omitempty"`
	BlindSpots  []BlindSpot  `json:",omitempty"`
}

func startRecon(pass *check.Pass) (func(*project.Source) check.Result, error) {
	engine, err := flow.New(pass.Project, pass.Policy)
	return func(source *project.Source) (result check.Result) {
		if source.Language != "" && !pass.IsTest(source.Path) {
			result.Facts, _ = json.Marshal(sight(resolve.Of(pass.Project), engine, source.IR())) // plain values
		}
		return result
	}, err
}

func sight(index *resolve.Index, engine *flow.Engine, file *ir.File) sighting {
	seen := sighting{Path: file.Path, Sinks: candidatesOf(engine.Analyse(file))}
	for _, route := range routes.In(index, file) {
		seen.EntryPoints = append(seen.EntryPoints, entryPointOf(route))
	}
	for id := range file.Len() {
		switch node := file.Node(id); {
		case node.Kind() == ir.Import:
			seen.Imports = append(seen.Imports, node.Text())
		case node.Kind() != ir.Call:
		case node.Child(ir.Callee).Text() == "require":
			seen.Imports = append(seen.Imports, node.Child(ir.Arg).Text())
		case isUnresolved(index, node):
			seen.BlindSpots = append(seen.BlindSpots, BlindSpot{Kind: unresolvedCall, Path: file.Path, Line: node.Line(), Reason: "what is called is chosen at run time"})
		}
	}
	seen.Imports = slices.DeleteFunc(slices.Compact(seen.Imports), func(module string) bool { return strings.HasPrefix(module, ".") })
	return seen
}

// isUnresolved holds for a call with arguments whose callee is looked up, as in handlers[name](x) and getattr(a, b)(x).
func isUnresolved(index *resolve.Index, call ir.Node) bool {
	callee := call.Child(ir.Callee)
	computed := callee.Kind() == ir.Index || callee.Child(ir.Callee).Text() == "getattr"
	return computed && call.Child(ir.Arg).OK() && index.Targets(call).Nodes(resolve.Function) == nil
}

func entryPointOf(route routes.Route) EntryPoint {
	entry := EntryPoint{Path: route.Node.File().Path, Line: route.Node.Line(), Method: route.Method, Route: route.Path}
	for _, guard := range slices.Concat(route.Inherited, route.Guards) {
		if name := cmp.Or(guard.Child(ir.Callee).Text(), guard.Text()); guard.Kind() != ir.String && name != "" {
			entry.Guards = append(entry.Guards, name)
		}
	}
	if route.Handler.OK() {
		place := finding.At(route.Handler)
		entry.Handler = &place
	}
	return entry
}

func candidatesOf(analysis flow.Result) (sinks []Sink) {
	for _, found := range analysis.Sinks {
		sink := Sink{Place: found.Place, Name: found.Name, Class: found.Class.String(), Rule: security.FlowRule(found.Class).ID, State: found.State.String(), Reachability: SinkUnknown}
		if found.State < flow.Unknown {
			sink.Reachability, sink.ExaminedBy = SinkUnreachable, byEngine
		}
		if at := slices.IndexFunc(analysis.Flows, func(f flow.Flow) bool { return f.Place == found.Place && f.Class == found.Class }); at >= 0 {
			traced := analysis.Flows[at]
			if sink.From, sink.Flow, sink.ExaminedBy = traced.Source, traced.Steps, byEngine; traced.Origin <= model.Archive {
				sink.Reachability = SinkReachable
			}
		}
		sinks = append(sinks, sink)
	}
	return sinks
}

// inventory lists each sink once, with the worst that any file sends to it.
func (a *auditor) inventory(sinks []Sink) []Sink {
	sinks = slices.DeleteFunc(append([]Sink{}, sinks...), func(sink Sink) bool { return !a.subject.InScope(sink.Path) || a.subject.Policy.IsTest(sink.Path) })
	byPlace := func(x, y Sink) int {
		return cmp.Or(x.Compare(y.Place), cmp.Compare(x.Class, y.Class), x.EndLine-y.EndLine, x.EndColumn-y.EndColumn)
	}
	danger := func(sink Sink) int {
		return slices.Index([]Reachability{SinkUnreachable, SinkUnknown, SinkReachable}, sink.Reachability)
	}
	slices.SortStableFunc(sinks, func(x, y Sink) int {
		return cmp.Or(byPlace(x, y), danger(y)-danger(x), cmp.Compare(y.ExaminedBy, x.ExaminedBy), cmp.Compare(y.State, x.State))
	})
	return slices.CompactFunc(sinks, func(x, y Sink) bool { return byPlace(x, y) == 0 })
}

// The kinds of blind spot.
const (
	unparsed       = "unparsed"
	otherLanguage  = "other-language"
	skipped        = "skipped"
	unresolvedCall = "unresolved-call"
)

func (a *auditor) unreadFiles() []BlindSpot {
	spots := []BlindSpot{}
	for _, file := range a.verdict.Unchecked {
		spots = append(spots, BlindSpot{Kind: unparsed, Path: file.Path, Reason: file.Reason})
	}
	for _, file := range a.verdict.Unanalysed {
		spots = append(spots, BlindSpot{Kind: otherLanguage, Path: file.Path, Reason: file.Reason})
	}
	for _, reason := range slices.Sorted(maps.Keys(a.verdict.Files.Skipped)) {
		if reason != "binary" {
			spots = append(spots, BlindSpot{Kind: skipped, Reason: terminal.Count(a.verdict.Files.Skipped[reason], reason+" file")})
		}
	}
	return spots
}
