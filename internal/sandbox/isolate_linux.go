package sandbox

import (
	"fmt"
	"math"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

const hasMounts = true

// self is the running binary, even after its file has been replaced.
func self() string { return "/proc/self/exe" }

func wrapper(*plan) []string { return nil }

// addNamespaces keeps the user's ids, so that files and /etc/passwd mean the same inside.
func addNamespaces(attributes *syscall.SysProcAttr, p *plan) {
	attributes.Cloneflags = unix.CLONE_NEWUSER | unix.CLONE_NEWNS | unix.CLONE_NEWPID | unix.CLONE_NEWIPC
	if !p.Network {
		attributes.Cloneflags |= unix.CLONE_NEWNET
	}
	attributes.UidMappings = []syscall.SysProcIDMap{{ContainerID: os.Geteuid(), HostID: os.Geteuid(), Size: 1}}
	attributes.GidMappings = []syscall.SysProcIDMap{{ContainerID: os.Getegid(), HostID: os.Getegid(), Size: 1}}
	attributes.AmbientCaps = []uintptr{
		unix.CAP_SYS_ADMIN, unix.CAP_NET_ADMIN, unix.CAP_NET_BIND_SERVICE, unix.CAP_SETPCAP,
		unix.CAP_DAC_OVERRIDE, // an overlay uses its mounter's rights on a work folder of mode 0
		unix.CAP_SYS_PTRACE,   // to read the paths that an agent writes
	}
}

// isolate puts the supervisor in the command's place, and returns the listeners of forwarded ports.
func isolate(p *plan) (listeners []int, err error) {
	if p.Disabled {
		return nil, os.Chdir(p.Dir)
	}
	if err := mountAll(p); err != nil {
		return nil, err
	}
	if !p.Network {
		if listeners, err = openLoopback(p.Ports); err != nil {
			return nil, err
		}
	}
	if err := os.Chdir(p.Dir); err != nil {
		return nil, err
	}
	beginWatch := p.prepareWatch()
	if err := dropPrivileges(p.Limits); err != nil {
		return nil, unsupported{fmt.Errorf("dropping privileges: %w", err)}
	}
	if err := applyLandlock(p.Mounts); err != nil {
		return nil, unsupported{fmt.Errorf("applying Landlock: %w", err)}
	}
	beginWatch()
	return listeners, nil
}

func openLoopback(ports []int) ([]int, error) {
	if err := raiseLoopback(); err != nil {
		return nil, unsupported{fmt.Errorf("bringing up a private loopback: %w", err)}
	}
	var listeners []int
	for _, port := range ports {
		listener, err := listen(unix.AF_INET, &unix.SockaddrInet4{Port: port, Addr: [4]byte{127, 0, 0, 1}})
		if err != nil {
			return nil, fmt.Errorf("forwarding port %d: %w", port, err)
		}
		listeners = append(listeners, listener)
		// Some clients try only ::1 for "localhost", and some systems have no IPv6.
		if listener, err := listen(unix.AF_INET6, &unix.SockaddrInet6{Port: port, Addr: [16]byte{15: 1}}); err == nil {
			listeners = append(listeners, listener)
		}
	}
	return listeners, nil
}

func raiseLoopback() error {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer unix.Close(socket)
	request, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	request.SetUint16(unix.IFF_UP | unix.IFF_LOOPBACK | unix.IFF_RUNNING)
	return unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request)
}

func listen(family int, address unix.Sockaddr) (int, error) {
	socket, err := unix.Socket(family, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return 0, err
	}
	if err := unix.Bind(socket, address); err != nil {
		return 0, err
	}
	return socket, unix.Listen(socket, unix.SOMAXCONN)
}

// dropPrivileges leaves this thread, from which the command is forked, with no
// capability and no way to gain one, even as root.
func dropPrivileges(limits Limits) error {
	const noRoot, noRootLocked = 1 << 0, 1 << 1 // securebits
	const threadsPerProcess = 16
	tasks := uint64(limits.Processes)*threadsPerProcess + 64
	// The kernel's limit stops a fork bomb between two looks by watchUsage. The user's own may be lower.
	_ = unix.Setrlimit(unix.RLIMIT_NPROC, &unix.Rlimit{Cur: tasks, Max: tasks})
	if err := unix.Setrlimit(unix.RLIMIT_CORE, &unix.Rlimit{}); err != nil {
		return err
	}
	// Whatever started lingflow may have left it a descriptor that leads outside.
	if err := unix.CloseRange(controlDescriptor, math.MaxUint32, unix.CLOSE_RANGE_CLOEXEC); err != nil {
		return err
	}
	for _, setting := range [][2]uintptr{
		{unix.PR_SET_SECUREBITS, noRoot | noRootLocked},
		{unix.PR_CAP_AMBIENT, unix.PR_CAP_AMBIENT_CLEAR_ALL},
		{unix.PR_SET_NO_NEW_PRIVS, 1},
		{unix.PR_SET_DUMPABLE, 0}, // the command cannot trace the supervisor, whose other threads keep their capabilities
	} {
		if err := unix.Prctl(int(setting[0]), setting[1], 0, 0, 0); err != nil {
			return err
		}
	}
	var none [2]unix.CapUserData
	return unix.Capset(&unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}, &none[0])
}
