package tests

import (
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"flang/base/runner"
	"flang/internal/toolchain"
)

func TestCSharpAPI(t *testing.T) {
	t.Parallel()
	root := twoLibraries(t, toolchain.CSharp)
	dotnet := func(args ...string) string {
		command := exec.Command("dotnet", args...)
		command.Dir = filepath.Join(root, "user")
		command.Env = append(command.Environ(), toolchain.DotnetSettings()...)
		output, err := command.CombinedOutput()
		if err != nil {
			t.Fatalf("%s: %v\n%.4000s", command, err, output)
		}
		return string(output)
	}
	dotnet("build", "--disable-build-servers", "-maxcpucount:1", "--configfile", "../one/nuget.config", "--output", "out")
	expectManagedUser(t, dotnet("out/User.dll"))
}

// .NET cannot catch the end of its stack, which these frames reach before the limit of depth.
func TestCSharpStopsBeforeTheEndOfItsStack(t *testing.T) {
	t.Parallel()
	if !slices.ContainsFunc(chosenTargets(), func(one toolchain.Toolchain) bool { return one.Name == "csharp" }) {
		t.Skip("csharp is not among the targets")
	}
	needs(t, toolchain.CSharp.Missing())
	file := saveProgram(t, "function «Sink» accepts "+numbered(700, "p#: number", ", ")+" returns number\n"+
		"  p1 plus («Sink» of "+numbered(700, "(p# plus 1)", " and ")+")\n")
	request := decode[runner.Request](t, `{"fn":"Sink","args":[`+numbered(700, `{"n":"#"}`, ",")+`]}`)
	request.Limits = runner.DefaultLimits()
	request.Limits.Depth = 1_000_000
	for _, reply := range ask(t, "csharp", toolchain.CSharp, file, []runner.Request{request, request}) {
		if reply.Code != "FLANG_RECURSION_LIMIT" || reply.Message != "calls nest deeper than the stack allows" {
			t.Errorf("%s: %s", reply.Code, reply.Message)
		}
	}
}
