package cli

import (
	"fmt"
	"io"
	"math"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"

	"github.com/KimMachineGun/automemlimit/memlimit"

	"flang/stage1"
)

// usualMemory is enough to compile the largest source file, and is used up in seconds by a program
// that never stops allocating.
const usualMemory = 4 << 30

// WatchMemory ends the process with FLANG_MEMORY once it holds more than its limit, before the
// system would kill it without a word. GOMEMLIMIT sets another limit.
func WatchMemory(stderr io.Writer, exit func(code int)) {
	const interval = 20 * time.Millisecond
	time.Sleep(interval) // Most commands have ended by now.
	limit := memoryLimit()
	debug.SetMemoryLimit(int64(limit))
	// Nearer to its limit than this, the collector would run without pause.
	most := limit / 10 * 9
	for ; ; time.Sleep(interval) {
		if memoryHeld() <= most {
			continue
		}
		if runtime.GC(); memoryHeld() > most {
			break
		}
	}
	message := fmt.Sprintf("this needs more than %d MiB of memory (GOMEMLIMIT sets the limit)", limit>>20)
	fmt.Fprintln(stderr, &stage1.Failure{Code: "FLANG_MEMORY", Message: message})
	exit(int(exitMemory))
}

func memoryLimit() uint64 {
	if chosen := debug.SetMemoryLimit(-1); chosen != math.MaxInt64 {
		return uint64(chosen)
	}
	available, err := memlimit.ApplyFallback(memlimit.FromCgroup, memlimit.FromSystem)()
	if err != nil {
		return usualMemory
	}
	return min(usualMemory, available/4*3)
}

// memoryHeld is what the last collection found alive, and the stacks.
func memoryHeld() uint64 {
	samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/memory/classes/heap/stacks:bytes"}}
	metrics.Read(samples)
	return samples[0].Value.Uint64() + samples[1].Value.Uint64()
}
