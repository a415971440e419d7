package sandbox

import (
	"context"
	"fmt"
	"maps"
	"slices"
)

// Report says what the sandbox protects on this system.
type Report struct {
	// Usable says whether commands will run. With the sandbox off, they do.
	Usable   bool `json:"usable"`
	Disabled bool `json:"disabled"`
	// Problem has the cause and the remedy where commands will not run.
	Problem     string       `json:"problem,omitempty"`
	Protections []Protection `json:"protections"`
}

// Protection is one promise of the sandbox.
type Protection struct {
	Name   string `json:"name"`
	Holds  bool   `json:"holds"`
	Detail string `json:"detail"`
}

// Probe starts a sandbox to see whether it works, and runs nothing of a project's.
func Probe(ctx context.Context, options Options) Report {
	result, err := Run(ctx, Command{Args: []string{"/bin/sh", "-c", ":"}, Options: options})
	if err == nil && result.ExitCode != 0 {
		err = unavailable(fmt.Sprintf("a shell in it ended with status %d: %s", result.ExitCode, result.Stderr))
	}
	if err != nil {
		return Report{Problem: err.Error()}
	}
	settings, _ := loadSettings(options) // Run has just read them
	if settings.Disabled {
		off := Protection{"isolation", false, "turned off by a flag or by your configuration"}
		return Report{Usable: true, Disabled: true, Protections: []Protection{off}}
	}
	return Report{Usable: true, Protections: append(protections(), settings.networkProtection(), conductProtection(ctx, options))}
}

func conductProtection(ctx context.Context, options Options) Protection {
	result, err := Run(ctx, Command{Args: []string{"/bin/sh", "-c", ":"}, Options: options, Profile: Agent})
	switch {
	case err != nil:
		return Protection{"conduct", false, err.Error()}
	case result.Conduct.Unwatched != "":
		return Protection{"conduct", false, "an agent's write outside its workspace is refused, but not noticed: " + result.Conduct.Unwatched}
	}
	return Protection{"conduct", true, "an agent that tries to write outside its workspace is sent back"}
}

func (s Settings) networkProtection() Protection {
	if s.AllowNetwork {
		return Protection{"network", false, "allowed by a flag or by your configuration"}
	}
	detail := "project code reaches only loopback"
	for _, name := range slices.Sorted(maps.Keys(s.Ports)) {
		detail += fmt.Sprintf(", and %s on your port %d", name, s.Ports[name])
	}
	return Protection{"network", true, detail}
}

func unavailable(cause string) error {
	return fmt.Errorf("%w: %s. %s To run project code and agents unprotected, pass --no-sandbox, "+
		"or set sandbox.disabled in your own config.yaml", ErrUnavailable, cause, remedy())
}
