package sandbox

import (
	"errors"
	"os"
	"syscall"
)

const (
	hasMounts   = false
	sandboxExec = "/usr/bin/sandbox-exec"
)

func self() string {
	path, _ := os.Executable() // starting the empty path reports the failure
	return path
}

func wrapper(p *plan) []string { return []string{sandboxExec, "-p", seatbeltProfile(p)} }

func addNamespaces(*syscall.SysProcAttr, *plan) {}

func isolate(p *plan) ([]int, error) {
	if !p.Disabled && !exists(sandboxExec) {
		return nil, unsupported{errors.New(sandboxExec + " is missing")}
	}
	return nil, os.Chdir(p.Dir)
}

// watchUsage never returns: memory and processes are not limited on macOS.
func watchUsage(*plan) Limit { select {} }

func protections() []Protection {
	return []Protection{
		{"files", true, "sandbox-exec limits writes to the workspace, a temp and a cache (untested on macOS)"},
		{"credentials", true, "project code gets a cleared environment and cannot read your home (untested on macOS)"},
		{"processes", false, "memory and processes are not limited, and a daemon can outlive lingflow"},
		{"loopback", false, "project code shares your loopback, and reaches every local server"},
	}
}

func remedy() string { return "It needs sandbox-exec, which cannot start inside another sandbox." }

// watching needs seccomp.
type watching struct{}

func (p *plan) conductSoFar() Conduct {
	if p.Disabled {
		return Conduct{}
	}
	return Conduct{Unwatched: "macOS does not show refused writes"}
}
