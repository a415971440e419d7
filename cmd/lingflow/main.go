// Command lingflow makes coding agents work to a spec, and proves whether their
// code is fit to merge.
package main

import (
	"os"

	"github.com/lingflow/lingflow/internal/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) }
