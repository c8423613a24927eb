package cli

import (
	"os"
	"path/filepath"
	"strings"
)

// unsupported names the flag of other flang compilers that a command line uses, if any.
func unsupported(args []string) error {
	for _, arg := range args {
		switch flag, _, _ := strings.Cut(arg, "="); flag {
		case "--record", "--записать":
			return usage("%s is not supported; --proof --json lists every site and its verdict", flag)
		case "--step-limit", "--предел-шагов", "--depth-limit", "--предел-глубины", "--memory-limit", "--предел-памяти":
			return usage("%s is not supported: the compiler has no such limit; --max-steps and --max-depth bound a program",
				flag)
		}
	}
	return nil
}

// refuseLocks keeps a program from being built of other sources than those that its lock file holds.
func refuseLocks(entries []string) error {
	for _, entry := range entries {
		lock := filepath.Join(filepath.Dir(entry), "flang.lock")
		if _, err := os.Stat(lock); err == nil {
			return usage("%s: lock files are not supported; move it away to import the sources on disk", lock)
		}
	}
	return nil
}
