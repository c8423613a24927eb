package toolchain

import (
	"errors"
	"os"
	"os/exec"
	"path"
	"slices"
	"strings"

	"flang/base/source"
)

// Elixir compiles to modules for the BEAM. The runtime is compiled once for all programs.
var Elixir = Toolchain{
	Name:       "elixir",
	tools:      []string{"elixir", "elixirc"},
	install:    "install Elixir 1.14 or later, on OTP 25 or later, from https://elixir-lang.org/install.html",
	versions:   [][]string{{"elixir", "--version"}},
	build:      buildElixir,
	start:      startElixir,
	exhaustion: "Cannot allocate",
}

// beamSettings keep idle schedulers from spinning, and a crash from leaving a dump.
func beamSettings() []string {
	return []string{
		"ELIXIR_ERL_OPTIONS=+fnu +sbwt none +sbwtdcpu none +sbwtdio none " + os.Getenv("ELIXIR_ERL_OPTIONS"),
		"ERL_CRASH_DUMP_SECONDS=0",
	}
}

func buildElixir(c cache, project []source.File, folder string) error {
	var shared, own []source.File
	for _, file := range project {
		if strings.HasPrefix(file.Path, "lib/runtime/") {
			shared = append(shared, file)
		} else if path.Ext(file.Path) == ".ex" {
			own = append(own, file)
		}
	}
	runtime, err := c.folder("elixir-runtime", shared, func(files []source.File, folder string) error {
		return elixirc(files, folder, "[]")
	})
	if err != nil {
		return err
	}
	if err := os.CopyFS(folder, os.DirFS(runtime)); err != nil {
		return err
	}
	if optimises() {
		return elixirc(own, folder, "[]")
	}
	return elixirc(own, folder, "[no_ssa_opt,no_bool_opt,no_share_opt,no_bsm_opt,no_recv_opt,no_throw_opt]")
}

// elixirc adds to a folder the modules of some files, which may use those that it has.
func elixirc(files []source.File, folder, options string) error {
	sources, err := os.MkdirTemp("", "flang-build-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(sources)
	if err := Write(sources, files); err != nil {
		return err
	}
	settings := append(beamSettings(), "ERL_COMPILER_OPTIONS="+options)
	return run(sources, settings,
		"elixirc", "--warnings-as-errors", "--no-docs", "--no-debug-info", "-pa", folder, "-o", folder, "lib")
}

// startElixir looks for the runner's module, because a project with an API has it under its own name.
func startElixir(folder string) *exec.Cmd {
	command := exec.Command("elixir", "-pa", folder, "-e")
	command.Env = append(command.Environ(), beamSettings()...)
	entries, err := os.ReadDir(folder)
	at := slices.IndexFunc(entries, func(entry os.DirEntry) bool {
		return strings.HasSuffix(entry.Name(), ".Flang.Runner.beam")
	})
	if at < 0 {
		command.Err = errors.Join(errors.New("the build has no runner"), err)
		return command
	}
	command.Args = append(command.Args, strings.TrimSuffix(entries[at].Name(), "beam")+"main(System.argv())", "--")
	return command
}
