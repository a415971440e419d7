package sandbox

import (
	"fmt"
	"os"
	"strings"
)

func protections() []Protection {
	abi := landlockABI()
	sockets := Protection{"sockets", true, "Unix sockets made outside the sandbox are closed"}
	if abi < abiUnixSockets {
		sockets = Protection{"sockets", false, fmt.Sprintf(
			"sockets in /run are hidden, but those in visible folders are open: Landlock is at version %d, and closes them from %d", abi, abiUnixSockets)}
	}
	return []Protection{
		{"files", true, "only the workspace, a private temp and a private cache can be written"},
		{"credentials", true, "project code gets a cleared environment and an empty home"},
		{"processes", true, "time, memory, processes and output are limited, and all ends with lingflow"},
		sockets,
	}
}

// remedy names the setting that most likely forbids user namespaces.
func remedy() string {
	for _, known := range []struct{ setting, bad, good string }{
		{"kernel.apparmor_restrict_unprivileged_userns", "1", "0"},
		{"kernel.unprivileged_userns_clone", "0", "1"},
		{"user.max_user_namespaces", "0", "15000"},
	} {
		value, _ := os.ReadFile("/proc/sys/" + strings.ReplaceAll(known.setting, ".", "/")) // few kernels have all three
		if strings.TrimSpace(string(value)) == known.bad {
			return fmt.Sprintf("Allow user namespaces with: sudo sysctl %s=%s.", known.setting, known.good)
		}
	}
	return "It needs Linux 5.12 with user namespaces, and cannot start inside another sandbox. In Docker, add --security-opt for each of " +
		"seccomp=unconfined, apparmor=unconfined and systempaths=unconfined."
}
