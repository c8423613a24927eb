//go:build unix

package tests

import (
	"fmt"
	"io"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

func TestANodeOverridesTheSettingsThatWouldHarmIt(t *testing.T) {
	t.Parallel()
	server := startDatabase(t)
	harmful := []string{
		"synchronous_commit=off", "client_encoding=WIN1251", "extra_float_digits=-15", "default_transaction_isolation=serializable",
	}
	each := func(format string) (sql string) {
		for _, setting := range harmful {
			sql += fmt.Sprintf(format, setting)
		}
		return sql
	}
	for i, c := range []struct{ sql, query, commit string }{
		{sql: each("ALTER DATABASE case0 SET %s;"), commit: "on"},
		{sql: each("ALTER ROLE flang IN DATABASE case1 SET %s;"), commit: "on"},
		{query: each("%s&") + "CLIENT_ENCODING=LATIN1&default_query_exec_mode=simple_protocol&description_cache_capacity=0", commit: "on"},
		{query: "options=" + strings.ReplaceAll(url.QueryEscape(each("-c %s ")), "+", "%20"), commit: "on"},
		{query: "synchronous_commit=remote_apply", commit: "remote_apply"},
	} {
		d := server.another(fmt.Sprint("case", i), "")
		serve(t, 0, "", depotProgram, "--store", d.url)
		d.do(c.sql + `CREATE TABLE public.seen (settings text);
			CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
				INSERT INTO public.seen VALUES (concat_ws(' ', current_setting('synchronous_commit'),
					current_setting('transaction_isolation'), current_setting('extra_float_digits')));
				RETURN NULL;
			END $$;
			CREATE TRIGGER note AFTER UPDATE ON flang.nodes EXECUTE FUNCTION note()`)
		serve(t, 0, line("Desk", "Shelve", `"shelf":"木","text":"Ива 😀"`), depotProgram, "--store", d.url+"?"+c.query)
		d.expectLabels("木", "Ива 😀")
		d.expect(`SELECT string_agg(DISTINCT settings, ',') FROM public.seen`, c.commit+" read committed 3")
	}
}

func TestADatabaseMustHoldEveryText(t *testing.T) {
	t.Parallel()
	server := startDatabase(t)
	for _, encoding := range []string{"LATIN1", "WIN1251", "EUC_JP"} {
		d := server.another(strings.ToLower(encoding), "TEMPLATE template0 ENCODING "+encoding)
		_, events := serve(t, 1, "", depotProgram, "--store", d.url)
		expectAll(t, events, "FLANG_STORE", "encoding is "+encoding)
		d.expect(`SELECT count(*) FROM pg_namespace WHERE nspname = 'flang'`, "0")
	}
	d := server.another("bytes", "TEMPLATE template0 ENCODING SQL_ASCII")
	d.do(read(t, "tests/testdata/released/depot-1.sql") + dueNow)
	d.expectDepotToCarryOn(depotProgram)
}

func TestTheOwnerOfTheSchemaNeedsNoOtherRight(t *testing.T) {
	t.Parallel()
	d := startDatabase(t)
	d.do(`CREATE ROLE app LOGIN; REVOKE ALL ON DATABASE postgres FROM PUBLIC; GRANT CONNECT ON DATABASE postgres TO app`)
	asApp := strings.Replace(d.url, "flang:", "app:", 1)
	_, events := serve(t, 1, "", depotProgram, "--store", asApp)
	expectAll(t, events, "FLANG_STORE", "permission denied")
	d.do(`CREATE SCHEMA flang AUTHORIZATION app`)
	for _, text := range []string{"one", "two"} {
		serve(t, 0, line("Desk", "Note", `"text":"`+text+`"`), depotProgram, "--store", asApp)
	}
	d.expectLabels("Desk", "one two")
}

// pooled starts a PgBouncer in front of the database, and gives its URL.
func (d *database) pooled(mode string) string {
	t := d.t
	program, err := exec.LookPath("pgbouncer")
	if err != nil {
		program, err = exec.LookPath("/usr/sbin/pgbouncer")
	}
	needs(t, err)
	folder := filepath.Join(d.folder, mode)
	must(t, os.Mkdir(folder, 0o777))
	must(t, os.Chmod(folder, 0o777))
	must(t, os.WriteFile(filepath.Join(folder, "ini"), fmt.Appendf(nil, `[databases]
* = host=127.0.0.1 port=%d user=flang
[pgbouncer]
unix_socket_dir = %s
auth_type = any
server_round_robin = 1
pool_mode = %s
`, d.port, folder, mode), 0o644))
	pooler := exec.Command(program, filepath.Join(folder, "ini"))
	pooler.SysProcAttr = &syscall.SysProcAttr{Credential: d.owner}
	must(t, pooler.Start())
	t.Cleanup(func() { pooler.Process.Kill(); pooler.Wait() })
	waitFor(t, "the pooler", func() bool {
		connection, err := net.Dial("unix", filepath.Join(folder, ".s.PGSQL.6432"))
		return err == nil && connection.Close() == nil
	})
	return "postgres://flang@/" + mode + "?port=6432&host=" + folder
}

func TestTwoNodesWorkThroughAPooler(t *testing.T) {
	t.Parallel()
	server := startDatabase(t)
	for _, mode := range []string{"session", "transaction"} {
		d := server.another(mode, "")
		args := []string{ledgerProgram, "--store", d.pooled(mode), "--placement", write(t, "nodes.json", twoNodes), "--node"}
		back := startServing(t, append(args, "back")...)
		back.await(t, "lease acquired")
		_, events := serve(t, 0, line("Front", "Count to", `"last":50`), append(args, "front")...)
		d.expect(`SELECT state FROM flang.processes WHERE name = 'Back'`, `{"r":[["last",{"n":"50"}],["faults",{"n":"0"}]]}`)
		if events += back.events.String(); strings.Contains(events, `"msg":"store"`) {
			t.Errorf("in %s mode: %s", mode, events)
		}
	}
}

func TestTheBacklogOfAnotherNodeIsReadOnlyAtTheStart(t *testing.T) {
	t.Parallel()
	const backlog, rounds = 5000, 200
	server := startDatabase(t)
	d := server.another("backlog", "")
	serve(t, 0, "", ledgerProgram, "--store", d.url)
	d.do(fmt.Sprintf(`
		INSERT INTO flang.processes SELECT n, kind, state, true, true, 1, 0, 1, 0, 0, n
		FROM flang.processes, generate_series(1, %d) n WHERE name = 'Back';
		INSERT INTO flang.mail SELECT name, 1, '{"n":"1"}', 0 FROM flang.processes WHERE keyed`, backlog))
	front := startServing(t, ledgerProgram, "--store", d.url+"?application_name=front", "--placement", write(t, "nodes.json", twoNodes), "--node", "front")
	io.WriteString(front.input, line("Front", "Count to", fmt.Sprintf(`"last":%d`, rounds)))
	waitFor(t, "the last message", func() bool {
		return d.ask(`SELECT size FROM flang.processes WHERE name = 'Back'`) == strconv.Itoa(rounds)
	})
	must(t, front.Process.Signal(syscall.SIGTERM))
	must(t, front.Wait())
	waitFor(t, "the statistics of its sessions", func() bool {
		return d.ask(`SELECT count(*) FROM pg_stat_activity WHERE application_name = 'front'`) == "0"
	})
	read, _ := strconv.Atoi(d.ask(`SELECT sum(seq_tup_read + idx_tup_fetch) FROM pg_stat_user_tables`))
	if read < backlog || read > backlog*rounds/10 {
		t.Errorf("%d rounds read %d rows behind a backlog of %d", rounds, read, backlog)
	}
}

func TestSendersPauseWhileAFullMailboxsNodeIsAway(t *testing.T) {
	t.Parallel()
	d := startDatabase(t)
	placement := write(t, "nodes.json", `{"nodes": {"hall": {"processes": ["Door", "Guest"]}, "bar": {"processes": ["Bar"]}}}`)
	args := []string{"tests/testdata/work/crowd.flang", "--store", d.url, "--placement", placement, "--node"}
	serve(t, 0, "", append(args, "bar")...)
	hall := startServing(t, append(args, "hall")...)
	for i := range 20 {
		fmt.Fprintf(hall.input, `{"to":"Door","message":"guest %d"}`+"\n", i)
	}
	waitFor(t, "a pause", func() bool {
		return d.ask(`SELECT (count(*) = 20 AND bool_or(paused_until > 0))::text FROM flang.processes WHERE name <> kind`) == "true"
	})
	d.do(`UPDATE flang.processes SET paused_until = paused_until + 3600000 WHERE paused_until > 0`)
	serve(t, 0, "", append(args, "bar")...)
	d.expect(`SELECT count(*) + (SELECT count(*) FROM flang.dropped) + (SELECT count(*) FROM flang.failures) FROM flang.mail`, "0")
}
