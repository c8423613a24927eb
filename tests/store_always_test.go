package tests

import (
	"strings"
	"testing"
)

func TestAStoredStateMustKeepANewAlways(t *testing.T) {
	t.Parallel()
	always := func(condition string) string {
		const field = "  labels: list string\n"
		return saveProgram(t, strings.Replace(read(t, depotProgram), field, field+"  always «kept» "+condition+"\n", 1))
	}
	d := startDatabase(t).depot("always", 1)
	d.refuses("--migrate 'Desk=FUNCTION'", always("empty labels"))
	d.expectDepotToCarryOn(always("(length labels) is at least count"))
}
