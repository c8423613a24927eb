package cli

import (
	"strings"
	"testing"

	"flang/stage1"
)

type brokenWriter struct{}

func (brokenWriter) Write([]byte) (int, error) { panic("a broken invariant") }

func TestAPanicIsReportedAsOurFault(t *testing.T) {
	var said strings.Builder
	code := Run([]string{"explain", "type"}, nil, brokenWriter{}, &said)
	if code != 1 || !strings.HasPrefix(said.String(), "FLANG_INTERNAL: a broken invariant") {
		t.Errorf("exit %d: %s", code, &said)
	}
}

func TestLackOfMemoryHasItsOwnExitCode(t *testing.T) {
	var said strings.Builder
	code := (&host{stderr: &said}).conclude(&stage1.Failure{Code: "FLANG_MEMORY", Message: "a list is too long"})
	if code != 5 || said.String() != "FLANG_MEMORY: a list is too long\n" {
		t.Errorf("exit %d: %s", code, &said)
	}
}
