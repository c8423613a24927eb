package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/alecthomas/kong"

	"flang/base/diagnostic"
	"flang/base/source"
	"flang/runtime/go/output"
	"flang/stage1"
)

type checkCommand struct {
	Paths []string `arg:"" name:"path" help:"Source files, or folders to search."`
	JSON  bool     `xor:"format" help:"Print JSON."`
	Fast  bool     `xor:"depth" aliases:"быстро" help:"Stop after termination, and exit 4 if all is well so far."`
	callLimitFlags
	sourceFlags

	Placement string `aliases:"размещение" placeholder:"FILE" help:"Check this placement of processes on nodes, and count a lost link as a failure."`

	Proof  proofMode `xor:"depth" help:"List every site, and exit 3 if a claim or a descent is not proved. As --proof ledger, list the guarded sites and demand nothing."`
	Strict bool      `aliases:"строго" help:"With --proof: also execute runs, and exit 3 if nothing is claimed or if anything is not judged."`
	SMT    *string   `placeholder:"DIR" help:"With --proof: write each proof of the solver to this folder as SMT-LIB, for another solver to confirm."`

	CSV      bool    `xor:"format" help:"With --proof ledger: print CSV, one row for each function and statement."`
	HTML     *string `xor:"format" placeholder:"OUT" help:"With --proof ledger: write a web page with the source and its sites to this file."`
	Explain  bool    `help:"List every site, and say what each proof used. Alone, it implies --proof ledger."`
	Imports  bool    `help:"With --proof ledger: count imported modules too."`
	Baseline string  `placeholder:"FILE" help:"With --proof ledger: exit 1 if a function is worse than in this saved JSON ledger."`
}

// proofMode is a flag with an optional word: --proof, or --proof ledger.
type proofMode int

const (
	noProof proofMode = iota
	demandProof
	ledgerOnly
)

func (m *proofMode) Decode(context *kong.DecodeContext) error {
	*m = demandProof
	if next := context.Scan.Peek(); next.Value == "ledger" {
		context.Scan.Pop()
		*m = ledgerOnly
	} else if next.Type == kong.FlagValueToken {
		return fmt.Errorf("takes the word ledger or nothing, not %q", next.Value)
	}
	return nil
}

func (*proofMode) IsBool() bool { return true }

func (c *checkCommand) Validate() error {
	if c.Explain && c.Fast {
		return errors.New("--fast stops before there is a proof to --explain")
	}
	if c.Explain && c.Proof == noProof {
		c.Proof = ledgerOnly
	}
	if c.Proof != ledgerOnly && (c.CSV || c.HTML != nil || c.Imports || c.Baseline != "") {
		return errors.New("--csv, --html, --imports and --baseline go with --proof ledger")
	}
	if c.HTML != nil {
		if err := output.LedgerPage.Check(*c.HTML); err != nil {
			return err
		}
	}
	if c.SMT != nil {
		if c.Proof == noProof {
			return errors.New("--smt goes with --proof")
		}
		if info, err := os.Stat(*c.SMT); *c.SMT == "" || err == nil && !info.IsDir() {
			return fmt.Errorf("--smt takes a folder, and %q is none", *c.SMT)
		}
	}
	if c.Fast && c.Placement != "" {
		return errors.New("--fast stops before a --placement is checked")
	}
	if c.Proof != demandProof && c.Strict {
		return errors.New("--strict goes with plain --proof")
	}
	return nil
}

func (c *checkCommand) Run(h *host) error {
	input, err := c.programs(h, c.Paths, c.Fast)
	if err != nil {
		return err
	}
	if c.Placement != "" {
		if len(input.Entries) != 1 {
			return usage("a placement is that of one program; name its entry file")
		}
		if input.Placement, err = readPlacement(c.Placement); err != nil {
			return err
		}
	}
	if c.Proof != noProof {
		return c.ledger(h, input)
	}
	found, err := c.check(input)
	if err != nil {
		return err
	}
	if c.JSON {
		err = diagnostic.WriteJSON(h.stdout, found)
	} else {
		h.show(found)
		_, err = fmt.Fprintln(h.stdout, c.summary(len(input.Entries), found))
	}
	switch {
	case diagnostic.HasErrors(found):
		return exitRejected
	case err == nil && c.Fast:
		return exitSkipped
	}
	return err
}

func (c *checkCommand) check(input stage1.Input) ([]diagnostic.Diagnostic, error) {
	if c.Fast {
		return stage1.Check(input)
	}
	trials, found, err := examiner{target: "vm", limits: c.limits(), refutes: true}.examine(input)
	return append(found, failures(trials)...), err
}

func (c *checkCommand) summary(files int, found []diagnostic.Diagnostic) string {
	counts := map[diagnostic.Severity]int{}
	for _, d := range found {
		counts[d.Severity]++
	}
	text := fmt.Sprintf("checked %s: %s", counted(files, "file"), counted(counts[diagnostic.Error], "error"))
	if warnings := counts[diagnostic.Warning]; warnings > 0 {
		text += ", " + counted(warnings, "warning")
	}
	if c.Fast {
		text += "; --fast skipped everything after termination"
	}
	return text
}

func (c *checkCommand) ledger(h *host, input stage1.Input) error {
	options := stage1.LedgerOptions{
		JSON:           c.JSON,
		CSV:            c.CSV,
		HTML:           c.HTML != nil,
		EverySite:      c.Proof == demandProof,
		Explain:        c.Explain,
		Imports:        c.Imports,
		DemandProofs:   c.Proof == demandProof,
		DemandPromises: c.Strict,
		Scripts:        c.SMT != nil,
		VM:             target("vm"),
	}
	if c.Baseline != "" {
		var err error
		if options.Baseline, err = os.ReadFile(c.Baseline); err != nil {
			return usage("the baseline cannot be used: %v", err)
		}
	}
	judge := examiner{target: "vm", limits: c.limits()}
	judge.replay = func(run stage1.Run, seed int64) string { return c.simCommandLine(run, seed) }
	options.Try = func(suites []stage1.Suite) ([]diagnostic.Diagnostic, error) {
		trials, err := judge.tryAll(suites)
		return failures(trials), err
	}
	report, found, err := stage1.Ledger(input, options)
	h.show(found)
	if err != nil {
		return err
	}
	if c.HTML != nil {
		err = output.LedgerPage.Write(*c.HTML, []byte(report.Text))
	} else {
		_, err = fmt.Fprintln(h.stdout, strings.TrimSuffix(report.Text, "\n"))
	}
	if err != nil {
		return err
	}
	if c.SMT != nil {
		if err := writeScripts(*c.SMT, report.Scripts); err != nil {
			return err
		}
		fmt.Fprintf(h.stderr, "wrote %s to %s\n", counted(len(report.Scripts), "SMT-LIB file"), *c.SMT)
	}
	for _, line := range report.Complaints {
		fmt.Fprintln(h.stderr, line)
	}
	switch {
	case report.Failed:
		return exitRejected
	case report.Unproved:
		return exitUnproved
	}
	return nil
}

// writeScripts writes nothing if a file of another kind is in the way of one.
func writeScripts(folder string, scripts []source.File) error {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return usage("the folder for --smt cannot be made: %v", err)
	}
	for _, script := range scripts {
		if err := output.Script.Check(filepath.Join(folder, script.Path)); err != nil {
			return usage("%v", err)
		}
	}
	for _, script := range scripts {
		if err := output.Script.Write(filepath.Join(folder, script.Path), []byte(script.Text)); err != nil {
			return err
		}
	}
	return nil
}

// readPlacement gives nil for no path.
func readPlacement(path string) (*source.File, error) {
	if path == "" {
		return nil, nil
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, usage("the placement cannot be used: %v", err)
	}
	return &source.File{Path: filepath.ToSlash(path), Text: string(text)}, nil
}
