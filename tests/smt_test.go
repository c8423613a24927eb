package tests

import (
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// scripts gives the text of each file that --smt writes for a path, by its name.
func scripts(t *testing.T, path string) map[string]string {
	t.Helper()
	_, missing := exec.LookPath("z3")
	needs(t, missing)
	folder := t.TempDir()
	flang(t, 0, "check", "--proof", "ledger", "--smt", folder, path)
	files, err := filepath.Glob(filepath.Join(folder, "*.smt2"))
	must(t, err)
	if len(files) == 0 {
		t.Fatalf("the solver proved nothing in %s", path)
	}
	texts := map[string]string{}
	for _, file := range files {
		texts[filepath.Base(file)] = read(t, file)
	}
	return texts
}

// z3 gives its answers, one to a line. The resource limit makes a hard query "unknown" on any machine alike.
func z3(t *testing.T, script string) string {
	t.Helper()
	command := exec.Command("z3", "-in", "rlimit=50000000")
	command.Stdin = strings.NewReader(script)
	answers, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("z3: %v\n%.2000s", err, answers)
	}
	return string(answers)
}

func confirm(t *testing.T, name, script string) {
	t.Helper()
	queries := strings.Count(script, "\n(check-sat)\n")
	if answers := z3(t, script); queries == 0 || answers != strings.Repeat("unsat\n", queries) {
		t.Errorf("%s has %d queries, and z3 answers %q", name, queries, answers)
	}
}

func TestZ3ConfirmsWhatTheKernelAccepted(t *testing.T) {
	for _, path := range []string{"std", "corpus", smtSample} {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			for name, script := range scripts(t, path) {
				confirm(t, name, script)
			}
		})
	}
}

const smtSample = "tests/testdata/smt.flang"

func TestZ3NoticesAMissingAssumption(t *testing.T) {
	t.Parallel()
	all := scripts(t, smtSample)
	for kind, pattern := range map[string]string{
		"the denial of the goal": `; Suppose that it is false\.\n.*`,
		"a hypothesis":           `; The induction hypothesis.*\n.*`,
		"a definition":           `; From the definition of.*\n.*`,
		"a law":                  `; From a law.*\n.*`,
		"a guessed lemma":        `; From lemma.*\n.*`,
		"a case":                 `; One case\.\n.*`,
		"a truth of arithmetic":  `.*; Checked at the end\.`,
	} {
		assumption := regexp.MustCompile(pattern)
		isNoticed := false
		for _, script := range all {
			if !isNoticed && assumption.MatchString(script) {
				isNoticed = strings.Contains("\n"+z3(t, assumption.ReplaceAllString(script, "")), "\nsat\n")
			}
		}
		if !isNoticed {
			t.Errorf("no script is sat without %s", kind)
		}
	}
}
