package construct

import (
	"encoding/xml"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/strs"
)

// option is a key's value in a file of settings. The key has those around it before it, joined by dots.
type option struct {
	key, value string
	line       int
}

// checkConfiguration judges a file that is not in a subject language.
func checkConfiguration(source *project.Source) (findings []finding.Finding) {
	text, base := source.Text(), path.Base(source.Path)
	at := func(line int) finding.Place { return finding.In(source.Path, text, text.LineSpan(line)) }
	if strs.PhraseOf(source.Path).Has("dev development local test testing example examples sample samples docs demo ci override") {
		return nil
	}
	var options []option
	switch extension := path.Ext(base); {
	case extension == ".sql":
		if offset := insertedPassword(text.Source); offset >= 0 {
			return []finding.Finding{defaultAccount.In(at(text.LineOf(uint32(offset))), fixedAccount)}
		}
	case extension == ".xml" && strs.Contains(text.Source, "<web-app", "<struts", "schema/security"):
		options = xmlOptions(text)
	case strs.OneOf(extension, ".properties", ".yml", ".yaml") && strs.ContainsFold(base, "application", "bootstrap", "struts", "compose"),
		base == "Dockerfile", base == ".flaskenv":
		options = lineOptions(text)
	}
	for _, o := range options {
		for _, e := range configurationCatalog().settings[ir.LastPart(o.key)] {
			if slices.ContainsFunc(e.Set, func(key string) bool { return strings.HasSuffix("."+o.key, "."+key) }) && slices.Contains(e.Is, strings.ToLower(o.value)) {
				findings = append(findings, e.rule.In(at(o.line), e.Say))
			}
		}
	}
	return findings
}

// relaxed spells a key as Spring matches it: in any case, with or without dashes and underscores.
func relaxed(key string) string {
	return strings.ToLower(strings.ReplaceAll(strings.ReplaceAll(key, "-", ""), "_", ""))
}

// lineOptions reads properties, YAML's block mappings, and NAME=value in container files. It stops
// at a second YAML document, which is a profile's.
func lineOptions(text *ir.Text) (options []option) {
	type level struct {
		indent int
		key    string
	}
	var open []level
	for number := 1; number <= text.LineCount(); number++ {
		line := text.Line(number)
		if strings.HasPrefix(line, "---") && len(options) > 0 {
			break
		}
		content := strings.TrimLeft(line, " \t-")
		indent := len(line) - len(content)
		content, _, _ = strings.Cut(strings.TrimPrefix(content, "ENV "), " #")
		split := strings.IndexAny(content, "=: ")
		if split < 0 || content[0] == '#' {
			continue
		}
		for len(open) > 0 && open[len(open)-1].indent >= indent {
			open = open[:len(open)-1]
		}
		key := relaxed(strings.Trim(content[:split], `"'`))
		if len(open) > 0 {
			key = open[len(open)-1].key + "." + key
		}
		open = append(open, level{indent, key})
		options = append(options, option{key, strings.Trim(content[split+1:], " \t=:\"'[]"), number})
	}
	return options
}

// keyParts is how many of the elements around a text make up its key. No known key has more.
const keyParts = 4

// xmlOptions reads elements' texts and attributes, and the pairs of a name and a value. It ends at the first error.
func xmlOptions(text *ir.Text) (options []option) {
	decoder := xml.NewDecoder(strings.NewReader(text.Source))
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	var open []string
	var name string // of the last <param-name>
	for {
		start := decoder.InputOffset()
		token, err := decoder.Token()
		if err != nil {
			return options
		}
		add := func(key, value string) {
			options = append(options, option{relaxed(key), strings.TrimSpace(value), text.LineOf(uint32(start))})
		}
		switch token := token.(type) {
		case xml.StartElement:
			open = append(open, token.Name.Local)
			attributes := map[string]string{}
			for _, attribute := range token.Attr {
				attributes[attribute.Name.Local] = attribute.Value
				add(token.Name.Local+"."+attribute.Name.Local, attribute.Value)
			}
			add(attributes["name"], attributes["value"])
		case xml.EndElement:
			open = open[:len(open)-1]
		case xml.CharData:
			switch key := strings.Join(open[max(0, len(open)-keyParts):], "."); ir.LastPart(key) {
			case "param-name":
				name = strings.TrimSpace(string(token))
			case "param-value":
				add(name, string(token))
			default:
				add(key, string(token))
			}
		}
	}
}
