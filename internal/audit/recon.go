package audit

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"sync/atomic"

	"github.com/lingflow/lingflow/internal/cache"
	"github.com/lingflow/lingflow/internal/check/security"
	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/flow"
	"github.com/lingflow/lingflow/internal/flow/model"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/manifest"
	"github.com/lingflow/lingflow/internal/parallel"
	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/routes"
	"github.com/lingflow/lingflow/internal/terminal"
)

// recon collects the facts, or takes those of the last audit if no file has changed.
func (a *auditor) recon(ctx context.Context) error {
	entry, premises := cache.Open("recon", a.subject.Checkout.Root, fmt.Sprintf("%q", a.subject.Paths)), a.Content+a.Policy
	if stored := entry.Read(); a.NoCache || stored == nil || stored.String() != premises || json.Unmarshal(stored.Raw(), &a.Facts) != nil {
		if err := a.collect(ctx); err != nil {
			return err
		}
		if encoded, err := json.Marshal(a.Facts); err == nil && !a.NoCache {
			entry.Write(func(w *cache.Writer) {
				w.String(premises)
				w.String(string(encoded))
			})
		}
	}
	a.BlindSpots = append(a.unreadFiles(), a.BlindSpots...)
	return nil
}

// sighting is what recon saw in one file.
type sighting struct {
	flow.Result
	entryPoints []EntryPoint
	imports     []string
	blindSpots  []BlindSpot
}

func (a *auditor) collect(ctx context.Context) error {
	a.Facts = Facts{Languages: []string{}, Dependencies: []manifest.Dependency{}, EntryPoints: []EntryPoint{}, BlindSpots: []BlindSpot{}}
	files, err := a.subject.Sources(ctx)
	if err != nil {
		return err
	}
	engine, err := flow.New(a.subject.Project, a.subject.Policy)
	if err != nil {
		return err
	}
	code := slices.DeleteFunc(files, func(file *project.Source) bool { return file.Language == "" || a.subject.Policy.IsTest(file.Path) })
	var done atomic.Int64
	sightings, err := parallel.Map(ctx, code, func(file *project.Source) sighting {
		a.progress("recon", int(done.Add(1)), len(code))
		return a.sight(engine, file.IR())
	})
	if err != nil {
		return err
	}
	imports := map[ir.Language][]string{}
	for index, seen := range sightings {
		if file := code[index]; a.subject.InScope(file.Path) {
			imports[file.Language] = append(imports[file.Language], seen.imports...)
			a.EntryPoints, a.BlindSpots = append(a.EntryPoints, seen.entryPoints...), append(a.BlindSpots, seen.blindSpots...)
		}
	}
	for _, language := range slices.Sorted(maps.Keys(imports)) {
		a.Languages = append(a.Languages, string(language))
	}
	a.readManifests()
	a.Stack, a.Sinks = stackOf(a.Dependencies, imports), a.inventory(sightings)
	return nil
}

func (a *auditor) sight(engine *flow.Engine, file *ir.File) (seen sighting) {
	defer func() {
		if cause := recover(); cause != nil { // as in the gate, one file's fault leaves the rest audited
			seen.blindSpots = append(seen.blindSpots, BlindSpot{Kind: unparsed, Path: file.Path, Reason: fmt.Sprint("a fault in lingflow's recon: ", cause)})
		}
	}()
	index := resolve.Of(a.subject.Project)
	seen.Result = engine.Analyse(file)
	for _, route := range routes.In(index, file) {
		seen.entryPoints = append(seen.entryPoints, entryPointOf(route))
	}
	for id := range file.Len() {
		switch node := file.Node(id); {
		case node.Kind() == ir.Import:
			seen.imports = append(seen.imports, node.Text())
		case node.Kind() != ir.Call:
		case node.Child(ir.Callee).Text() == "require":
			seen.imports = append(seen.imports, node.Child(ir.Arg).Text())
		case isUnresolved(index, node):
			seen.blindSpots = append(seen.blindSpots, BlindSpot{Kind: unresolvedCall, Path: file.Path, Line: node.Line(), Reason: "what is called is chosen at run time"})
		}
	}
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

// inventory lists each sink once, with the worst that any file sends to it.
func (a *auditor) inventory(sightings []sighting) []Sink {
	states, flows := map[flow.Sink]flow.State{}, map[flow.Sink]flow.Flow{}
	for _, seen := range sightings {
		for _, sink := range seen.Sinks {
			states[identity(sink)] = max(states[identity(sink)], sink.State)
		}
		for _, found := range seen.Flows {
			if known, ok := flows[identity(found.Sink)]; !ok || found.Origin < known.Origin {
				flows[identity(found.Sink)] = found
			}
		}
	}
	sinks := []Sink{}
	for key, state := range states {
		if !a.subject.InScope(key.Path) || a.subject.Policy.IsTest(key.Path) {
			continue
		}
		sink := Sink{Place: key.Place, Name: key.Name, Class: key.Class.String(), Rule: security.FlowRule(key.Class).ID, State: state.String(), Reachability: SinkUnknown}
		found, traced := flows[key]
		switch sink.From, sink.Flow = found.Source, found.Steps; {
		case traced && found.Origin <= model.Archive:
			sink.Reachability = SinkReachable
		case state < flow.Unknown:
			sink.Reachability = SinkUnreachable
		}
		if traced || state < flow.Unknown {
			sink.ExaminedBy = byEngine
		}
		sinks = append(sinks, sink)
	}
	slices.SortFunc(sinks, func(x, y Sink) int {
		return cmp.Or(x.Compare(y.Place), cmp.Compare(x.Class, y.Class), x.EndLine-y.EndLine, x.EndColumn-y.EndColumn)
	})
	return sinks
}

func identity(sink flow.Sink) flow.Sink {
	sink.State = 0
	return sink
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
