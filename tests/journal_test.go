//go:build unix

package tests

import (
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const pantry = released + "pantry/"

func TestAKilledNodesJournalHoldsAsFarAsItGoes(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "journal")
	s := startServing(t, postProgram, "--journal", path)
	io.WriteString(s.input, strings.Repeat(line("Garçon", "Café", `"crème":1`), 3))
	waitFor(t, "three turns on the disk", func() bool {
		text, _ := os.ReadFile(path)
		return strings.Count(string(text), "\n") == 4
	})
	s.kill()
	journal := read(t, path)
	for verdict, text := range map[string]string{
		"3 turns and 0 decisions are verified, and the rest is cut off after line 4": journal,
		"2 turns and 0 decisions are verified, and the rest is cut off after line 3": journal[:len(journal)-9],
		"the turn on line 4 differs": strings.Replace(journal, `{"n":"3"}`, `{"n":"4"}`, 1),
		"line 2 is damaged":          strings.Replace(journal, `"deeds":[`, `"deeds":`, 1),
	} {
		_, complaint := flang(t, 1, "replay", postProgram, write(t, "journal", text))
		expectAll(t, complaint, "FLANG_JOURNAL", verdict)
	}
}

func TestDepthSpoilsNoJournal(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "journal")
	report, _ := serve(t, 0, `{"to":"Deep","message":20000}`+"\n"+`{"to":"Deep","message":1}`, extremesProgram, "--journal", path)
	if links := strings.Count(report, `"Link"`); links != 20001 {
		t.Errorf("the report has %d links", links)
	}
	printed, _ := flang(t, 0, "replay", extremesProgram, path)
	expectAll(t, printed, "2 turns")

	program := saveProgram(t, read(t, extremesProgram)+"run «deep»\n  seed 1\n  given «Deep» accepts 20000\n  expected «Alarm» equals 0\n")
	printed, _ = flang(t, 0, "sim", program, "--json", "--journal", program+".journal")
	if links := strings.Count(printed, `"Link"`); links != 20000 {
		t.Errorf("the trace has %d links", links)
	}
	flang(t, 0, "replay", program, program+".journal")

	// This state can leave the program by no door, and the report says so.
	_, events := serve(t, 1, `{"to":"Alarm","message":1}`+"\n"+`{"to":"Deep","message":1000001}`, extremesProgram, "--journal", path)
	expectAll(t, events, "FLANG_RECURSION_LIMIT")
	printed, _ = flang(t, 0, "replay", extremesProgram, path)
	expectAll(t, printed, "1 turn with a value too deep", "1 turn and 2 decisions replayed")
}

func TestJournalsHoldBytesPacked(t *testing.T) {
	t.Parallel()
	const size = 1 << 20
	program := write(t, "copy.flang", read(t, released+"copy/copy.flang"))
	must(t, os.WriteFile(filepath.Join(filepath.Dir(program), "from"), []byte(strings.Repeat("\xff", size)), 0o666))
	serve(t, 0, "", program, "--run", "a copy", "--journal", program+".work")
	flang(t, 0, "sim", program, "--host", "--journal", program+".sim")
	// A journal has the bytes four times at most, and base64 adds a third.
	if length := max(len(read(t, program+".work")), len(read(t, program+".sim"))); length > 6*size {
		t.Errorf("a journal has %d bytes", length)
	}
	for _, path := range append(releasedFiles(t, "copy/*.jsonl"), program+".work", program+".sim") {
		printed, _ := flang(t, 0, "replay", program, path)
		expectAll(t, printed, "3 turns", "none differs")
	}
}

// The later release is this one, built with other texts in the place of some bundled files.
func TestJournalsOutliveTheLibraryAndTheScheduler(t *testing.T) {
	t.Parallel()
	replaced := map[string]string{}
	for file, edit := range map[string][2]string{
		"std/lists.flang": {
			"fold items starting with 0 as sum and x → sum plus x",
			"fold (map (map items as x → x) as x → x) starting with 0 as sum and x → sum plus x",
		},
		"self/scheduler/loop.flang":                  {"this run has no host to perform orders", "nobody is there"},
		"self/scheduler/services/working-mode.flang": {"[0, 0, 0, 4, 8,", "[0, 0, 0, 5, 8,"},
		"self/scheduler/trace.flang":                 {"record «Turn»\n", "record «Turn»\n  weather: string\n"},
	} {
		text := read(t, file)
		if !strings.Contains(text, edit[0]) {
			t.Fatalf("%s no longer has %s", file, edit[0])
		}
		text = strings.ReplaceAll(strings.Replace(text, edit[0], edit[1], 1), "«Turn» {turn =", `«Turn» {weather = "fair", turn =`)
		replaced[file] = write(t, "changed", text)
	}
	overlay, err := json.Marshal(map[string]any{"Replace": replaced})
	must(t, err)
	later := filepath.Join(t.TempDir(), "flang")
	tool(t, ".", "go", "build", "-overlay", write(t, "overlay.json", string(overlay)), "-o", later, "./cmd/flang")

	expectAll(t, tool(t, ".", later, "sim", pantry+"pantry.flang", "--json"), "nobody is there", `"weather"`)
	expectAll(t, tool(t, ".", later, "replay", pantry+"pantry.flang", pantry+"sim-1.jsonl"), "22 turns and 4 decisions", "none differs")
	expectAll(t, tool(t, ".", later, "replay", pantry+"pantry.flang", pantry+"work-1.jsonl"),
		"9 turns and 7 decisions", "another pause or lease in 1 decision", "none differs")
}

func TestAChangedProgramOrTurnIsNoticed(t *testing.T) {
	t.Parallel()
	changed := write(t, "pantry.flang", read(t, pantry+"pantry.flang"))
	jars := strings.Replace(read(t, pantry+"jars.flang"), "factor times weight", "weight times factor", 1)
	must(t, os.WriteFile(filepath.Join(filepath.Dir(changed), "jars.flang"), []byte(jars), 0o666))
	for _, path := range releasedFiles(t, "pantry/*.jsonl") {
		flang(t, 0, "replay", pantry+"pantry.flang", path)
		_, complaint := flang(t, 1, "replay", changed, path)
		expectAll(t, complaint, "another program")
		for _, edit := range [][3]string{
			{"2460", "2461", "differs"},
			{"FLANG_BUILTIN_ARGS", "FLANG_MEASURE", "differs"},
			{`"process":"Keeper",`, `"process":"Keeper", `, "checksum"},
		} {
			edited := write(t, "edited", strings.Replace(read(t, path), edit[0], edit[1], 1))
			_, complaint := flang(t, 1, "replay", pantry+"pantry.flang", edited)
			expectAll(t, complaint, edit[2])
		}
	}
}
