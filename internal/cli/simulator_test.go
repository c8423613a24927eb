package cli

import (
	"io"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"flang/base/source"
)

func TestARunnerRefusesWhatItLacks(t *testing.T) {
	archive, err := txtar.ParseFile("../../cmd/flang/testdata/sim.txtar")
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir(t.TempDir())
	if err := txtar.Write(archive, "."); err != nil {
		t.Fatal(err)
	}
	disk, err := source.NewDisk()
	if err != nil {
		t.Fatal(err)
	}
	s, err := sourceFlags{}.loadSimulator(&host{stderr: io.Discard, disk: disk}, "reader.flang", "runner")
	if err != nil {
		t.Fatal(err)
	}
	for request, code := range map[string]string{
		`{"run":"read","host":"1"}`:    "FLANG_IO_UNSUPPORTED",
		`{"run":"read","workers":"2"}`: "FLANG_CONC_UNSUPPORTED",
	} {
		if reply := string(s.program.Reply([]byte(request))); !strings.Contains(reply, code) {
			t.Errorf("%s gives %s, not %s", request, reply, code)
		}
	}
}
