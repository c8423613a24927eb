//go:build unix

package tests

import (
	"fmt"
	"strings"
	"testing"
)

const (
	depotProgram = "tests/testdata/released/depot.flang"
	depotNodes   = `{"nodes": {"front": {"processes": ["Desk", "Ear"]}, "back": {"processes": ["Shelf"]}}}`
	// everything spells all that a refused start must leave as it is.
	everything = `SELECT concat_ws(' ', (SELECT json_agg(t ORDER BY name) FROM flang.nodes t), (SELECT json_agg(t) FROM flang.version t),
		(SELECT json_agg(t ORDER BY name) FROM flang.processes t), (SELECT json_agg(t ORDER BY body) FROM flang.mail t),
		(SELECT json_agg(t ORDER BY id) FROM flang.waits t), (SELECT json_agg(t ORDER BY at) FROM flang.dropped t))`
	dueNow = `UPDATE flang.waits SET due = 0;`
)

// depot is a new database with a dump of the depot: two messages, a timer that is due, an order and dropped mail.
func (d *database) depot(name string, version int) *database {
	other := d.another(name, "")
	other.do(read(d.t, fmt.Sprintf("tests/testdata/released/depot-%d.sql", version)) + dueNow)
	return other
}

func (d *database) refuses(reason string, args ...string) {
	d.t.Helper()
	before := d.ask(everything)
	_, events := serve(d.t, 1, line("Desk", "Note", `"text":"unheard"`), append(args, "--store", d.url)...)
	expectAll(d.t, events, "FLANG_STORE", reason)
	if after := d.ask(everything); after != before || before == "" {
		d.t.Errorf("a refused start changes the store from\n%s\nto\n%s", before, after)
	}
}

func (d *database) expectLabels(process, labels string) {
	d.t.Helper()
	d.expect(`SELECT string_agg(label ->> 's', ' ') FROM flang.processes, json_array_elements(state::json #> '{r,1,1,l}') label
		WHERE name = '`+process+`'`, labels)
}

func (d *database) expectDepotToCarryOn(args ...string) {
	d.t.Helper()
	report, _ := serve(d.t, 0, "", append(args, "--store", d.url)...)
	expectAll(d.t, report, `"labels":["Ива 木\u0000"]`)
	d.expectLabels("полка", "first third")
	d.expectLabels("Shelf", "second")
	d.expectLabels("Ear", "answered")
	d.expect(`SELECT count(DISTINCT id) || ' ' || min(body) FROM flang.dropped WHERE NOT is_order`, `2 {"r":[["label",{"s":"stray"}]]}`)
	d.expect(`SELECT max(version) FROM flang.version`, "2")
}

func TestEveryReleasedSchemaOpensWhole(t *testing.T) {
	t.Parallel()
	server := startDatabase(t)
	for version := 1; version <= 2; version++ {
		server.depot(fmt.Sprint("version", version), version).expectDepotToCarryOn(depotProgram)
	}
	d := server.depot("living", 1)
	d.do(`UPDATE flang.nodes SET expires = now() + interval '1 hour'`)
	d.refuses("an older flang", depotProgram)
}

func TestTextThatVersion1GarbledIsMended(t *testing.T) {
	t.Parallel()
	server := startDatabase(t)
	d := server.another("garbled", "")
	d.do(`SET client_encoding = 'LATIN1'`)
	d.do(read(t, "tests/testdata/released/depot-1.sql") + dueNow + `RESET client_encoding; ALTER DATABASE garbled SET client_encoding = 'LATIN1'`)
	d.expect(`SELECT count(*) FROM flang.processes WHERE name = 'полка'`, "0")
	d.expectDepotToCarryOn(depotProgram)

	d = server.depot("sound", 1)
	d.do(`ALTER DATABASE sound SET client_encoding = 'WIN1251'`)
	d.expectDepotToCarryOn(depotProgram)
}

func TestStoredMessagesMustFitOrBeMigrated(t *testing.T) {
	t.Parallel()
	server := startDatabase(t)
	newer := saveProgram(t, strings.NewReplacer("  label: string", "  label: string\n  grams: number", "{label = text}", "{label = text, grams = 1}").
		Replace(read(t, depotProgram))+`
record «Old parcel»
  label: string

total function «Weigh» accepts old: «Old parcel» returns «Parcel»
  record «Parcel» {label = old.label, grams = 0}
`)
	for version := 1; version <= 2; version++ {
		d := server.depot(fmt.Sprint("all", version), version)
		d.refuses("--migrate-messages 'Shelf=FUNCTION'", newer)
		d.refuses("a stored message for", newer, "--placement", write(t, "nodes.json", depotNodes), "--node", "front")
		d.refuses("none is changed", newer, "--migrate-messages", "Shelf=Wrap")
		d.expectDepotToCarryOn(newer, "--migrate-messages", "Shelf=Weigh")

		d = server.depot(fmt.Sprint("timer", version), version)
		d.do(`DELETE FROM flang.mail; UPDATE flang.processes SET size = 0`)
		d.refuses("a stored timer for «полка»", newer)
		d.do(`DELETE FROM flang.processes WHERE name = 'полка'`)
		d.refuses("a stored timer for «полка»", newer)
	}
}

func TestAnOrderMustKeepItsAddressee(t *testing.T) {
	t.Parallel()
	d := startDatabase(t).depot("depot", 1)
	source := read(t, depotProgram)
	d.refuses("«Ear» no longer takes the answer", saveProgram(t, strings.ReplaceAll(source, `Ear`, `Eye`)))
	d.refuses("«Ear» no longer takes the answer", saveProgram(t, strings.ReplaceAll(source, `Ear`, `Eye`)+`
process «Ear»
  state «Tally»
  starts with «Nothing»
  accepts «Parcel»
  handles «Keep»

supervision «Spare»
  process «Ear» strategy «restart»
`))
}

func TestTheTimersAndOrdersOfARemovedKindWaitForItsReturn(t *testing.T) {
	t.Parallel()
	d := startDatabase(t).depot("depot", 1)
	renamed := saveProgram(t, strings.NewReplacer("Shelf", "Rack", "Desk", "Counter").Replace(read(t, depotProgram)))
	_, events := serve(t, 0, "", renamed, "--store", d.url)
	expectAll(t, events, `"kind":"Desk","processes":1,"mail":0,"waits":1`, `"kind":"Shelf","processes":2,"mail":2,"waits":1`)
	d.expectDepotToCarryOn(depotProgram)
}

// A timer may be set for a name that a process of another type then takes.
func TestATimerThatNeverFittedStopsNoStart(t *testing.T) {
	t.Parallel()
	d := startDatabase(t).depot("depot", 2)
	d.do(`UPDATE flang.waits SET addressee = 'Ear' WHERE owner = ''`)
	serve(t, 0, "", depotProgram, "--store", d.url)
	d.expect(`SELECT body FROM flang.dropped ORDER BY id DESC LIMIT 1`, `{"r":[["label",{"s":"third"}]]}`)
}

// The compiler that wrote version 1 could leave a number outside its range, and -0 in a nat.
func TestAStateOutsideItsRangeIsNotLost(t *testing.T) {
	t.Parallel()
	server := startDatabase(t)
	d := server.depot("negative", 1)
	d.do(`UPDATE flang.processes SET state = replace(state, '{"n":"1"}', '{"n":"-5"}')`)
	d.refuses("--migrate 'Desk=FUNCTION'", depotProgram)
	d.expectDepotToCarryOn(saveProgram(t, read(t, depotProgram)+`
record «Loose tally»
  count: number
  labels: list string

total function «Tighten» accepts old: «Loose tally» returns «Tally»
  record «Tally» {count = 0, labels = old.labels}
`), "--migrate", "Desk=Tighten")

	d = server.depot("zero", 1)
	d.do(`UPDATE flang.processes SET state = replace(state, '{"n":"0"}', '{"n":"-0"}')`)
	d.expectDepotToCarryOn(depotProgram)
}
