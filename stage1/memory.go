package stage1

import (
	"sync/atomic"

	compiler "flang/stage1/internal"
)

// Memory is what the compiler keeps between calls: the trees of files, and the modules that entries import, with their
// verdicts. It never changes a result. The zero value is blank, and goroutines may share one.
type Memory struct {
	latest atomic.Pointer[recollection]
}

type recollection struct {
	sealed       compiler.FunctionFromRequestToSession
	reused, size int
}

// Copy gives a memory that starts with what this one holds, and adds nothing to it.
func (m *Memory) Copy() *Memory {
	var other Memory
	other.latest.Store(m.latest.Load())
	return &other
}

// Usage says how many modules the last check did not have to analyse, and how many trees and modules are held.
func (m *Memory) Usage() (reused, size int) {
	if latest := m.latest.Load(); latest != nil {
		return latest.reused, latest.size
	}
	return 0, 0
}

func (m *Memory) recompile(request compiler.Request) (compiler.Response, error) {
	if latest := m.latest.Load(); latest != nil {
		return compiler.Recompile(latest.sealed, request)
	}
	blank, err := compiler.BlankMemory()
	if err != nil {
		return nil, err
	}
	return compiler.Recompile(blank, request)
}

func (m *Memory) keep(response compiler.Recompiled) {
	m.latest.Store(&recollection{response.Memory, int(response.Reused), int(response.Size)})
}
