//go:build unix

package tests

import (
	"fmt"
	"io"
	"regexp"
	"strings"
	"syscall"
	"testing"
)

func TestAFailureErasesNothingWhateverTheRuling(t *testing.T) {
	t.Parallel()
	server := startDatabase(t)
	const restart = `process «Desk» strategy «restart»`
	escalating := strings.Replace(read(t, depotProgram), restart, `process «Desk» strategy «escalate»`, 1)
	for i, c := range []struct {
		source, ruling, others string
		exit                   int
	}{
		{read(t, depotProgram), "restart Hall", "", 0},
		{strings.Replace(read(t, depotProgram), restart, `process «Desk» strategy «stop»`, 1), "stop Hall", "", 0},
		{escalating, "restart Depot", "Ear:false Shelf:false top:true", 0},
		{strings.Replace(escalating, `«Hall» strategy «restart»`, `«Hall» strategy «escalate»`, 1), "escaped ", "", 1},
	} {
		d := server.another(fmt.Sprint("case", i), "")
		args := []string{saveProgram(t, c.source), "--store", d.url}
		serve(t, 0, line("Desk", "Note", `"text":"kept"`)+line("Desk", "Shelve", `"shelf":"top","text":"kept"`), args...)
		serve(t, c.exit, line("Desk", "Give up", `"why":"no\u0000more"`), args...)
		const own = ` FROM flang.failures WHERE process = cause`
		d.expect(`SELECT string_agg(concat_ws(' ', process, code, reason, ruling, supervisor), ',')`+own, `Desk FLANG_STOPPED no\0more `+c.ruling)
		d.expect(`SELECT message`+own, `{"v":"Give up","f":[["why",{"s":"no\u0000more"}]]}`)
		d.expect(`SELECT concat(state::json #> '{r,1,1,l}', next_state::json #> '{r,1,1,l}')`+own, `[{"s":"kept"}][{"s":"kept"},{"s":"gave up"}]`)
		d.expect(`SELECT string_agg(process || ':' || (state LIKE '%kept%'), ' ' ORDER BY process) FROM flang.failures
			WHERE process <> cause AND cause = 'Desk' AND code = 'FLANG_STOPPED'`, c.others)
		d.expect(`SELECT count(*) FROM flang.dropped WHERE is_order AND body LIKE '%unread%'`, "1")
	}
}

func TestRecordsLastUntilTheyArePruned(t *testing.T) {
	t.Parallel()
	d := startDatabase(t).depot("depot", 2)
	const count = `SELECT (SELECT count(*) FROM flang.failures) || ' ' || count(*) FROM flang.dropped`
	d.do(`UPDATE flang.failures SET at = now() - interval '9 years';
		UPDATE flang.dropped SET at = now() - interval '1 day' * id;
		INSERT INTO flang.dropped (at, addressee, reason, body) SELECT now() - interval '1 year', '', '', '' FROM generate_series(1, 10000)`)
	serve(t, 0, "", depotProgram, "--store", d.url)
	d.expect(count, "1 10003")
	startServing(t, depotProgram, "--store", d.url, "--keep", "60h")
	waitFor(t, "the pruning", func() bool { return d.ask(count) == "0 2" })
	serve(t, 2, "", depotProgram, "--keep", "60h")
}

func TestTheManualsStatementsPruneAStore(t *testing.T) {
	t.Parallel()
	d := startDatabase(t).depot("depot", 2)
	d.do(`UPDATE flang.failures SET at = now() - interval '1 year'; UPDATE flang.dropped SET at = now() - interval '1 year';
		UPDATE flang.processes SET alive = false WHERE name = 'полка';
		UPDATE flang.processes SET name = 'Old', kind = 'Old' WHERE name = 'Shelf';
		UPDATE flang.mail SET process = 'Old' WHERE process = 'Shelf';
		UPDATE flang.waits SET addressee = 'Old' WHERE owner = ''`)
	for _, block := range regexp.MustCompile("(?s)```sql\n(.*?)```").FindAllStringSubmatch(read(t, "docs/store.md"), -1) {
		d.do(strings.Replace(block[1], "id = 7", "id = 2", 1))
	}
	for _, table := range []string{"failures", "dropped", "mail", "waits"} {
		d.expect(`SELECT count(*) FROM flang.`+table, "0")
	}
	serve(t, 0, line("Desk", "Shelve", `"shelf":"полка","text":"anew"`), depotProgram, "--store", d.url, "--max-processes", "4")
	d.expectLabels("полка", "anew")
}

func TestAPeerThatStoppedCleanlyIsAwayAndNotLost(t *testing.T) {
	t.Parallel()
	d := startDatabase(t)
	args := []string{ledgerProgram, "--store", d.url, "--placement", write(t, "nodes.json", twoNodes), "--node"}
	start := func(args ...string) *served {
		s := startServing(t, args...)
		s.await(t, "lease acquired")
		return s
	}
	renewals := func() {
		for range 3 {
			const expiry = `SELECT expires::text FROM flang.nodes WHERE name = 'front'`
			last := d.ask(expiry)
			waitFor(t, "a renewal", func() bool { return d.ask(expiry) != last })
		}
	}
	back, front := start(append(args, "back")...), start(append(args, "front", "--lease", "6000")...)
	renewals()
	must(t, back.Process.Signal(syscall.SIGTERM))
	must(t, back.Wait())
	io.WriteString(front.input, line("Front", "Pass", `"n":1`))
	renewals()
	if strings.Contains(front.events.String(), "FLANG_LINK_DOWN") {
		t.Error("a peer that is away fails here")
	}
	back = start(append(args, "back")...)
	waitFor(t, "the mail that waited", func() bool { return d.lastEntered() == 1 })
	back.kill()
	d.expire("back")
	front.await(t, "FLANG_LINK_DOWN")
}
