package flow

import (
	"slices"
	"strconv"
	"strings"

	"github.com/lingflow/lingflow/internal/flow/model"
	"github.com/lingflow/lingflow/internal/ir"
)

// sourceLabels returns the label of a source's data. One name is one datum, wherever it is read.
func (m *machine) sourceLabels(source *model.Source, name string, node ir.Node) []label {
	if m.sources[name] == nil {
		m.sources[name] = newDatum(source.Origin, "", nil)
		m.sources[name].mapping, m.sources[name].captures = source.Fields, source.Captures
	}
	m.metRequest = m.metRequest || source.Origin < model.Local
	return []label{{datum: m.sources[name], trace: &step{node: node}, safe: source.Safe, flags: leading}}
}

// labelIfSource returns a library's value, labelled if the models name it as a source.
func (m *machine) labelIfSource(v *value, node ir.Node) *value {
	for _, name := range v.names {
		if source, found := m.models.Sources.Named(name); found && source.Into == nil && !m.anyHolds(source.Unless, nil) && !m.holdsPartOf(v, name) {
			v = v.withLabels(joinLabels(v.labels, m.sourceLabels(source, name, node)))
			v.static = false
		}
	}
	return v
}

// holdsPartOf reports whether a value was taken out of a source, whose name it keeps. Labelled
// again, it would stand for all of that source, and so would a guard on it.
func (m *machine) holdsPartOf(v *value, source string) bool {
	_, call := model.Split(source)
	return slices.ContainsFunc(v.labels, func(l label) bool { return l.datum.root() == m.sources[source] || l.datum.root() == m.sources[call] })
}

func (m *machine) parameterLabels(source *model.Source, param ir.Node) []label {
	labels := m.sourceLabels(source, param.File().Path+"#"+strconv.Itoa(param.ID()), param)
	labels[0].datum.name = param.Text()
	return labels
}

func (m *machine) isRequest(v *value) bool {
	return slices.ContainsFunc(v.names, func(name string) bool { return m.models.RequestTypes[name] })
}

func (m *machine) annotatedSource(param ir.Node) *model.Source {
	for decorator := range param.Each(ir.Decorator) {
		if source, found := findEntry(m, &m.models.Annotations, decorator.Uncalled()); found {
			return source
		}
	}
	return nil
}

func (m *machine) fromSource(c *call, result *value) *value {
	source, found := m.models.Sources.First(c.owners, c.name)
	if !found || m.anyHolds(source.Unless, c) {
		return result
	}
	if c.receiver != nil && len(c.receiver.labels) > 0 && source.Into == nil && len(result.labels) > 0 && result.labels[0].datum.origin != model.Parameter {
		return result // it is a part of what was labelled already
	}
	labels := m.resultOf(source, c)
	if source.Into == nil {
		read := result.widened().clone()
		read.labels, read.verbatim = labels, true
		return withGuards(m.conformed(read, m.validatorOf(c)))
	}
	for _, slot := range source.Into {
		data := labelled(labels)
		if m.language == ir.Go && strings.Contains(c.name, "Bind") {
			data = m.conformed(data, tagSchema(deref(nth(c.args, 0)), "binding"))
		}
		m.fillArguments(c, slot, data)
	}
	return result
}

func (m *machine) resultOf(source *model.Source, c *call) []label {
	labels := partOf(m.sourceLabels(source, c.name, c.node), m.callKey(c))
	labels[0].datum.mapping = source.Fields
	return labels
}

// inheritedSource labels a member that a library's base class fills from the request,
// as a form does its cleaned data, even if some other method assigns it too.
func (m *machine) inheritedSource(o *object, name string, v *value, node ir.Node) *value {
	if c := o.find(name); o.open && m.language == ir.Python && (c == nil || c.value == nil) {
		for _, base := range m.index.Supertypes(o.ref.Node).Names() {
			inherited := m.memberName(m.spell(base), name)
			if _, found := m.models.Sources.Named(inherited); found {
				v = join(v, m.external(inherited, false))
			}
		}
	}
	if v = m.labelIfSource(v, node); len(v.labels) == 0 || m.language != ir.Python {
		return v
	}
	return m.conformed(v, m.classSchema(o.ref.Node, 0))
}

// labelsOrStored returns a value's labels, and counts one that has none as stored data,
// which somebody once typed, unless it is a constant or a number.
func (m *machine) labelsOrStored(v *value, at ir.Node) []label {
	if len(v.labels) > 0 || v.fixed || v.kind == numeric || v.kind == boolean || v.static {
		return v.labels
	}
	return flagged(m.sourceLabels(&model.Source{Origin: model.Stored}, "stored "+strconv.Itoa(at.ID()), at), unknownOrigin)
}
