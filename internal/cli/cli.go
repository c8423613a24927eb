// Package cli is the flang command: flags in; text, files and an exit code out.
package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"reflect"
	"runtime/debug"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/alecthomas/kong"
	"github.com/mattn/go-isatty"

	"flang/base/diagnostic"
	"flang/base/runner"
	"flang/base/source"
	"flang/internal/toolchain"
	"flang/stage1"
)

const version = "0.1.0"

// exit ends a command that has already said why.
type exit int

const (
	exitRejected exit = 1
	exitUsage    exit = 2
	exitUnproved exit = 3
	exitSkipped  exit = 4
	exitMemory   exit = 5
)

func (e exit) Error() string { return "exit status " + strconv.Itoa(int(e)) }

type commands struct {
	Version kong.VersionFlag `help:"Print the version."`

	Check  checkCommand  `cmd:"" help:"Link, type and prove programs, and try their examples; with --proof, print their ledger."`
	Test   testCommand   `cmd:"" help:"Try the examples of programs and of what they import, and their runs."`
	Run    runCommand    `cmd:"" help:"Call one function and print its result as JSON."`
	Repl   replCommand   `cmd:"" help:"Evaluate expressions as they are typed, and keep declarations."`
	Facts  factsCommand  `cmd:"" help:"Judge comparisons of facts and of what total functions make of them."`
	IO     ioCommand     `cmd:"" name:"io" help:"Run a plan: perform its orders and print a report as JSON."`
	Sim    simCommand    `cmd:"" help:"Simulate a run of processes, and show its turns and end state."`
	Serve  serveCommand  `cmd:"" help:"Run processes for real: on all cores, with timers, I/O and a store."`
	Replay replayCommand `cmd:"" help:"Recompute a journal, and name the first record that differs."`
	Build  buildCommand  `cmd:"" help:"Build a binary that answers JSON requests, one to a line."`
	Emit   emitCommand   `cmd:"" help:"Write a program as source code of another language."`

	Format  formatCommand  `cmd:"" name:"fmt" help:"Lay out source files in the standard way, and name those that change."`
	Explain explainCommand `cmd:"" help:"Say what an error code means; with no code, list them all."`
	LSP     lspCommand     `cmd:"" name:"lsp" help:"Serve an editor over the Language Server Protocol."`
	Tokens  tokensCommand  `cmd:"" help:"List the tokens of one file."`
	AST     astCommand     `cmd:"" name:"ast" help:"Print a linked program, before any check, as JSON."`

	Completion completionCommand `cmd:"" help:"Print a script that completes commands and flags in a shell."`
}

// grammarFor leaves out the other commands if the line is a check. kong takes about 4 ms to build them,
// and a check runs at every save.
func grammarFor(args []string) any {
	if len(args) == 0 || args[0] != "check" {
		return &commands{}
	}
	all := reflect.TypeFor[commands]()
	version, _ := all.FieldByName("Version")
	check, _ := all.FieldByName("Check")
	return reflect.New(reflect.StructOf([]reflect.StructField{version, check})).Interface()
}

// host is what a command reaches the world through.
type host struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	disk           *source.Disk
}

// Run carries out one command line and gives its exit code.
func Run(args []string, stdin io.Reader, stdout, stderr io.Writer) (code int) {
	h := &host{stdin: stdin, stdout: stdout, stderr: stderr}
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case exit:
			code = int(cause)
		default:
			code = h.conclude(&stage1.Failure{Code: "FLANG_INTERNAL", Message: fmt.Sprintf("%v\n%s", cause, debug.Stack())})
		}
	}()
	return h.conclude(h.run(args))
}

func (h *host) run(args []string) error {
	for _, arg := range args {
		if !utf8.ValidString(arg) {
			return usage("the argument %q is not UTF-8", arg)
		}
	}
	stages, err := stage1.Stages()
	if err != nil {
		return err
	}
	limits := runner.DefaultLimits()
	parser := kong.Must(grammarFor(args),
		kong.Name("flang"),
		kong.Description("The flang compiler."),
		kong.Writers(h.stdout, h.stderr),
		// kong expects not to be returned to after --help and --version.
		kong.Exit(func(code int) { panic(exit(code)) }),
		kong.Vars{"targets": strings.Join(toolchain.Names(), ","), "stages": strings.Join(stages, ",")},
		kong.Vars{"version": "flang " + version, "steps": fmt.Sprint(limits.Steps), "depth": fmt.Sprint(limits.Depth)},
	)
	context, err := parser.Parse(args)
	if err != nil {
		return cmp.Or(unsupported(args), usage("%v (see flang --help)", err))
	}
	if h.disk, err = source.NewDisk(); err != nil {
		return err
	}
	return context.Run(h)
}

// conclude says what went wrong, unless that has been said, and gives the exit code.
func (h *host) conclude(err error) int {
	if err == nil {
		return 0
	}
	if code, ok := errors.AsType[exit](err); ok {
		return int(code)
	}
	failure, ok := errors.AsType[*stage1.Failure](err)
	if !ok {
		fmt.Fprintln(h.stderr, "flang:", err)
		return int(exitRejected)
	}
	fmt.Fprintln(h.stderr, failure)
	switch failure.Code {
	case "FLANG_CLI":
		return int(exitUsage)
	case "FLANG_MEMORY":
		return int(exitMemory)
	}
	return int(exitRejected)
}

func usage(format string, args ...any) error {
	return &stage1.Failure{Code: "FLANG_CLI", Message: fmt.Sprintf(format, args...)}
}

// show prints diagnostics on standard error.
func (h *host) show(found []diagnostic.Diagnostic) {
	diagnostic.Printer{Out: h.stderr, Colour: wantsColour(h.stderr), Source: h.disk.Text}.Print(found)
}

// judge shows what the compiler found, and gives an error unless the command can go on.
func (h *host) judge(found []diagnostic.Diagnostic, err error) error {
	h.show(found)
	if err == nil && diagnostic.HasErrors(found) {
		return exitRejected
	}
	return err
}

func wantsColour(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && isatty.IsTerminal(file.Fd()) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
}

func counted(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}
