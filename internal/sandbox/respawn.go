package sandbox

import (
	"errors"
	"os"
	"os/exec"
	"syscall"
)

// Respawn starts this program anew with the same arguments and a short input, and does
// not wait. It runs at the lowest priority, unconfined, and outlives this process.
func Respawn(input []byte) error {
	const lowestPriority = 19
	program, err := os.Executable()
	if err != nil {
		return err
	}
	stdin, feed, err := os.Pipe()
	if err != nil {
		return err
	}
	defer stdin.Close()
	defer feed.Close()
	child := exec.Command(program, os.Args[1:]...)
	child.Stdin, child.SysProcAttr = stdin, &syscall.SysProcAttr{Setsid: true}
	if err := child.Start(); err != nil {
		return err
	}
	_ = syscall.Setpriority(syscall.PRIO_PGRP, child.Process.Pid, lowestPriority) // it works at any priority
	_, err = feed.Write(input)
	return errors.Join(err, child.Process.Release())
}
