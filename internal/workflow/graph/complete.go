package graph

import (
	"slices"

	"github.com/lingflow/lingflow/internal/lists"
)

// complete adds what every run has: the base's tests first, a stop at the spec,
// the red run, a gate before the review, and the final gate and acceptance last.
func (p *parser) complete() error {
	if err := p.checkFixedSteps(); err != nil {
		return err
	}
	for _, name := range p.retests {
		if before := p.Before(name); anyOfType(before, Code) && anyOfType(before, Tests) {
			p.Node(name).Type = Gate
		}
	}
	for _, node := range slices.Clone(p.Nodes) {
		switch after := p.After(node.Name); {
		case node.Type == Spec && !p.followedOnlyBy(node.Name, Approval):
			p.insertAfter(node.Name, Approval)
		case node.Type == Tests && anyOfType(after, Code) && !anyOfType(after, Red):
			p.insertAfter(node.Name, Red)
		case node.Type == Review && anyOfType(p.Before(node.Name), Code) && !anyOfType(p.Before(node.Name), Gate):
			p.insertGateBefore(node)
		}
	}
	if p.Nodes[0].Type != Base || len(p.After(p.Nodes[0].Name)) < len(p.Nodes)-1 {
		p.prepend(Base)
	}
	p.appendFinalSteps()
	return nil
}

func (p *parser) checkFixedSteps() error {
	specs := 0
	for _, node := range p.Nodes {
		if node.Type == Spec {
			specs++
		}
		switch fixed := slices.Contains([]string{Base, Approval, Final, Acceptance}, node.Type); {
		case fixed && (node.Optional || node.When != ""):
			return p.fail(node.line, "no workflow can drop the %s step, so it takes neither a condition nor \"required: false\"", node.Type)
		case node.Type == Acceptance && len(p.After(node.Name)) > 0:
			return p.fail(node.line, "acceptance ends a run, so %s cannot follow it", p.After(node.Name)[0].Name)
		case node.Type == Approval && !anyOfType(p.Before(node.Name), Spec):
			return p.fail(node.line, "approval is the stop at the spec, so it must follow the analyst")
		case node.Type == Spec && specs > 1:
			return p.fail(node.line, "a run has one spec, so a workflow has one analyst")
		}
	}
	return nil
}

func (p *parser) followedOnlyBy(name, stepType string) bool {
	next := lists.Filter(p.After(name), func(node Node) bool { return slices.Contains(node.Needs, name) })
	return len(next) == 1 && next[0].Type == stepType
}

func (p *parser) indexOf(name string) int { return slices.Index(namesOf(p.Nodes), name) }

func (p *parser) insertAfter(name, stepType string) {
	added := p.newNode(stepType, Limits{})
	added.Needs = []string{name}
	for _, node := range p.Nodes {
		if index := slices.Index(node.Needs, name); index >= 0 {
			node.Needs[index] = added.Name
		}
	}
	p.Nodes = slices.Insert(p.Nodes, p.indexOf(name)+1, added)
}

// insertGateBefore gives one gate to a review and to those that run beside it.
func (p *parser) insertGateBefore(review Node) {
	added, at := p.newNode(Gate, Limits{}), p.indexOf(review.Name)
	added.Needs = p.Nodes[at].Needs
	for index := at; index < len(p.Nodes); index++ {
		if node := &p.Nodes[index]; node.Type == Review && slices.Equal(node.Needs, added.Needs) {
			node.Needs = []string{added.Name}
		}
	}
	p.Nodes = slices.Insert(p.Nodes, at, added)
}

func (p *parser) prepend(stepType string) {
	added := p.newNode(stepType, Limits{})
	for index := range p.Nodes {
		if len(p.Nodes[index].Needs) == 0 {
			p.Nodes[index].Needs = []string{added.Name}
		}
	}
	p.Nodes = slices.Insert(p.Nodes, 0, added)
}

// appendFinalSteps ends the graph in a final gate that follows all else, and one acceptance.
func (p *parser) appendFinalSteps() {
	p.Nodes = slices.DeleteFunc(p.Nodes, func(node Node) bool { return node.Type == Acceptance })
	for _, stepType := range []string{Final, Acceptance} {
		ends := lists.Filter(p.Nodes, func(node Node) bool { return len(p.After(node.Name)) == 0 })
		if len(ends) > 1 || ends[0].Type != stepType {
			added := p.newNode(stepType, Limits{})
			added.Needs = namesOf(ends)
			p.Nodes = append(p.Nodes, added)
		}
	}
}
