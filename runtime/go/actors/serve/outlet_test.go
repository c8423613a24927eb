package serve

import (
	"io"
	"strings"
	"testing"

	"flang/runtime/go/actors/engine"
)

func TestTheReportHasALineOfItsOwn(t *testing.T) {
	for written, want := range map[string]string{"": "{", "whole\n": "whole\n{", "half": "half\n{"} {
		var text strings.Builder
		out := &lineKeeper{stream: &text}
		io.WriteString(out, written)
		if err := conclude(&engine.Program{}, engine.Report{}, out); err != nil || !strings.HasPrefix(text.String(), want) {
			t.Errorf("after %q: got %q and %v", written, text.String(), err)
		}
	}
}
