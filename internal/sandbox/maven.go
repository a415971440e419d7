package sandbox

import (
	"encoding/xml"
	"net/url"
	"os"
	"strings"
)

// mavenSettings is the part of settings.xml that an offline build needs: Maven
// refuses a stored artifact unless it knows the repository that it came from.
// Servers, proxies and properties, where passwords are, are left out.
type mavenSettings struct {
	XMLName         xml.Name          `xml:"settings"`
	LocalRepository string            `xml:"localRepository,omitempty"`
	Mirrors         []mavenRepository `xml:"mirrors>mirror"`
	Profiles        []struct {
		ID                 string            `xml:"id"`
		Active             bool              `xml:"activation>activeByDefault"`
		Repositories       []mavenRepository `xml:"repositories>repository"`
		PluginRepositories []mavenRepository `xml:"pluginRepositories>pluginRepository"`
	} `xml:"profiles>profile"`
	ActiveProfiles []string `xml:"activeProfiles>activeProfile"`
}

type mavenRepository struct {
	ID       string    `xml:"id"`
	MirrorOf string    `xml:"mirrorOf,omitempty"`
	URL      publicURL `xml:"url"`
}

// publicURL is an address without its user, password and query.
type publicURL string

func (p *publicURL) UnmarshalText(text []byte) error {
	*p = "https://repository.invalid/"
	if address, err := url.Parse(strings.TrimSpace(string(text))); err == nil {
		address.User, address.RawQuery = nil, ""
		*p = publicURL(address.String())
	}
	return nil
}

func readMavenSettings(file string) (settings mavenSettings, ok bool) {
	text, err := os.ReadFile(file)
	ok = err == nil && xml.Unmarshal(text, &settings) == nil
	settings.XMLName = xml.Name{}
	return settings, ok
}
