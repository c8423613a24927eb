// Flang checks, proves, tests, runs and compiles flang programs.
package main

import (
	"os"
	"runtime/debug"

	"flang/internal/cli"
)

func main() {
	// The compiler allocates much and keeps little: this trades memory for a third of its time.
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(400)
	}
	go cli.WatchMemory(os.Stderr, os.Exit)
	os.Exit(cli.Run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
