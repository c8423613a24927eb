package tests

import (
	"strings"
	"testing"

	"flang/runtime/go/actors/engine"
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

func TestAMessageFromOutsideMustKeepItsAlways(t *testing.T) {
	t.Parallel()
	input := `{"to":"Till","message":{"amounts":[]}}` + "\n" + `{"to":"Till","message":{"amounts":[1,2]}}` + "\n"
	report, events := serve(t, 1, input, conformance+"claims/claims-in-a-turn.flang")
	expectLost(t, report, engine.Lost{Refused: 1})
	expectAll(t, report, `"Till":3`)
	expectAll(t, events, `"line":1,"code":"FLANG_PROPERTY"`, "a «Batch» from outside breaks «not empty»")
}
