package rt

import (
	"strings"
	"testing"
)

func TestNoSupervisorCatchesAFailedAudit(t *testing.T) {
	turn := func(site string) (caught string, err error) {
		defer Recover(&err)
		defer func() { caught = Caught(recover()).String() }()
		Need(false, "FLANG_BUILTIN_ARGS", "no head", site)
		return "", nil
	}
	if caught, err := turn("a.flang:1:1 head"); caught != "FLANG_BUILTIN_ARGS" || err != nil {
		t.Errorf("a guard gave %q, %v", caught, err)
	}
	if _, err := turn("/a.flang:1:1 head, proved by type"); err == nil || !strings.HasPrefix(err.Error(), "FLANG_UNSOUND: ") {
		t.Errorf("an audit gave %v", err)
	}
}
