package cli

import (
	"os"
	"runtime/debug"
	"time"
)

// The compiler allocates much and keeps little, so the heap may grow by mostGrowth percent between
// collections, as far as that stays within heapBudget. A heap that is too large for that may nearly double.
const (
	mostGrowth = 400
	heapBudget = 400 << 20
)

// TuneCollector trades memory for time, for the rest of the process, unless GOGC is set.
func TuneCollector() {
	if os.Getenv("GOGC") != "" {
		return
	}
	debug.SetGCPercent(mostGrowth)
	go followHeap()
}

func followHeap() {
	growth := mostGrowth
	for range time.Tick(20 * time.Millisecond) {
		if wanted := growthFor(int64(memoryHeld())); wanted != growth {
			growth = wanted
			debug.SetGCPercent(growth)
		}
	}
}

// growthFor moves in steps of five percent, because each change stops the world.
func growthFor(held int64) int {
	room := max(heapBudget-held, held-heapBudget/3)
	return min(5*int(20*room/max(held, 1)), mostGrowth)
}
