package sandbox

import (
	"fmt"
	"strings"
)

// seatbeltProfile writes a plan as a profile for macOS's sandbox-exec, in which the last matching rule wins.
func seatbeltProfile(p *plan) string {
	rules := []string{
		"(version 1)", "(allow default)", "(deny file-write*)", "(deny appleevent-send)", "(deny lsopen)",
		`(allow file-write* (literal "/dev/null") (literal "/dev/zero") (literal "/dev/ptmx") (subpath "/dev/fd") (regex #"^/dev/ttys"))`,
		"(deny signal)", "(allow signal (target same-sandbox))", "(deny network-outbound)",
	}
	if p.Network {
		rules = append(rules, `(allow network-outbound (remote ip) (literal "/private/var/run/mDNSResponder"))`)
	} else {
		rules = append(rules, `(allow network-outbound (remote ip "localhost:*"))`, `(deny mach-lookup (global-name "com.apple.SecurityServer"))`)
	}
	for _, m := range p.Mounts {
		switch m.Kind {
		case scratch, mask:
			rules = append(rules, seatbeltRule("deny file-read-data file-write*", m.Path))
		case readOnly, throwaway:
			rules = append(rules, seatbeltRule("allow file-read-data", m.Path))
		case readWrite:
			rules = append(rules, seatbeltRule("allow file-read-data file-write* network-outbound", m.Path))
		case protect:
			rules = append(rules, seatbeltRule("deny file-write*", resolve(m.Path)))
		}
	}
	return strings.Join(rules, "\n")
}

func seatbeltRule(action, path string) string {
	return fmt.Sprintf(`(%s (subpath "%s"))`, action, strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(path))
}
