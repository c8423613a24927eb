package vm_test

import (
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"flang/base/runner"
	"flang/base/source"
	"flang/internal/vm"
	"flang/stage1"
)

// «Shared» is computed once and has room to grow, so every caller competes for its next slot.
const sharing = `
total function «Shared»
  returns list number
  add 2 to (add 1 to [])

total function «Extend»
  accepts n: number
  returns list number
  prepend n to (add n to «Shared»)
`

func TestGoroutinesShareALoadedProgram(t *testing.T) {
	path := filepath.Join(t.TempDir(), "sharing.flang")
	if err := os.WriteFile(path, []byte(sharing), 0o666); err != nil {
		t.Fatal(err)
	}
	disk, err := source.NewDisk()
	if err != nil {
		t.Fatal(err)
	}
	options := stage1.EmitOptions{Target: "vm", Runner: true, Limits: runner.DefaultLimits()}
	image, found, err := stage1.Emit(stage1.Input{Disk: disk, Entries: []string{path}}, options)
	if err != nil || len(found) > 0 {
		t.Fatal(found, err)
	}
	for range 50 {
		program := vm.Load(image)
		var group sync.WaitGroup
		for n := range 8 {
			group.Go(func() {
				reply, err := runner.ParseReply(program.Reply(fmt.Appendf(nil, `{"fn":"Extend","args":[{"n":"%d"}]}`, n)))
				if want := fmt.Sprintf("[%d,1,2,%d]", n, n); err != nil || reply.Value.Plain() != want {
					t.Errorf("got %+v and %v, want %s", reply, err, want)
				}
			})
		}
		group.Wait()
	}
}
