//go:build unix && !linux

package host

import (
	"fmt"
	"os/exec"
	"strings"
)

// groupMemory is the resident memory of a process group, in KiB.
func groupMemory(group int) (total int64, err error) {
	table, err := exec.Command("ps", "-A", "-o", "pgid=", "-o", "rss=").Output()
	if err != nil {
		return 0, fmt.Errorf("cannot measure memory with ps: %w", err)
	}
	for line := range strings.Lines(string(table)) {
		var owner, size int64
		if _, err := fmt.Sscan(line, &owner, &size); err == nil && owner == int64(group) {
			total += size
		}
	}
	return total, nil
}
