package database

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/lingflow/lingflow/internal/userconfig"
)

// URLVariable replaces the URL in the user's configuration.
const URLVariable = "LINGFLOW_DATABASE_URL"

const (
	defaultLease   = 30 * time.Second
	minLease       = time.Second
	connectTimeout = 10 * time.Second
)

// Settings is the "database" section of the user's configuration.
type Settings struct {
	URL string `yaml:"url"`
	// Remote names the git remote through which machines exchange code.
	Remote string `yaml:"remote"`
	// Lease is how long a process may be silent before its runs move to another.
	Lease time.Duration `yaml:"lease"`
}

// LoadSettings reads the user's configuration and environment. Without a URL, runs stay on this machine.
func LoadSettings() (Settings, error) {
	var s Settings
	if err := userconfig.Section("database", &s); err != nil { // it may quote what was typed
		return s, errors.New(regexp.MustCompile(`(?i)(://|password\s*=).*`).ReplaceAllString(err.Error(), "${1}..."))
	}
	s.URL = strings.TrimSpace(cmp.Or(os.Getenv(URLVariable), s.URL))
	s.Remote, s.Lease = cmp.Or(s.Remote, "origin"), cmp.Or(s.Lease, defaultLease)
	if s.Lease < minLease {
		return s, fmt.Errorf("database.lease must be at least %s", minLease)
	}
	return s, nil
}

// parse never quotes the URL, and refuses one in which part of the password
// could be taken for a host or a database, which errors do name.
func (s Settings) parse() (*pgxpool.Config, error) {
	scheme, rest, _ := strings.Cut(s.URL, "://")
	login, address, hasLogin := strings.Cut(rest, "@")
	ambiguous := hasLogin && (strings.ContainsAny(login, "/?#") || strings.Contains(address, "@"))
	config, err := pgxpool.ParseConfig(s.URL)
	if err != nil || ambiguous || (scheme != "postgres" && scheme != "postgresql") {
		return nil, fmt.Errorf("the URL in %s or database.url cannot be used; write it as postgres://USER:PASSWORD@HOST:PORT/DATABASE, "+
			"with any @ / ? # or %% in the password percent-encoded, and check the files that it names", URLVariable)
	}
	config.ConnConfig.ConnectTimeout = cmp.Or(config.ConnConfig.ConnectTimeout, connectTimeout)
	config.ConnConfig.RuntimeParams["application_name"] = "lingflow"
	return config, nil
}
