package manifest

import (
	"cmp"
	"encoding/xml"
	"io"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"

	"github.com/lingflow/lingflow/internal/ir"
)

type artifact struct {
	Group   string `xml:"groupId"`
	ID      string `xml:"artifactId"`
	Version string `xml:"version"`
	Scope   string `xml:"scope"`
	line    int
}

// UnmarshalXML notes where the element starts.
func (a *artifact) UnmarshalXML(decoder *xml.Decoder, start xml.StartElement) error {
	type plain artifact
	a.line, _ = decoder.InputPos()
	return decoder.DecodeElement((*plain)(a), &start)
}

func pom(_ string, text *ir.Text) (found []Dependency, err error) {
	var project struct {
		Parent     []artifact `xml:"parent"`
		Direct     []artifact `xml:"dependencies>dependency"`
		InProfiles []artifact `xml:"profiles>profile>dependencies>dependency"`
		Properties struct {
			All []struct {
				XMLName xml.Name
				Value   string `xml:",chardata"`
			} `xml:",any"`
		} `xml:"properties"`
	}
	decoder := xml.NewDecoder(strings.NewReader(text.Source))
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	if err := decoder.Decode(&project); err != nil {
		return nil, err
	}
	var pairs []string
	for _, property := range project.Properties.All {
		pairs = append(pairs, "${"+property.XMLName.Local+"}", property.Value)
	}
	properties := strings.NewReplacer(pairs...)
	value := func(written string) string { return strings.TrimSpace(properties.Replace(written)) }
	for _, a := range slices.Concat(project.Parent, project.Direct, project.InProfiles) {
		found = append(found, Dependency{Name: value(a.Group) + ":" + value(a.ID), Version: value(a.Version), Line: a.line, Development: value(a.Scope) == "test"})
	}
	return found, nil
}

// gradleDependency matches both notations: "group:name:version", and group: …, name: …, version: ….
var gradleDependency = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)(?:^|[{;])[ \t]*(\w*(?:[iI]mplementation|[aA]pi|[cC]ompile|[rR]untime|[pP]rocessor|kapt|development)(?:Only)?)[\s(]+(?:\w*[pP]latform\s*\(\s*)?` +
		`(?:["']([\w.-]+):([\w.-]+)(?::([^"':@]+))?|group\s*[:=]\s*["']([\w.-]+)["'],\s*name\s*[:=]\s*["']([\w.-]+)["'](?:,\s*version\s*[:=]\s*["']([^"']+))?)`)
})

func gradle(_ string, text *ir.Text) (found []Dependency, err error) {
	pattern := gradleDependency()
	for _, match := range pattern.FindAllStringSubmatchIndex(text.Source, -1) {
		expand := func(template string) string { return string(pattern.ExpandString(nil, template, text.Source, match)) }
		found = append(found, Dependency{
			Name: expand("${2}${5}:${3}${6}"), Version: expand("${4}${7}"), Line: text.LineOf(uint32(match[2])),
			Development: strings.Contains(strings.ToLower(expand("$1")), "test"),
		})
	}
	return found, nil
}

func gradleCatalog(_ string, text *ir.Text) (found []Dependency, err error) {
	var catalog struct{ Versions, Libraries map[string]any }
	if err := toml.Unmarshal([]byte(text.Source), &catalog); err != nil {
		return nil, err
	}
	for alias, entry := range catalog.Libraries {
		coordinates := cmp.Or(textAt(entry), textAt(entry, "module"), textAt(entry, "group")+":"+textAt(entry, "name"))
		group, rest, _ := strings.Cut(coordinates, ":")
		name, version, _ := strings.Cut(rest, ":")
		version = cmp.Or(version, textAt(entry, "version"), textAt(catalog.Versions, textAt(entry, "version", "ref")))
		found = append(found, Dependency{Name: group + ":" + name, Version: version, Line: lineOfKey(text, "libraries", alias)})
	}
	return found, nil
}
