//go:build linux && !amd64

package sandbox

func olderOperands() []operand { return nil }
