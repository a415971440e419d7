package graph

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/lingflow/lingflow/internal/expression"
	"github.com/lingflow/lingflow/internal/policy"
	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/strictyaml"
)

const (
	defaultRetries  = 3
	defaultMaxFiles = 20
	maxNodes        = 200
)

// Parse reads a workflow file. Every error names its line.
func Parse(file string, raw []byte, vocabulary Vocabulary) (*Graph, error) {
	var written File
	if err := strictyaml.Decode(file, raw, &written); err != nil {
		return nil, err
	}
	p := &parser{file: file, lines: strings.Split(repo.Decode(raw), "\n"), vocabulary: vocabulary, Graph: &Graph{}, header: written.Header}
	for _, stage := range []func() error{func() error { return p.read(written) }, p.addDecisionPoints, p.order, p.complete} {
		if err := stage(); err != nil {
			return nil, err
		}
	}
	return p.Graph, nil
}

type parser struct {
	*Graph
	file       string
	lines      []string
	vocabulary Vocabulary
	header     Header
	// retests are the phases that run the tests, not write them, if they follow the code.
	retests []string
}

func (p *parser) fail(line int, format string, args ...any) error {
	return &strictyaml.Error{File: p.file, Line: max(line, 1), Message: fmt.Sprintf(format, args...)}
}

// lineOf returns the first line that holds text, from the start of its step on.
func (p *parser) lineOf(start int, text string) int {
	from := min(max(start, 1)-1, len(p.lines))
	return start + max(slices.IndexFunc(p.lines[from:], func(line string) bool { return strings.Contains(line, text) }), 0)
}

func (p *parser) read(written File) error {
	short := written.Workflow != nil && len(written.Workflow.Steps) > 0
	if short == (len(written.Phases) > 0) {
		return p.fail(int(written.Line), "a workflow has either phases, or workflow with steps")
	}
	if short {
		inner := written.Workflow.Header
		p.header = Header{
			Name: cmp.Or(inner.Name, p.header.Name), Version: cmp.Or(inner.Version, p.header.Version),
			Description: cmp.Or(inner.Description, p.header.Description), Limits: inner.or(p.header.Limits),
			DecisionPoints: append(inner.DecisionPoints, p.header.DecisionPoints...),
		}
	}
	p.Name = cmp.Or(p.header.Name, strings.TrimSuffix(path.Base(p.file), path.Ext(p.file)))
	p.Version, p.Description = p.header.Version, p.header.Description
	if short {
		return p.readSteps(written.Workflow.Steps)
	}
	for _, phase := range written.Phases {
		if _, err := p.add(phase.Work, int(phase.Line), phase.DependsOn, phase.Scope); err != nil {
			return err
		}
	}
	return nil
}

func (l Limits) or(outer Limits) Limits {
	return Limits{cmp.Or(l.MaxRetries, outer.MaxRetries), cmp.Or(l.MaxFiles, outer.MaxFiles)}
}

func (p *parser) readSteps(steps []Step) error {
	var previous []string
	for _, step := range steps {
		branches := step.Parallel
		if len(branches) == 0 {
			branches = []Step{step}
		} else if step.Agent != "" {
			return p.fail(int(step.Line), "a step has either agent or parallel")
		}
		var names []string
		for _, branch := range branches {
			if len(branch.Parallel) > 0 {
				return p.fail(int(branch.Line), "parallel cannot hold parallel; write the graph as phases with depends_on")
			}
			name, err := p.add(branch.Work, int(branch.Line), previous, branch.Output)
			if err != nil {
				return err
			}
			names = append(names, name)
		}
		previous = names
	}
	return nil
}

func (p *parser) add(work Work, line int, needs []string, scope policy.Globs) (name string, err error) {
	stepType, err := p.typeOf(work, line)
	if err != nil {
		return "", err
	}
	if err := p.checkName(work.Name, line); err != nil {
		return "", err
	}
	node := p.newNode(stepType, work.Limits)
	node.Name, node.Needs, node.Scope, node.line = cmp.Or(work.Name, node.Name), slices.Clone(needs), scope, line
	node.Inputs, node.Instructions, node.With = work.Input, work.Instructions, work.With
	node.Optional = work.Required != nil && !*work.Required
	conditions := slices.Clone(work.Validation)
	for _, condition := range work.Validation {
		node.Validation = append(node.Validation, string(condition))
	}
	if work.Condition != nil {
		node.When, conditions = string(*work.Condition), append(conditions, *work.Condition)
	}
	if point := work.DecisionPoint; point != nil {
		node.addDecisionPoint(point.Condition, point.Choices)
		conditions = append(conditions, point.Condition)
	}
	if strings.EqualFold(work.Agent, "TDDAgent") {
		p.retests = append(p.retests, node.Name)
	}
	p.Nodes = append(p.Nodes, node)
	return node.Name, p.checkConditions(line, conditions...)
}

func (p *parser) typeOf(work Work, line int) (string, error) {
	names := slices.Sorted(maps.Keys(p.vocabulary.Types))
	index := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, strings.TrimSpace(work.Agent)) })
	switch {
	case work.Agent == "":
		return "", p.fail(line, "the step lacks the key \"agent\"; choose from %s", strings.Join(names, ", "))
	case index < 0:
		return "", p.fail(p.lineOf(line, work.Agent), "unknown agent %q; choose from %s", work.Agent, strings.Join(names, ", "))
	case work.Action == "":
		return p.vocabulary.Types[names[index]], nil
	case p.vocabulary.Types[names[index]] != Tests:
		return "", p.fail(p.lineOf(line, work.Action), "%s is an action of the tester, not of %s", work.Action, work.Agent)
	}
	return Gate, nil
}

func (p *parser) checkName(name string, line int) error {
	odd := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-. ", r)
	}
	switch first := p.Node(name); {
	case len(p.Nodes) == maxNodes:
		return p.fail(line, "a workflow has at most %d steps", maxNodes)
	case first != nil:
		return p.fail(line, "%q is already the name of the step at line %d", name, first.line)
	case strings.ContainsFunc(name, odd):
		return p.fail(line, "the name %q may hold only letters, digits, spaces and _-.", name)
	}
	return nil
}

// newNode returns a node that is named for its type.
func (p *parser) newNode(stepType string, own Limits) Node {
	limits := own.or(p.header.Limits).or(Limits{new(defaultRetries), new(defaultMaxFiles)})
	node := Node{Name: stepType, Type: stepType, MaxRetries: *limits.MaxRetries, MaxFiles: *limits.MaxFiles}
	for number := 2; p.Node(node.Name) != nil; number++ {
		node.Name = fmt.Sprintf("%s-%d", stepType, number)
	}
	return node
}

func (p *parser) checkConditions(line int, conditions ...Condition) error {
	for _, condition := range conditions {
		if _, err := expression.Compile(string(condition), p.vocabulary.Facts); err != nil {
			return p.fail(p.lineOf(line, string(condition)), "%v", err)
		}
	}
	return nil
}

// addDecisionPoint adds a decision point, or gives its options to one with the same trigger.
func (n *Node) addDecisionPoint(trigger Condition, choices Choices) {
	n.Decisions = slices.DeleteFunc(n.Decisions, func(point DecisionPoint) bool { return point.Trigger == string(trigger) && len(point.Options) == 0 })
	n.Decisions = append(n.Decisions, DecisionPoint{string(trigger), choices.Options})
}

func (p *parser) addDecisionPoints() error {
	for _, point := range p.header.DecisionPoints {
		node := p.Node(point.Phase)
		if node == nil {
			return p.unknownStep(int(point.Line), point.Phase)
		}
		if err := p.checkConditions(int(point.Line), point.Trigger); err != nil {
			return err
		}
		node.addDecisionPoint(point.Trigger, point.Choices)
	}
	return nil
}

func (p *parser) unknownStep(line int, name string) error {
	return p.fail(p.lineOf(line, name), "there is no step %q; choose from %s", name, strings.Join(namesOf(p.Nodes), ", "))
}

// order puts each node after all that it needs.
func (p *parser) order() error {
	var ordered []Node
	placed := map[string]bool{}
	var visit func(node *Node, trail []string) error
	visit = func(node *Node, trail []string) error {
		if start := slices.Index(trail, node.Name); start >= 0 {
			return p.fail(node.line, "these steps wait for each other: %s", strings.Join(append(trail[start:], node.Name), " -> "))
		}
		if placed[node.Name] {
			return nil
		}
		for _, name := range node.Needs {
			needed := p.Node(name)
			if needed == nil {
				return p.unknownStep(node.line, name)
			}
			if err := visit(needed, append(trail, node.Name)); err != nil {
				return err
			}
		}
		placed[node.Name], ordered = true, append(ordered, *node)
		return nil
	}
	for index := range p.Nodes {
		if err := visit(&p.Nodes[index], nil); err != nil {
			return err
		}
	}
	p.Nodes = ordered
	return nil
}
