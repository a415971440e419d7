package flow

import (
	"strings"

	"github.com/lingflow/lingflow/internal/flow/model"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/strs"
)

// respond reports the data in what a handler returns, which the framework sends.
func (m *machine) respond(node ir.Node, handler *model.Handler, result *value) *value {
	switch {
	case m.language == ir.Java:
		m.respondInJava(node, handler.Returns, result)
	case handler.Returns == model.Redirect:
		m.reachSink(node, model.Redirect, m.property(result, "url"))
	case node.Child(ir.Value).Has(ir.Tuple): // a body, a status and headers
		parts, _ := items(result)
		if headers := nth(parts, len(parts)-1); isDictionary(headers) && headers.objects[0].find("Location") != nil {
			m.reachSink(node, model.Redirect, withGuards(m.property(headers, "Location")))
		}
		if !m.declaresPlainText(result) {
			m.sendBody(node, handler.Returns, m.property(result, "0"))
		}
	case len(handler.Keys) > 0: // WSGI's chunks
		if body := m.flat(result); looksLikeHTML(body.text) {
			m.sendBody(node, handler.Returns, body)
		}
	default:
		m.sendBody(node, handler.Returns, result)
	}
	return result.safeFor(handler.Returns)
}

// respondInJava judges a result that is a body, or else the name of a view.
func (m *machine) respondInJava(node ir.Node, class model.Class, result *value) {
	written := node.Enclosing(ir.Func).Child(ir.Result).Child(ir.Type)
	isText := written.Text() == "String"
	if class&model.Redirect == 0 {
		if isText || written.Child(ir.Arg).Text() == "String" && !strs.HasSuffix(written.Text(), "Map", "List", "Set", "Collection", "Iterable", "Page") { // those go as JSON
			m.sendBody(node, class, result)
		}
		return
	}
	m.checkReturnedView(node, result)
	switch {
	case !isText:
	case strings.HasPrefix(result.text, redirectPrefix):
		m.sendBody(node, model.Redirect, result)
	default:
		m.sendBody(node, class&^model.Redirect, result)
	}
}

// sendBody reports the text in a handler's result.
func (m *machine) sendBody(node ir.Node, class model.Class, body *value) {
	text := withoutMappings(textOf(body), body)
	if m.language == ir.Python && (isList(body) || isDictionary(body)) && !looksLikeHTML(body.text) {
		// What may be a list or dictionary is sent as JSON, unless it may be a request's own text instead.
		text = text.keeping(func(l label) bool { return l.safe&model.NoSQL != 0 && l.flags&built == 0 })
	}
	if (body.kind == textual || len(text.labels) > 0) && !m.holds(plainResponse, nil) {
		m.reachSink(node, class, withGuards(text))
	}
}

var (
	plainResponse = model.Condition{Test: model.Marked, Values: []string{"not-html"}}
	htmlResponse  = model.Condition{Test: model.Marked, Values: []string{"html"}}
)

func (m *machine) declaresPlainText(response *value) (found bool) {
	m.reach(response, func(part *value) {
		found = found || strs.HasPrefix(part.text, "text/plain", "application/json")
	})
	return found
}
