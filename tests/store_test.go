//go:build unix

package tests

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"flang/runtime/go/actors/durable"
	"flang/runtime/go/actors/postgres"
)

const (
	password = "hunter2-never-logged"
	twoNodes = `{"nodes": {"front": {"processes": ["Front"]}, "back": {"processes": ["Back"]}}}`
)

// database is a PostgreSQL server of one test's own, on loopback.
type database struct {
	t                *testing.T
	bin, folder, url string
	port             int
	owner            *syscall.Credential
	pool             *pgxpool.Pool
}

func startDatabase(t *testing.T) *database {
	found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb")
	initdb, _ := exec.LookPath("initdb")
	if initdb = cmp.Or(append(found, initdb)...); initdb == "" {
		needs(t, errors.New("the store's tests need PostgreSQL's `initdb`; install postgresql"))
	}
	folder, err := os.MkdirTemp("", "flang-postgres-")
	must(t, err)
	t.Cleanup(func() { os.RemoveAll(folder) })
	d := &database{t: t, bin: filepath.Dir(initdb), folder: folder}
	if os.Geteuid() == 0 {
		nobody, err := user.Lookup("nobody")
		must(t, err)
		uid, _ := strconv.Atoi(nobody.Uid)
		gid, _ := strconv.Atoi(nobody.Gid)
		d.owner = &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
		must(t, os.Chown(folder, uid, gid))
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	d.port = listener.Addr().(*net.TCPAddr).Port
	must(t, listener.Close())
	d.url = fmt.Sprintf("postgres://flang:%s@127.0.0.1:%d/postgres", password, d.port)
	d.run("initdb", "--no-sync", "--auth=trust", "--username=flang", "--encoding=UTF8", "--locale=C", "data")
	d.start()
	d.pool, err = pgxpool.New(t.Context(), d.url)
	must(t, err)
	t.Cleanup(func() {
		d.pool.Close()
		if _, err := os.Stat(filepath.Join(folder, "data", "postmaster.pid")); err == nil {
			d.crash()
		}
	})
	return d
}

func (d *database) run(tool string, args ...string) {
	d.t.Helper()
	command := exec.Command(filepath.Join(d.bin, tool), args...)
	command.Dir, command.SysProcAttr = d.folder, &syscall.SysProcAttr{Credential: d.owner}
	if output, err := command.CombinedOutput(); err != nil {
		d.t.Fatalf("%s: %v\n%s", tool, err, output)
	}
}

// start leaves fsync off: the tests kill processes, not the machine.
func (d *database) start() {
	d.run("pg_ctl", "start", "-w", "-t", "180", "-D", "data", "-l", "log", "-o", fmt.Sprintf("-h 127.0.0.1 -p %d -k '' -F", d.port))
}

func (d *database) crash() {
	d.run("pg_ctl", "stop", "-w", "-t", "180", "-D", "data", "-m", "immediate")
	d.pool.Reset()
}

// ask gives the one value of a statement, or "" if it fails or has none.
func (d *database) ask(sql string) (value string) {
	d.pool.QueryRow(context.Background(), sql, pgx.QueryExecModeSimpleProtocol).Scan(&value)
	return value
}

// expire spares a test the wait for the lease of a node that it has killed.
func (d *database) expire(node string) {
	_, err := d.pool.Exec(context.Background(), `UPDATE flang.nodes SET expires = clock_timestamp() WHERE name = $1`, node)
	must(d.t, err)
}

// block holds a statement's locks until release is called.
func (d *database) block(sql string) (release func()) {
	tx, err := d.pool.Begin(context.Background())
	must(d.t, err)
	release = func() { tx.Rollback(context.Background()) }
	d.t.Cleanup(release)
	_, err = tx.Exec(context.Background(), sql)
	must(d.t, err)
	return release
}

func (d *database) do(sql string) {
	d.t.Helper()
	_, err := d.pool.Exec(context.Background(), sql)
	must(d.t, err)
}

func (d *database) expect(sql, want string) {
	d.t.Helper()
	if got := d.ask(sql); got != want {
		d.t.Errorf("%s\n got %.300s\nwant %s", sql, got, want)
	}
}

// another is a new database of the same server.
func (d *database) another(name, options string) *database {
	d.do("CREATE DATABASE " + name + " " + options)
	other := *d
	other.url = strings.TrimSuffix(d.url, "postgres") + name
	var err error
	other.pool, err = pgxpool.New(d.t.Context(), other.url+"?client_encoding=UTF8")
	must(d.t, err)
	d.t.Cleanup(other.pool.Close)
	return &other
}

func acceptAll(durable.Contents) (durable.Conversions, error) { return durable.Conversions{}, nil }

func (d *database) lastEntered() int {
	last, _ := strconv.Atoi(d.ask(`SELECT state::json #>> '{r,0,1,n}' FROM flang.processes WHERE name = 'Back'`))
	return last
}

func TestAStoreKeepsStatesAndSetsBadRowsAside(t *testing.T) {
	t.Parallel()
	d := startDatabase(t)
	args := []string{ledgerProgram, "--store", d.url, "--run", "three"}
	hostile := `'); DROP SCHEMA flang CASCADE; --`
	report, events := serve(t, 0, line("Front", "Note", fmt.Sprintf(`"text":%q,"word":1`, hostile)), args...)
	expectAll(t, events, `"accepted","line":1`)
	expectAll(t, d.ask(`SELECT string_agg(name, ' ') FROM flang.processes`), hostile)
	expectAll(t, report, `"Back":{"last":3,"faults":0}`)

	d.ask(`UPDATE flang.processes SET size = 1, last = 99 WHERE name = 'Back';
		INSERT INTO flang.mail VALUES ('Back', 99, 'no number', 0)`)
	report, events = serve(t, 0, `{"to":"Back","message":4}`, args...)
	expectAll(t, report, `"turns":1,`, `"Back":{"last":4,"faults":0}`)
	expectAll(t, events, `"set aside"`)
	expectAll(t, d.ask(`SELECT body FROM flang.dropped`), "no number")

	d.ask(`INSERT INTO flang.version VALUES (1000)`)
	_, events = serve(t, 1, "", args...)
	expectAll(t, events, "FLANG_STORE", "version 1000")
}

func TestStoredStatesMustFitOrBeMigrated(t *testing.T) {
	t.Parallel()
	d := startDatabase(t)
	serve(t, 0, "", ledgerProgram, "--store", d.url, "--run", "three")
	newer := saveProgram(t, strings.NewReplacer("faults", "slips").Replace(read(t, ledgerProgram))+`
record «Old books»
  last: number
  faults: number

total function «Carry over» accepts old: «Old books» returns «Books»
  record «Books» {last = old.last, slips = old.faults plus 7}
`)
	_, events := serve(t, 1, "", newer, "--store", d.url)
	expectAll(t, events, "FLANG_STORE", "the stored state of «Back» does not fit", "--migrate")
	_, events = serve(t, 1, "", newer, "--store", d.url, "--migrate", "Back=Zero")
	expectAll(t, events, "none is changed")
	report, _ := serve(t, 0, "", newer, "--store", d.url, "--migrate", "Back=Carry over")
	expectAll(t, report, `"Back":{"last":3,"slips":7}`)
}

func TestTheMailOfARemovedKindWaitsForItsReturn(t *testing.T) {
	t.Parallel()
	d := startDatabase(t)
	serve(t, 0, "", ledgerProgram, "--store", d.url)
	d.ask(`UPDATE flang.processes SET size = 1, last = 1 WHERE name = 'Back';
		INSERT INTO flang.mail VALUES ('Back', 1, '{"n":"1"}', 0)`)
	renamed := saveProgram(t, strings.ReplaceAll(read(t, ledgerProgram), "Back", "Rear"))
	_, events := serve(t, 0, line("Front", "Note", `"text":"Side","word":1`), renamed, "--store", d.url)
	expectAll(t, events, `"kind removed","kind":"Back","processes":1,"mail":1`)
	report, _ := serve(t, 0, "", ledgerProgram, "--store", d.url)
	expectAll(t, report, `"Back":{"last":1,"faults":0}`)
	_, events = serve(t, 1, "", saveProgram(t, strings.ReplaceAll(read(t, ledgerProgram), "Back", "Side")), "--store", d.url)
	expectAll(t, events, "FLANG_STORE", "«Side», and the store has a spawned process")
}

func TestAStoreTakesDeepStatesAndLongTurns(t *testing.T) {
	t.Parallel()
	d := startDatabase(t)
	serve(t, 0, `{"to":"Deep","message":6000}`, extremesProgram, "--store", d.url)
	report, _ := serve(t, 0, `{"to":"Deep","message":1}`, extremesProgram, "--store", d.url)
	if links := strings.Count(report, `"Link"`); links != 6001 {
		t.Errorf("the report has %d links", links)
	}
	report, events := serve(t, 0, `{"to":"Deep","message":244000}`+"\n"+`{"to":"Deep","message":2}`, extremesProgram, "--store", d.url)
	expectAll(t, events, "nests deeper than 250000")
	if links := strings.Count(report, `"Link"`); links != 2 {
		t.Errorf("after a state that is too deep, the report has %d links", links)
	}
	d.expect(`SELECT concat_ws(' ', code, message, regexp_count(state, 'Link')) FROM flang.failures`, `FLANG_STORE {"n":"244000"} 6001`)
	outlastALongTurn(t, "--store", d.url)
	expectAll(t, d.ask(`SELECT count(*) FROM flang.mail WHERE process = 'Endless'`), "1")
}

// With no bound, a backlog of a gigabyte could never be fetched.
func TestAnAgendaIsBoundedInBytes(t *testing.T) {
	t.Parallel()
	d := startDatabase(t)
	store, err := postgres.Open(d.url, time.Minute, map[string]string{"Kind": "a"})
	must(t, err)
	defer store.Close()
	lease, err := store.Acquire(t.Context(), "a", "one", time.Hour, acceptAll)
	must(t, err)
	_, err = d.pool.Exec(t.Context(), fmt.Sprintf(`
		INSERT INTO flang.processes SELECT n, 'Kind', 'null', true, false, 2, 0, 2, 0, 0, n FROM generate_series(1, 3) n;
		INSERT INTO flang.mail SELECT name, 1, repeat('x', %[1]d), 0 FROM flang.processes;
		INSERT INTO flang.mail SELECT name, 2, 'null', 0 FROM flang.processes;
		INSERT INTO flang.waits (node, addressee, type, holds_slot, owner, owner_kind, due, body)
		SELECT 'a', process, '', false, '', '', 0, body FROM flang.mail WHERE position = 1`, durable.MostBytes/2))
	must(t, err)
	agenda, err := store.Fetch(t.Context(), lease, []string{"Kind"})
	must(t, err)
	if len(agenda.Ready) != 2 || len(agenda.Mail) != 2 || len(agenda.Waits) != 2 {
		t.Errorf("%d processes, %d messages and %d timers, and not two of each", len(agenda.Ready), len(agenda.Mail), len(agenda.Waits))
	}
}

func TestAPendingTimerSurvivesAKillAndANewPlacement(t *testing.T) {
	t.Parallel()
	d := startDatabase(t)
	s := startServing(t, ledgerProgram, "--store", d.url, "--placement", write(t, "nodes.json", twoNodes), "--node", "front")
	io.WriteString(s.input, line("Front", "Later", `"n":1,"delay":3600000`))
	waitFor(t, "the timer's row", func() bool { return d.ask(`SELECT count(*) FROM flang.waits`) == "1" })
	s.kill()
	d.expire("front")
	d.ask(`UPDATE flang.waits SET due = due - 3599900`)
	report, _ := serve(t, 0, "", ledgerProgram, "--store", d.url)
	expectAll(t, report, `"Back":{"last":1,"faults":0}`)
}

func TestANodeFencesItselfWithoutItsDatabase(t *testing.T) {
	t.Parallel()
	d := startDatabase(t)
	var s *served
	// A busy machine may need more than so short a lease to join.
	waitFor(t, "a lease", func() bool {
		if s == nil || strings.Contains(s.events.String(), "FLANG_STORE") {
			s = startServing(t, ledgerProgram, "--store", d.url, "--lease", "2000")
		}
		return strings.Contains(s.events.String(), "lease acquired")
	})
	d.crash()
	if err := s.Wait(); err == nil {
		t.Error("the node ends as if all were well")
	}
	expectAll(t, s.events.String(), "FLANG_FENCED")
	_, unreachable := serve(t, 1, "", ledgerProgram, "--store", d.url, "--lease", "300")
	_, malformed := serve(t, 2, "", ledgerProgram, "--store", "postgres://flang:"+password+"@127.0.0.1:port/x")
	for _, start := range []string{"x@", "x@127.0.0.1/"} {
		_, misread := serve(t, 2, "", ledgerProgram, "--store", strings.Replace(d.url, password, start+password, 1))
		malformed += misread
	}
	expectAll(t, s.events.String()+unreachable, `"msg":"store"`, "has not been reached for 300ms")
	if all := s.events.String() + unreachable + malformed; strings.Contains(all, password) {
		t.Error("the password is logged:", all)
	}
}

// A peer that is paused in a round keeps its rows locked.
func TestALockedRowNeitherFencesANodeNorKeepsItFromStopping(t *testing.T) {
	t.Parallel()
	d := startDatabase(t)
	s := startServing(t, ledgerProgram, "--store", d.url, "--drain", "0")
	io.WriteString(s.input, line("Front", "Pass", `"n":1`))
	waitFor(t, "the first message", func() bool { return d.lastEntered() == 1 })
	release := d.block(`SELECT FROM flang.processes WHERE name = 'Back' FOR UPDATE`)
	io.WriteString(s.input, line("Front", "Pass", `"n":2`))
	s.await(t, "SQLSTATE 55P03")
	must(t, s.Process.Signal(syscall.SIGTERM))
	s.Wait()
	expectAll(t, s.events.String(), "FLANG_STORE", "the time to drain is over")
	release()
	report, _ := serve(t, 0, "", ledgerProgram, "--store", d.url)
	expectAll(t, report, `"Back":{"last":2,"faults":0}`)
}

func TestAFullMailboxOfALostNodeHoldsUpOnlyItsSenders(t *testing.T) {
	t.Parallel()
	const guests = durable.MostProcesses + 100
	d := startDatabase(t)
	placement := write(t, "nodes.json", `{"nodes": {"hall": {"processes": ["Door", "Guest"]}, "bar": {"processes": ["Bar"]}}}`)
	args := []string{"tests/testdata/work/crowd.flang", "--store", d.url, "--placement", placement, "--node"}
	bar := startServing(t, append(args, "bar")...)
	bar.await(t, "lease acquired")
	bar.kill()
	hall := startServing(t, append(args, "hall")...)
	for i := range guests {
		fmt.Fprintf(hall.input, `{"to":"Door","message":"guest %d"}`+"\n", i)
	}
	waitFor(t, "every guest", func() bool { return d.ask(`SELECT count(*) FROM flang.processes`) == strconv.Itoa(guests+3) })
	d.expire("bar")
	waitFor(t, "the end of their wait", func() bool { return d.ask(`SELECT count(*) FROM flang.mail WHERE process <> 'Bar'`) == "0" })
	expectAll(t, d.ask(`SELECT count(*) + (SELECT count(*) FROM flang.mail) FROM flang.dropped`), strconv.Itoa(guests))
	expectAll(t, d.ask(`SELECT bool_and(alive)::text FROM flang.processes`), "true")
}

func TestANodeStopsWhileItsStoreStallsAtTheStart(t *testing.T) {
	t.Parallel()
	d := startDatabase(t)
	serve(t, 0, "", ledgerProgram, "--store", d.url)
	d.block(`LOCK flang.processes`)
	s := startServing(t, ledgerProgram, "--store", d.url)
	waitFor(t, "the stall", func() bool { return d.ask(`SELECT count(*) FROM pg_locks WHERE NOT granted`) == "1" })
	must(t, s.Process.Signal(syscall.SIGTERM))
	must(t, s.Wait())
	expectAll(t, s.out.String(), `"outcome":"stopped"`)
}

func TestAReplacedIncarnationWritesNothing(t *testing.T) {
	t.Parallel()
	d := startDatabase(t)
	store, err := postgres.Open(d.url, time.Minute, map[string]string{"Front": "a"})
	must(t, err)
	defer store.Close()
	write := func(lease durable.Lease, round int64) error {
		return store.Commit(t.Context(), lease, round, func(durable.View) (durable.Changes, error) { return durable.Changes{}, nil })
	}
	expect := func(err, want error) {
		t.Helper()
		if !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
	old, err := store.Acquire(t.Context(), "a", "one", time.Hour, acceptAll)
	must(t, err)
	_, err = store.Acquire(t.Context(), "a", "one", time.Hour, acceptAll)
	expect(err, durable.ErrHeld)
	_, err = store.Acquire(t.Context(), "b", "another", time.Hour, acceptAll)
	expect(err, durable.ErrForeign)
	must(t, write(old, 0))
	expect(write(old, 0), durable.ErrStale)
	must(t, store.Release(t.Context(), old, true))
	successor, err := store.Acquire(t.Context(), "a", "one", time.Hour, acceptAll)
	must(t, err)
	expect(write(old, 1), durable.ErrFenced)
	_, err = store.Renew(t.Context(), old)
	expect(err, durable.ErrFenced)
	must(t, write(successor, 1))
}

// Two nodes pass 10,000 numbers while they are killed, stopped past their lease, and lose their database.
func TestChaos(t *testing.T) {
	t.Parallel()
	// Each job in the mailbox of «Front» passes one number in a commit.
	const messages, jobs, lease = 10_000, 32, 3000
	d := startDatabase(t)
	placement := write(t, "nodes.json", twoNodes)
	start := func(name string) *served {
		return startServing(t, ledgerProgram, "--store", d.url, "--placement", placement, "--node", name, "--lease", strconv.Itoa(lease))
	}
	names := []string{"front", "back"}
	var nodes [2]*served
	var ended [2]chan struct{}
	revive := func(i int) {
		s, done := start(names[i]), make(chan struct{})
		nodes[i], ended[i] = s, done
		go func() { s.Process.Wait(); close(done) }()
	}
	tend := func() {
		for i := range nodes {
			select {
			case <-ended[i]:
				revive(i)
			default:
			}
		}
	}
	await := func(what string, holds func() bool) {
		t.Helper()
		waitFor(t, what, func() bool { tend(); return holds() })
	}
	revive(0)
	revive(1)
	random := rand.New(rand.NewPCG(1, 0))
	for round := 1; round <= 8; round++ {
		goal := round * messages / 8
		// The job is harmless twice, so it can be sent again to a node that died before it answered.
		var asked *served
		await("the round's first message", func() bool {
			if asked != nodes[0] {
				asked = nodes[0]
				io.WriteString(asked.input, strings.Repeat(line("Front", "Count to", fmt.Sprintf(`"last":%d`, goal)), jobs))
			}
			return d.lastEntered() > goal-messages/8
		})
		victim := round % 2
		time.Sleep(time.Duration(random.IntN(20)) * time.Millisecond)
		// On a busy machine a node may fence itself at any time, and its successor then has to wait.
		hasJoined := func() bool { return strings.Contains(nodes[victim].events.String(), "lease acquired") }
		await("the victim's lease", hasJoined)
		t.Logf("fault %d comes at %d of %d", round, d.lastEntered(), goal)
		switch old := nodes[victim]; round {
		case 3, 6:
			old.Process.Signal(syscall.SIGSTOP)
			revive(victim)
			await("a takeover", hasJoined)
			old.Process.Signal(syscall.SIGCONT)
			old.await(t, "FLANG_FENCED")
		case 5:
			d.crash()
			d.start()
		default:
			old.Process.Kill()
			<-ended[victim]
			d.expire(names[victim])
		}
		await("the round's messages", func() bool { return d.lastEntered() >= goal })
	}
	await("quiet", func() bool { return d.ask(`SELECT count(*) FROM flang.mail`) == "0" })
	if books := d.ask(`SELECT state FROM flang.processes WHERE name = 'Back'`); books != `{"r":[["last",{"n":"10000"}],["faults",{"n":"0"}]]}` {
		t.Error("a message is lost, or applied twice:", books)
	}
	if dropped := d.ask(`SELECT count(*) FROM flang.dropped`); dropped != "0" {
		t.Error("dropped:", dropped)
	}
}
