package proof

import (
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/lingflow/lingflow/internal/ir"
)

var variablePattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i:env)\w*(?:\.get)?[.(\[]["']?([A-Z][A-Z_]+)\b(["'],|["']?[)\]]?\s*(?:\|\||\?\?|or\b))?`)
})

// variablesFor returns what a program reads from its environment and would miss there. Each secret
// is the password of lingflow's own account, even one that has a default.
func (w *workspace) variablesFor(l *launcher) (variables []string) {
	for _, file := range w.ownCode(l.root, l.language) {
		for _, match := range variablePattern().FindAllStringSubmatch(file.Source, -1) {
			name, hasDefault := match[1], match[2] != ""
			if value := w.valueOf(name, hasDefault, l.language); value != "" {
				variables = append(variables, name+"="+value)
			}
		}
	}
	return variables
}

func (w *workspace) valueOf(variable string, hasDefault bool, language ir.Language) string {
	ends := func(endings ...string) bool {
		return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix("_"+variable, "_"+ending) })
	}
	switch {
	case ends("PASSWORD", "PASS", "SECRET", "TOKEN", "SECRET_KEY", "API_KEY", "SESSION_KEY", "ADMIN_KEY", "SIGNING_KEY"):
		return w.account.password
	case hasDefault:
		return ""
	case ends("DATABASE_URL", "DATABASE_URI") && language == ir.Python:
		return "sqlite:///" + filepath.Join(w.dir, "lingflow.db")
	case ends("DB", "DATABASE", "DB_PATH", "DB_FILE", "DATABASE_PATH"):
		return filepath.Join(w.dir, "lingflow.db")
	case ends("DIR", "FOLDER"):
		return w.dir
	case variable == "ADDR" || ends("LISTEN_ADDR", "HTTP_ADDR"):
		return "127.0.0.1:" + strconv.Itoa(preferredPort)
	}
	return ""
}
