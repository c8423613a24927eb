package toolchain

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"flang/base/source"
)

const installDotnet = "install the .NET 10 SDK from https://dotnet.microsoft.com/download"

// CSharp compiles assemblies with the SDK's compiler, without MSBuild or a compiler server.
var CSharp = Toolchain{
	Name:     "csharp",
	tools:    []string{"dotnet"},
	install:  installDotnet,
	versions: [][]string{{"dotnet", "--list-sdks"}, {"dotnet", "--list-runtimes"}},
	build:    buildCSharp,
	start: func(folder string) *exec.Cmd {
		command := exec.Command("dotnet", filepath.Join(folder, "runner.dll"))
		command.Env = append(command.Environ(), DotnetSettings()...)
		return command
	},
	overflow:   "Stack overflow",
	exhaustion: "Out of memory",
}

const runtimeConfig = `{"runtimeOptions": {
  "framework": {"name": "Microsoft.NETCore.App", "version": "10.0.0"},
  "configProperties": {"System.GC.Concurrent": false, "System.Runtime.TieredPGO": %t}
}}`

// DotnetSettings is the environment in which .NET starts quickly and reports to nobody.
func DotnetSettings() []string {
	return []string{
		"DOTNET_ROOT=" + dotnetRoot(), "DOTNET_CLI_TELEMETRY_OPTOUT=1", "DOTNET_NOLOGO=1",
		"DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=true", "DOTNET_GENERATE_ASPNET_CERTIFICATE=false",
		"DOTNET_EnableDiagnostics=0", "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1", "DOTNET_gcServer=0",
	}
}

// dotnetRoot is the folder of the real dotnet, or empty if there is none.
func dotnetRoot() string {
	tool, err := exec.LookPath("dotnet")
	if err == nil {
		tool, err = filepath.EvalSymlinks(tool)
	}
	if err != nil {
		return ""
	}
	return filepath.Dir(tool)
}

func buildCSharp(c cache, project []source.File, folder string) error {
	library, program := splitRuntime(project, ".cs", "Runtime")
	shared, err := c.folder("csharp-runtime", library, func(files []source.File, folder string) error {
		return csc(files, []string{
			"Collections", "Collections.Concurrent", "Console", "Memory", "Runtime.Numerics", "Security.Cryptography",
			"Text.Encoding.Extensions", "Text.Json", "Threading", "Threading.Thread",
		}, "-target:library", "-out:"+filepath.Join(folder, "runtime.dll"))
	})
	if err != nil {
		return err
	}
	if err := os.CopyFS(folder, os.DirFS(shared)); err != nil {
		return err
	}
	config := fmt.Appendf(nil, runtimeConfig, optimises())
	if err := os.WriteFile(filepath.Join(folder, "runner.runtimeconfig.json"), config, 0o666); err != nil {
		return err
	}
	reference := "-reference:" + filepath.Join(folder, "runtime.dll")
	var entry string
	for _, file := range project {
		if space, isProject := strings.CutSuffix(file.Path, ".csproj"); isProject {
			entry = "-main:" + space + ".Program"
		}
	}
	return csc(program, nil, reference, entry, "-out:"+filepath.Join(folder, "runner.dll"))
}

// csc compiles against System.Runtime and the named parts of System. It always optimises, which costs
// it little and keeps frames small.
func csc(files []source.File, parts []string, options ...string) error {
	compiler, err := inSDK("sdk/10.*/Roslyn/bincore/csc.dll")
	if err != nil {
		return err
	}
	references, err := inSDK("packs/Microsoft.NETCore.App.Ref/10.*/ref/net10.0")
	if err != nil {
		return err
	}
	args := []string{
		compiler, "-nologo", "-noconfig", "-nullable:enable", "-warn:9999", "-warnaserror", "-optimize",
		"-parallel-", "-codepage:65001",
	}
	for _, part := range append(parts, "Runtime") {
		args = append(args, "-reference:"+filepath.Join(references, "System."+part+".dll"))
	}
	settings := append(DotnetSettings(), "DOTNET_TieredPGO=0", "DOTNET_gcConcurrent=0", "DOTNET_GCgen0size=4000000")
	return compileFiles(files, settings, "dotnet", append(args, options...)...)
}

func inSDK(pattern string) (string, error) {
	found, _ := filepath.Glob(filepath.Join(dotnetRoot(), pattern)) // A bad pattern finds nothing.
	if len(found) == 0 {
		return "", errors.New("`dotnet` has no " + pattern + "; " + installDotnet)
	}
	return slices.Max(found), nil
}
