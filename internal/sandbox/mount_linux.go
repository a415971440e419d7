package sandbox

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

const (
	devices  = "null zero full random urandom tty"
	harmless = unix.MOUNT_ATTR_NOSUID | unix.MOUNT_ATTR_NODEV
	// layers is where overlays keep their writes. /dev/shm is mounted over it.
	layers = "/dev/shm"
)

// mountAll builds the command's view of the files. Every source is opened
// before anything is mounted, since a mount may hide the source of a later one.
func mountAll(p *plan) error {
	if err := unix.Mount("", "/", "", unix.MS_REC|unix.MS_PRIVATE, ""); err != nil {
		return unsupported{fmt.Errorf("mounting in a user namespace: %w", err)}
	}
	if err := mountDevices(p.Limits.Memory); err != nil {
		return unsupported{fmt.Errorf("mounting /dev: %w", err)}
	}
	p.shared = map[string]*sharedFolder{}
	trees := make([]int, len(p.Mounts))
	for index, m := range p.Mounts {
		var err error
		if trees[index], err = p.takeSource(m, index); err != nil {
			return fmt.Errorf("opening %s: %w", m.Path, err)
		}
	}
	if err := freezeRoot(p.Limits.Memory); err != nil {
		return unsupported{err}
	}
	for index, m := range p.Mounts {
		if err := place(m, trees[index], p.Limits.Memory); err != nil {
			return fmt.Errorf("mounting %s: %w", m.Path, err)
		}
	}
	// Masks stay writable until the mount points within them exist.
	for index, m := range p.Mounts {
		if m.Kind == mask {
			if err := unix.MountSetattr(trees[index], "", unix.AT_EMPTY_PATH, &unix.MountAttr{Attr_set: unix.MOUNT_ATTR_RDONLY}); err != nil {
				return fmt.Errorf("hiding %s: %w", m.Path, err)
			}
		}
	}
	return nil
}

// mountDevices replaces /dev, since a read-only mount does not stop root from writing to a disk's device.
func mountDevices(size int64) error {
	trees := map[string]int{}
	for _, name := range strings.Fields(devices) {
		if tree, err := cloneTree("/dev/"+name, unix.MOUNT_ATTR_RDONLY); err == nil {
			trees["/dev/"+name] = tree
		} else if !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	err := mountScratch("/dev", megabyte)
	for path, tree := range trees {
		err = errors.Join(err, attach(tree, path))
	}
	return errors.Join(err,
		os.Symlink("/proc/self/fd", "/dev/fd"), os.Symlink("fd/0", "/dev/stdin"), os.Symlink("fd/1", "/dev/stdout"),
		os.Symlink("fd/2", "/dev/stderr"), os.Symlink("pts/ptmx", "/dev/ptmx"), os.Mkdir("/dev/pts", 0o755),
		unix.Mount("devpts", "/dev/pts", "devpts", unix.MS_NOSUID|unix.MS_NOEXEC, "newinstance,ptmxmode=0666,mode=0620"),
		mountScratch(layers, size), os.WriteFile(layers+"/empty", nil, 0o444))
}

func (p *plan) takeSource(m mount, index int) (int, error) {
	switch dir := filepath.Join(layers, strconv.Itoa(index)); m.Kind {
	case readWrite:
		return cloneTree(m.Path, harmless)
	case throwaway:
		return p.takeThrowaway(m, dir)
	case readOnly:
		return cloneTree(m.Path, harmless|unix.MOUNT_ATTR_RDONLY)
	case mask:
		return emptyTree(m.Path, dir)
	}
	return -1, nil
}

func (p *plan) takeThrowaway(m mount, dir string) (tree int, err error) {
	if m.Shared {
		if p.shared[m.Path], err = openSharedFolder(m); err != nil {
			return 0, err
		}
	}
	if tree, err = overlay(m.Path, dir); err != nil {
		return cloneTree(m.Path, harmless|unix.MOUNT_ATTR_RDONLY)
	} else if m.Shared {
		err = keepFresh(dir)
	}
	return tree, err
}

// emptyTree returns an empty folder or file, whichever path is.
func emptyTree(path, dir string) (int, error) {
	if info, err := os.Stat(path); err == nil && !info.IsDir() {
		return cloneTree(layers+"/empty", harmless)
	}
	if err := os.Mkdir(dir, 0o755); err != nil {
		return 0, err
	}
	return cloneTree(dir, harmless)
}

func overlay(source, dir string) (int, error) {
	lower, err := os.Open(source)
	if err != nil {
		return 0, err
	}
	defer lower.Close()
	// Naming the source by its descriptor keeps commas and colons in its path out of the options.
	options := fmt.Sprintf("lowerdir=/proc/self/fd/%d,upperdir=%s/upper,workdir=%[2]s/work,userxattr", lower.Fd(), dir)
	if err := errors.Join(os.MkdirAll(dir+"/upper", 0o755), os.Mkdir(dir+"/work", 0o755), os.Mkdir(dir+"/merged", 0o755),
		unix.Mount("overlay", dir+"/merged", "overlay", 0, options)); err != nil {
		return 0, err
	}
	return cloneTree(dir+"/merged", harmless)
}

// freezeRoot makes all read-only but a fresh /proc and /dev/shm.
func freezeRoot(size int64) error {
	dev, err := cloneTree("/dev", 0)
	if err != nil {
		return fmt.Errorf("copying /dev: %w", err)
	}
	frozen := &unix.MountAttr{Attr_set: harmless | unix.MOUNT_ATTR_RDONLY}
	if err := unix.MountSetattr(unix.AT_FDCWD, "/", unix.AT_RECURSIVE, frozen); err != nil {
		return fmt.Errorf("making the file system read-only, which needs Linux 5.12: %w", err)
	}
	if err := errors.Join(attach(dev, "/dev"), mountScratch("/dev/shm", size)); err != nil {
		return fmt.Errorf("mounting /dev: %w", err)
	}
	if err := unix.Mount("proc", "/proc", "proc", unix.MS_NOSUID|unix.MS_NODEV|unix.MS_NOEXEC, ""); err != nil {
		return fmt.Errorf("mounting a private /proc: %w", err)
	}
	// Root may write these without any capability.
	for _, name := range strings.Fields("sys sysrq-trigger irq bus fs acpi scsi") {
		if err := protectPath("/proc/" + name); err != nil {
			return fmt.Errorf("protecting /proc/%s: %w", name, err)
		}
	}
	return nil
}

func place(m mount, tree int, size int64) error {
	switch m.Kind {
	case scratch:
		return mountScratch(m.Path, size)
	case protect:
		return protectPath(m.Path)
	case symlink, textFile:
		return create(m)
	}
	return attach(tree, m.Path)
}

// create makes a link or a file, unless another mount shows the original or has taken its place.
func create(m mount) error {
	err := os.MkdirAll(filepath.Dir(m.Path), 0o755)
	if err == nil && m.Kind == symlink {
		err = os.Symlink(m.Text, m.Path)
	} else if err == nil && !exists(m.Path) {
		err = os.WriteFile(m.Path, []byte(m.Text), 0o644)
	}
	if errors.Is(err, fs.ErrExist) || errors.Is(err, unix.EROFS) {
		return nil
	}
	return err
}

func mountScratch(target string, size int64) error {
	if err := os.MkdirAll(target, 0o755); err != nil {
		return err
	}
	return unix.Mount("tmpfs", target, "tmpfs", unix.MS_NOSUID|unix.MS_NODEV, "mode=0755,size="+strconv.FormatInt(size, 10))
}

func protectPath(path string) error {
	tree, err := cloneTree(path, harmless|unix.MOUNT_ATTR_RDONLY)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, unix.ENOTDIR) {
		return nil
	} else if err != nil {
		return err
	}
	return attach(tree, path)
}

// cloneTree returns a copy of the mounts at path that is not yet attached anywhere.
func cloneTree(path string, attributes uint64) (int, error) {
	tree, err := unix.OpenTree(unix.AT_FDCWD, path, unix.OPEN_TREE_CLONE|unix.OPEN_TREE_CLOEXEC|unix.AT_RECURSIVE)
	if err != nil {
		return 0, err
	}
	return tree, unix.MountSetattr(tree, "", unix.AT_EMPTY_PATH|unix.AT_RECURSIVE, &unix.MountAttr{Attr_set: attributes})
}

func attach(tree int, target string) error {
	if !exists(target) {
		if err := createMountPoint(target, isFolder(tree)); err != nil {
			return err
		}
	}
	return unix.MoveMount(tree, "", unix.AT_FDCWD, target, unix.MOVE_MOUNT_F_EMPTY_PATH|unix.MOVE_MOUNT_T_SYMLINKS)
}

func createMountPoint(path string, folder bool) error {
	if folder {
		return os.MkdirAll(path, 0o755)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, nil, 0o600)
}

func isFolder(descriptor int) bool {
	var status unix.Stat_t
	return unix.Fstat(descriptor, &status) == nil && status.Mode&unix.S_IFMT == unix.S_IFDIR
}
