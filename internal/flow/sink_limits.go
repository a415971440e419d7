package flow

import (
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/flow/model"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/strs"
)

// These checks cannot be seen to be complete, so they make a flaw medium and do not clear it.

// matchedRow is a fact beside the classes: a stored row has the datum as its id.
const matchedRow = searchedPath << 1

// rowFacts are what it shows of the ids in a filter that it found a row.
func rowFacts(filter *value) []fact {
	facts := idFacts(filter.labels, "")
	for _, o := range filter.objects { // what lies deeper is given to an operator, such as not or contains
		for column, held := range o.parts() {
			if !strings.Contains(column, "__") || namesID(column) { // and so is what Django takes as name__contains
				facts = append(facts, idFacts(held.labels, column)...)
			}
		}
	}
	return facts
}

// idFacts are the facts of a match with a column, for the data that is an id by its own name or by the column's.
func idFacts(labels []label, column string) (facts []fact) {
	for _, l := range labels {
		d := l.datum
		for strs.HasPrefix(d.how, "eq(", "and(") {
			d = d.parent
		}
		if d.how == "" && !l.uncertain() && (namesID(d.name) || namesID(column) && d == l.datum) {
			facts = append(facts, fact{d, matchedRow})
		}
	}
	return facts
}

func namesID(name string) bool { return endsIn(name, "id", "uuid", "pk") }

// isRowClass reports whether a value is one of the project's Django models.
func (m *machine) isRowClass(class *value) bool {
	return len(class.objects) == 1 && class.objects[0].ref.Kind == resolve.Class &&
		slices.Contains(m.index.Supertypes(class.objects[0].ref.Node).Names(), "django.db.models.Model")
}

const (
	clientType = "web.Client"
	// screeningClient is a second name of a client whose transport tests addresses as it connects.
	screeningClient = "web.ScreeningClient"
	// screeningAgent is such a transport in Node, where each request names its own.
	screeningAgent = "web.ScreeningAgent"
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
	if len(url.labels) == 0 || (c.receiver == nil || !slices.Contains(c.receiver.names, screeningClient)) && !slices.ContainsFunc(c.args, holdsScreeningAgent) {
		return url
	}
	return url.withLabels(flagged(url.labels, screened))
}

// holdsScreeningAgent reports whether a request's options name such an agent for both schemes.
func holdsScreeningAgent(options *value) bool {
	screens := func(key string) bool {
		c := options.objects[0].find(key)
		return c != nil && c.value != nil && slices.Contains(c.value.names, screeningAgent)
	}
	return options.isOneObject() && (screens("agent") || screens("httpAgent") && screens("httpsAgent"))
}
