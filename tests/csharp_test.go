package tests

import (
	"os/exec"
	"path/filepath"
	"testing"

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
