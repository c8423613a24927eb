package cli

import (
	"os"
	"runtime/debug"
	"time"
)

// The compiler allocates much and keeps little, so the heap may grow by mostGrowth percent between
// collections. That falls towards leastGrowth as far as it takes to stay within heapBudget.
const (
	mostGrowth  = 400
	leastGrowth = 150
	heapBudget  = 248 << 20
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
		if wanted := growthFor(memoryHeld()); wanted != growth {
			growth = wanted
			debug.SetGCPercent(growth)
		}
	}
}

// growthFor moves in steps of ten percent, because each change stops the world.
func growthFor(held uint64) int {
	tenths := int(10 * heapBudget / max(held, 1<<20))
	return min(max(10*tenths-100, leastGrowth), mostGrowth)
}
