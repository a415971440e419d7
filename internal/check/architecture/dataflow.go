package architecture

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/redact"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/routes"
	"github.com/lingflow/lingflow/internal/terminal"
)

// A chart stays readable within these.
const (
	maxChangedBoxes = 20
	maxBoxes        = 40
	reach           = 2 // calls to follow from a changed function, each way
)

// chart is the call graph around a change, from routes to stores.
type chart struct {
	index *resolve.Index
	// boxes has the id of each function, route and store that is drawn.
	boxes map[any]string
	lines []string
	// routes holds, by handler, those that the files in routed declare.
	routes map[ir.Node][]routes.Route
	routed map[*ir.File]bool
	// climbed has, for each function, the most steps that were followed up from it, plus one.
	climbed       map[ir.Node]int
	entries, ends []string
	full          bool
}

// dataFlowOf returns the Mermaid chart, and the same in words.
func dataFlowOf(edits []*edit) (mermaid string, facts []string) {
	c := &chart{boxes: map[any]string{}, routes: map[ir.Node][]routes.Route{}, routed: map[*ir.File]bool{}, climbed: map[ir.Node]int{}}
	var changed []ir.Node
	for _, e := range edits {
		if e.after.code != nil {
			c.index = e.after.index
			c.addRoutes(e.after.code)
		}
	}
	for _, e := range edits {
		changed = append(changed, lists.Filter(e.after.touched(ir.Func), c.isDrawn)...)
	}
	if len(changed) == 0 {
		return "", []string{"No function changes."}
	}
	shown := lists.Head(changed, maxChangedBoxes)
	for _, function := range shown {
		c.add("class " + c.function(function) + " changed")
	}
	for _, function := range shown {
		c.down(function, reach)
		c.up(function, reach)
	}
	facts = []string{"The change touches " + terminal.Count(len(changed), "function") + "."}
	if len(c.entries) > 0 {
		facts = append(facts, "Reached from "+strings.Join(terminal.FirstOf(c.entries, 5), ", ")+".")
	}
	if len(c.ends) > 0 {
		facts = append(facts, "Reaches "+strings.Join(c.ends, ", ")+".")
	}
	if c.full || len(shown) < len(changed) {
		facts = append(facts, "The chart shows only a part.")
	}
	return redact.Text("flowchart LR\n  classDef changed stroke-width:3px\n  " + strings.Join(c.lines, "\n  ") + "\n"), facts
}

// isDrawn leaves out callbacks, whose calls count as those of the function around them.
func (c *chart) isDrawn(function ir.Node) bool {
	return resolve.CalledAs(function) != "" || len(c.routesTo(function)) > 0
}

func (c *chart) addRoutes(file *ir.File) {
	if !c.routed[file] {
		c.routed[file] = true
		for _, route := range routes.In(c.index, file) {
			c.routes[route.Handler] = append(c.routes[route.Handler], route)
		}
	}
}

func (c *chart) routesTo(function ir.Node) []routes.Route {
	c.addRoutes(function.File())
	found := c.routes[function]
	slices.SortFunc(found, func(a, b routes.Route) int { return strings.Compare(nameOfRoute(a), nameOfRoute(b)) })
	return found
}

func (c *chart) down(function ir.Node, steps int) {
	file := newScan(c.index, function.File())
	for call := range function.Child(ir.Body).Find(ir.Call) {
		switch file.effectOf(call) {
		case readsRows, writesRows:
			c.link(c.function(function), c.endpoint(&c.ends, "the database", `[("%s")]`))
		case callsOutside:
			c.link(c.function(function), c.endpoint(&c.ends, "an outside service", `{{"%s"}}`))
		default:
			if steps > 0 {
				c.follow(function, call, steps-1)
			}
		}
	}
}

func (c *chart) follow(caller, call ir.Node, steps int) {
	for _, callee := range c.index.Callees(call).Nodes(resolve.Function) {
		if c.hasRoom(callee) && c.link(c.function(caller), c.function(callee)) {
			c.down(callee, steps)
		}
	}
}

func (c *chart) up(function ir.Node, steps int) {
	if c.climbed[function] > steps {
		return
	}
	c.climbed[function] = steps + 1
	entries := c.routesTo(function)
	for _, route := range entries {
		c.link(c.endpoint(&c.entries, nameOfRoute(route), `(["%s"])`), c.function(function))
	}
	if steps == 0 || len(entries) > 0 || c.full {
		return
	}
	for _, call := range c.index.Callers(function) {
		caller := call.Enclosing(ir.Func)
		for caller.OK() && !c.isDrawn(caller) {
			caller = caller.Enclosing(ir.Func)
		}
		if caller.OK() && !layout.IsTest(call.File().Path) && c.hasRoom(caller) {
			c.link(c.function(caller), c.function(function))
			c.up(caller, steps-1)
		}
	}
}

func (c *chart) hasRoom(function ir.Node) bool {
	room := c.boxes[function] != "" || len(c.boxes) < maxBoxes
	c.full = c.full || !room
	return room
}

func (c *chart) function(function ir.Node) string {
	name := finding.ScopeOf(function)
	if function.Text() == "" {
		name = cmp.Or(resolve.CalledAs(function), "handler")
	}
	return c.box(function, name+" in "+path.Base(function.File().Path), `["%s"]`)
}

// endpoint draws a place where data comes in or goes out, and lists its name.
func (c *chart) endpoint(list *[]string, name, shape string) string {
	if !slices.Contains(*list, name) {
		*list = append(*list, name)
	}
	return c.box(name, name, shape)
}

func (c *chart) box(key any, label, shape string) string {
	if c.boxes[key] == "" {
		c.boxes[key] = fmt.Sprintf("n%d", len(c.boxes))
		c.add(c.boxes[key] + fmt.Sprintf(shape, mermaidText(label)))
	}
	return c.boxes[key]
}

func (c *chart) link(from, to string) bool { return from != to && c.add(from+" --> "+to) }

// add reports whether a line is new.
func (c *chart) add(line string) bool {
	isNew := !slices.Contains(c.lines, line)
	if isNew {
		c.lines = append(c.lines, line)
	}
	return isNew
}

// mermaidText writes as entity codes whatever could end a label or become markup.
func mermaidText(label string) string {
	var text strings.Builder
	for _, r := range label {
		if r < ' ' || strings.ContainsRune("\"#<>&`%$\\", r) {
			fmt.Fprintf(&text, "#%d;", r)
		} else {
			text.WriteRune(r)
		}
	}
	return text.String()
}
