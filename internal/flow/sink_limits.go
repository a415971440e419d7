package flow

import (
	"cmp"
	"slices"

	"github.com/lingflow/lingflow/internal/flow/model"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/strs"
)

// These checks cannot be seen to be complete, so they make a flaw medium and do not clear it.

// matchedRow is a fact beside the classes: a stored row has the datum as its id.
const matchedRow = searchedPath << 1

// rowFacts are what it shows of the ids in a filter that it found a row.
func rowFacts(filter *value) (facts []fact) {
	labels := filter.labels
	for _, o := range filter.objects { // what lies deeper is given to an operator, such as not or contains
		for _, held := range o.parts() {
			labels = joinLabels(labels, cmp.Or(held, unknown).labels)
		}
	}
	for _, l := range labels {
		d := l.datum
		for strs.HasPrefix(d.how, "eq(", "and(") {
			d = d.parent
		}
		if d.how == "" && endsIn(d.name, "id", "uuid") {
			facts = append(facts, fact{d, matchedRow})
		}
	}
	return facts
}

const (
	clientType = "web.Client"
	// screeningClient is a second name of a client whose transport tests addresses as it connects.
	screeningClient = "web.ScreeningClient"
)

// withTransport returns a call's result, marked if it is a client that was given such a transport.
func (m *machine) withTransport(c *call, result *value) *value {
	if c.named == nil || !slices.Contains(result.names, clientType) {
		return result
	}
	transport := m.property(c.named, "transport")
	if len(transport.objects) != 1 || !transport.objects[0].ref.Node.OK() || !transport.objects[0].ref.Node.Any(m.screensAddress) {
		return result
	}
	result = result.clone()
	result.names = append(slices.Clip(result.names), screeningClient)
	return result
}

func (m *machine) screensAddress(node ir.Node) bool {
	if node.Kind() != ir.Member {
		return false
	}
	rule, found := m.models.Propagators.First(nil, node.Text())
	return found && rule.Op == model.Screen
}

// throughClient returns the data in a URL as it is for the client that a call uses.
func throughClient(c *call, url *value) *value {
	if c.receiver == nil || !slices.Contains(c.receiver.names, screeningClient) {
		return url
	}
	return url.withLabels(flagged(url.labels, screened))
}
