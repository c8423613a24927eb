package tests

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"flang/base/runner"
	"flang/internal/toolchain"
	"flang/internal/vm"
	"flang/stage1"
)

const countIsTooDeep = "calls nest deeper than the limit of 200000, in «Count»; --max-depth sets it, up to 1000000"

// depthProgram has «Wide», which keeps 150 strings across its call: 200,000 such frames pass the stack
// of a goroutine.
func depthProgram(t *testing.T) string {
	return saveProgram(t, read(t, "tests/testdata/depth/depth.flang")+`
function «Wide» accepts n: number returns number
  «Hold» of n and "`+strings.Repeat("a", 150)+`"

function «Hold» accepts n: number, text: string returns number
`+numbered(150, "  let s# equals char # in text", "\n")+`
  if n equals 0 then 0
  else
    let below equals «Hold» of (n minus 1) and text
    if below is at least 0 then below plus 1 else length [`+numbered(150, "s#", ", ")+"]\n")
}

func TestDefaultDepthIsReachedByEveryRunner(t *testing.T) {
	t.Parallel()
	file := depthProgram(t)
	const links = 199_999
	cases := []struct{ request, want string }{
		{`"Count","args":[{"n":"199999"}]`, "199999"},
		{`"Count","args":[{"n":"200000"}]`, countIsTooDeep},
		{`"Count","args":[{"n":"999999"}],"depth":"5000000"`, "999999"},
		{`"Count","args":[{"n":"9"}],"depth":"7"`, strings.Replace(countIsTooDeep, "200000", "7", 1)},
		{`"Ping","args":[{"n":"199999"}]`, "199999"},
		{`"Ping","args":[{"n":"200000"}]`, strings.Replace(countIsTooDeep, "Count", "Pong", 1)},
		{`"By value","args":[{"n":"199999"}]`, "199999"},
		{`"Repeated","args":[{"n":"200000"}]`, strings.Replace(countIsTooDeep, "Count", "Repeat", 1)},
		{`"Wide","args":[{"n":"199999"}]`, "199999"},
		{`"Are alike","args":[{"n":"199999"}]`, "true"},
		{`"Build","args":[{"n":"199999"}]`, strings.Repeat(`{"variant":"Link","fields":{"label":"a","rest":`, links) +
			`{"variant":"End","fields":{}}` + strings.Repeat("}}", links)},
		{`"Grow","args":[{"n":"199999"}]`, strings.Repeat(`{"children":[`, links+1) + strings.Repeat("]}", links+1)},
		{`"Spin","args":[{"n":"0"}]`, "the evaluation takes more steps than the limit of 1000000, in «Spin»; --max-steps sets it"},
	}
	try := func(t *testing.T, name string, target runner.Target) {
		var requests [][]byte
		for _, c := range cases {
			requests = append(requests, []byte(`{"fn":`+c.request+"}"))
		}
		lines, err := target.Exchange(emitProgram(t, file, false, stage1.EmitOptions{Target: name, Runner: true}), requests)
		must(t, err)
		for i, c := range cases {
			reply, err := runner.ParseReply(lines[i])
			must(t, err)
			got := reply.Message
			if reply.OK {
				got = reply.Value.Plain()
			}
			if got != c.want || !reply.OK && reply.Code != "FLANG_RECURSION_LIMIT" {
				t.Errorf("%s gives %s %.200s, want %.200s", c.request, reply.Code, got, c.want)
			}
		}
	}
	t.Run("vm", func(t *testing.T) { try(t, "vm", vm.Target{}) })
	onSomeRivals(t, 4, func(t *testing.T, target toolchain.Toolchain) { try(t, target.Name, target) })
}

// depthUsers say where a user's file goes in each target's project, and what builds and runs it.
var depthUsers = map[string]struct{ file, folder, command string }{
	"c":      {"user.c", ".", "make -s CFLAGS=-O0 && cc user.c libdepth.a -lm -pthread && ./a.out"},
	"go":     {"user.go", "user", "go run ./user"},
	"js":     {"user.mjs", ".", "node user.mjs"},
	"python": {"user.py", ".", "python3 -X utf8 user.py"},
	"rust":   {"user.rs", "examples", "cargo run -q --offline --example user"},
	"elixir": {"user.exs", ".", "mix compile >/dev/null && LC_ALL=C.UTF-8 mix run user.exs"},
	"java":   {"User.java", ".", "javac -encoding UTF-8 -sourcepath src/main/java -d classes User.java && java -cp classes User"},
	"csharp": {"User.cs", ".", "dotnet build --disable-build-servers -p:OutputType=Exe -o out >log && dotnet out/Depth.dll || cat log"},
}

func TestDefaultDepthIsReachedByEveryAPI(t *testing.T) {
	t.Parallel()
	file := depthProgram(t)
	onSomeRivals(t, 4, func(t *testing.T, target toolchain.Toolchain) {
		user, root := depthUsers[target.Name], t.TempDir()
		flang(t, 0, "emit", file, "--target", target.Name, "--out", root, "--no-cli")
		must(t, os.MkdirAll(filepath.Join(root, user.folder), 0o777))
		must(t, os.WriteFile(filepath.Join(root, user.folder, user.file), []byte(read(t, "tests/testdata/depth/"+user.file)), 0o666))
		command := exec.Command("sh", "-c", user.command)
		command.Dir, command.Env = root, append(append(command.Environ(), "GOWORK=off"), toolchain.DotnetSettings()...)
		if printed, err := command.CombinedOutput(); err != nil || string(printed) != "199999 199999 "+countIsTooDeep+"\n" {
			t.Errorf("%v\n%.2000s", err, printed)
		}
	})
}

func TestDefaultDepthIsReachedByEveryCommand(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		depth string
		exit  int
		want  string
	}{{"199990", 0, ""}, {"200001", 1, countIsTooDeep}} {
		file := saveProgram(t, strings.ReplaceAll(`plan «Main»
  state number
  starts with «Start»
  handles «Step»
total function «Count» accepts n: nat returns number
  example «deep»
    given n equals DEPTH
    expected DEPTH
  if n is at most 0 then 0 else 1 plus («Count» of (n minus 1))
total function «Start» returns number
  0
total function «Step» accepts state: number, response: «Response» returns «Continuation»
  variant «Done» {value = «Count» of DEPTH}
`, "DEPTH", c.depth))
		claims, err := json.Marshal([]string{"«Count» of " + c.depth + " equals " + c.depth})
		must(t, err)
		for _, args := range [][]string{
			{"run", file, "--function", "Count", "--args", `{"n":` + c.depth + "}"},
			{"test", file},
			{"io", file},
			{"facts", file, "--claims", string(claims)},
		} {
			if out, complaints := flang(t, c.exit, args...); !strings.Contains(out+complaints, c.want) {
				t.Errorf("flang %s says %s%s", args[0], out, complaints)
			}
		}
	}
}
