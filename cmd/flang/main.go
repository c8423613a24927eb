// Flang checks, proves, tests, runs and compiles flang programs.
package main

import (
	"os"

	"flang/internal/cli"
	"flang/runtime/go/host"
)

func main() {
	cli.TuneCollector()
	host.MuteLibraries()
	go cli.WatchMemory(os.Stderr, os.Exit)
	os.Exit(cli.Run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
