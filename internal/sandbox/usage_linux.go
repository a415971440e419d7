package sandbox

import (
	"bytes"
	"fmt"
	"os"
	"strconv"
	"time"

	"golang.org/x/sys/unix"
)

const usageInterval = 100 * time.Millisecond

// watchUsage returns once the command is over a limit. It looks from time to time,
// as cgroups are closed to most users, and a limit on address space breaks Go,
// Java and Node, which reserve far more than they use.
func watchUsage(p *plan) Limit {
	for {
		time.Sleep(usageInterval)
		processes := sandboxed()
		switch {
		case len(processes) > p.Limits.Processes:
			return ProcessLimit
		// The quick figure counts a page once for each fork that shares it.
		case sum(processes, privateMemory) > p.Limits.Memory && sum(processes, proportionalMemory) > p.Limits.Memory:
			return MemoryLimit
		}
	}
}

// sandboxed returns the folders in /proc of the command's processes.
func sandboxed() []string {
	entries, _ := os.ReadDir("/proc") // a failed look is made up for by the next
	var folders []string
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err == nil && pid != os.Getpid() && (os.Getpid() == 1 || inOurSession(pid)) {
			folders = append(folders, "/proc/"+entry.Name())
		}
	}
	return folders
}

func inOurSession(pid int) bool {
	session, err := unix.Getsid(pid)
	return err == nil && session == os.Getpid()
}

func sum(processes []string, measure func(string) int64) (total int64) {
	for _, process := range processes {
		total += measure(process)
	}
	return total
}

func privateMemory(process string) int64 {
	status, _ := os.ReadFile(process + "/status") // the process may have ended
	return kilobytes(status, "RssAnon:") + kilobytes(status, "RssShmem:")
}

func proportionalMemory(process string) int64 {
	rollup, err := os.ReadFile(process + "/smaps_rollup")
	if err != nil {
		return privateMemory(process)
	}
	return kilobytes(rollup, "Pss_Anon:") + kilobytes(rollup, "Pss_Shmem:")
}

// kilobytes returns, in bytes, the figure after a label.
func kilobytes(table []byte, label string) (figure int64) {
	_, rest, _ := bytes.Cut(table, []byte("\n"+label))
	_, _ = fmt.Sscan(string(rest), &figure) // a zombie has no figures
	return figure << 10
}
