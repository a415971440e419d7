package userconfig_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/lingflow/lingflow/internal/testenv"
	"github.com/lingflow/lingflow/internal/userconfig"
)

func TestSectionReadsItsOwnKeyAndRefusesUnknownOnes(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("XDG_CONFIG_HOME", "relative") // which would lie in the repository, so it is ignored
	for text, want := range map[string]string{
		"":                                       "default <nil>",
		"agents: {other: 1}":                     "default <nil>",
		"agents: {other: 1}\nsandbox: {name: a}": "a <nil>",
		"sandbox: {name: a}\nsandbx: {}":         `config.yaml:2: unknown key "sandbx"`,
	} {
		testenv.Write(t, home, map[string]string{".config/lingflow/config.yaml": text})
		section := struct {
			Name string `yaml:"name"`
		}{"default"}
		err := userconfig.Section("sandbox", &section)
		if got := fmt.Sprintln(section.Name, err); !strings.Contains(got, want) {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}
