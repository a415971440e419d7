package flow

import (
	"path"
	"strings"

	"github.com/lingflow/lingflow/internal/flow/model"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/strs"
)

// checkMapper reports the data that a MyBatis mapper pastes into its SQL with ${...},
// in an annotation of the method or in the mapper's XML file, and that JDBI pastes in for @Define.
func (m *machine) checkMapper(c *call) {
	if m.language != ir.Java || c.node.Kind() != ir.Call || c.receiver == nil || len(c.receiver.objects) == 0 || len(m.flatAll(c.args).labels) == 0 {
		return
	}
	for _, method := range m.index.Targets(c.node).Nodes(resolve.Function) {
		m.checkDefined(method, c)
		file, arguments := method.File(), m.mapperArguments(method, c)
		for decorator := range method.Each(ir.Decorator) {
			if strs.OneOf(decorator.SimpleName(), "Select", "Insert", "Update", "Delete") {
				m.checkPasted(site{path: file.Path, text: file.Text, span: decorator.Span(), node: method}, arguments, c)
			}
		}
		for _, candidate := range mapperPaths(file.Path) {
			if source := m.index.Consult(candidate); source != nil {
				m.checkPasted(site{path: candidate, text: source.Text(), span: statementOf(source.Text().Source, method.Text())}, arguments, c)
			}
		}
	}
}

func (m *machine) checkDefined(method ir.Node, c *call) {
	for i, arg := range c.args {
		if param := method.Nth(ir.Parameter, i); param.DecoratorNamed("Define", "DefineList").OK() {
			at := siteOf(param)
			at.name = "the mapper " + c.name
			m.recordSink(at, model.SQL, withStep(m.concat(unknown, m.typed(arg, param.Child(ir.Type))), c.node, passed))
		}
	}
}

// mapperArguments returns the values whose members a statement can name.
func (m *machine) mapperArguments(method ir.Node, c *call) []*value {
	byName := &object{shape: dictionary}
	for i, arg := range c.args {
		param := method.Nth(ir.Parameter, i)
		name := param.Text()
		if renamed := param.Child(ir.Decorator).Child(ir.Arg); renamed.Kind() == ir.String {
			name = renamed.Text()
		}
		m.store(byName, name, m.typed(arg, param.Child(ir.Type)), true)
	}
	if len(c.args) == 1 {
		return []*value{objectValue(byName), byName.fields.entries[0].item.value}
	}
	return []*value{objectValue(byName)}
}

// checkPasted reports each ${...} of a statement that names untrusted data.
func (m *machine) checkPasted(statement site, arguments []*value, c *call) {
	for start := statement.span.Start; ; {
		before, rest, _ := strings.Cut(statement.text.Source[start:statement.span.End], "${")
		name, _, closed := strings.Cut(rest, "}")
		if !closed {
			return
		}
		at := statement
		at.span.Start = start + uint32(len(before))
		at.span.End, at.name = at.span.Start+uint32(len("${}")+len(name)), "the mapper "+c.name
		if pasted := m.templateValue(arguments, strings.Split(strings.TrimSpace(name), "."), c.node); pasted != nil {
			m.recordSink(at, model.SQL, withStep(m.concat(unknown, pasted), c.node, passed))
		}
		start = at.span.End
	}
}

// statementOf returns the span of the XML statement with an id, which is empty if there is none.
func statementOf(xml, id string) ir.Span {
	start := strings.Index(xml, ` id="`+id+`"`)
	if start < 0 {
		return ir.Span{}
	}
	tag, _, _ := strings.Cut(xml[strings.LastIndexByte(xml[:start], '<')+1:], " ")
	return ir.Span{Start: uint32(start), End: uint32(start + max(0, strings.Index(xml[start:], "</"+tag)))}
}

// mapperPaths returns where a mapper interface's XML is by convention.
func mapperPaths(source string) []string {
	name := strings.TrimSuffix(path.Base(source), ".java") + ".xml"
	paths := []string{path.Join(path.Dir(source), name)}
	main, packages, standard := strings.Cut("/"+path.Dir(source), "/java/")
	if !standard {
		return paths
	}
	parent := path.Base(path.Dir(packages))
	for _, folder := range []string{packages, "mapper", "mappers", "mapping", "mybatis", "mybatis/mapper", "dao", "mapper/" + parent} {
		paths = append(paths, path.Join(".", main, "resources", folder, name))
	}
	return paths
}
