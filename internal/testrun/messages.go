package testrun

import (
	"regexp"
	"strings"
	"sync"

	"github.com/lingflow/lingflow/internal/redact"
)

const maxMessage = 4000

// foreignFrame is a line of a stack that lies in a runner or a library, and would crowd out the project's.
var foreignFrame = pattern(`\n\s+at (.*(node_modules/|\bnode:|\(<anonymous>\))|org\.junit\.|java\.base/|org\.apache\.maven\.).*`)

var colour = pattern("\x1b\\[[0-9;]*m")

// clean makes a runner's words fit to store and show.
func (u *unit) clean(message string) string {
	message = redact.Text(strings.TrimSpace(u.withoutPaths(foreignFrame().ReplaceAllString(withoutColour(message), ""))))
	if len(message) > maxMessage {
		message = message[:maxMessage/2] + "\n...\n" + message[len(message)-maxMessage/2:]
	}
	return strings.ToValidUTF8(message, "")
}

// withoutPaths takes out the paths that differ from run to run.
func (u *unit) withoutPaths(text string) string {
	s := u.session
	return strings.NewReplacer("file://"+s.Dir+"/", "", s.Dir+"/", "", s.Dir, ".", s.scratch+"/", "").Replace(text)
}

func withoutColour(text string) string { return colour().ReplaceAllString(text, "") }

// pattern returns a regular expression that is compiled when it is first used.
func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
