package sandbox

import (
	landlock "github.com/landlock-lsm/go-landlock/landlock/syscall"
	"golang.org/x/sys/unix"
)

// The versions of Landlock that brought what we use.
const (
	abiRename      = 2 // before it, Landlock forbids every move between folders
	abiTruncate    = 3
	abiScopes      = 6
	abiUnixSockets = 9
)

func landlockABI() int {
	version, err := landlock.LandlockGetABIVersion()
	if err != nil {
		return 0
	}
	return version
}

// applyLandlock is a second wall behind the read-only mounts. It also stops what
// they do not: mounting, and connecting to a Unix socket that was made outside.
func applyLandlock(mounts []mount) error {
	abi := landlockABI()
	if abi < abiRename {
		return nil
	}
	const readRights = landlock.AccessFSExecute | landlock.AccessFSReadFile | landlock.AccessFSReadDir
	rules := landlock.RulesetAttr{HandledAccessFS: (landlock.AccessFSRefer<<1 - 1) &^ readRights}
	if abi >= abiTruncate {
		rules.HandledAccessFS |= landlock.AccessFSTruncate
	}
	if abi >= abiScopes {
		rules.Scoped = landlock.ScopeAbstractUnixSocket
	}
	if abi >= abiUnixSockets {
		rules.HandledAccessFS |= landlock.AccessFSResolveUnix
	}
	ruleset, err := landlock.LandlockCreateRuleset(&rules, 0)
	if err != nil {
		return err
	}
	defer unix.Close(ruleset)
	writable := []string{"/dev", "/proc"}
	for _, m := range mounts {
		if m.Kind == scratch || m.Kind == readWrite || m.Kind == throwaway {
			writable = append(writable, m.Path)
		}
	}
	for _, path := range writable {
		if err := allowBeneath(ruleset, path, rules.HandledAccessFS&^landlock.AccessFSResolveUnix); err != nil {
			return err
		}
	}
	return landlock.LandlockRestrictSelf(ruleset, 0)
}

func allowBeneath(ruleset int, path string, rights uint64) error {
	file, err := unix.Open(path, unix.O_PATH|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil // a later mount has covered the path, so there is nothing to allow
	}
	defer unix.Close(file)
	if !isFolder(file) {
		rights &= landlock.AccessFSWriteFile | landlock.AccessFSTruncate
	}
	return landlock.LandlockAddPathBeneathRule(ruleset, &landlock.PathBeneathAttr{AllowedAccess: rights, ParentFd: file}, 0)
}
