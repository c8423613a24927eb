package tests

import (
	"path/filepath"
	"strings"
	"testing"

	"flang/internal/toolchain"
)

func TestJavaAPI(t *testing.T) {
	t.Parallel()
	root := twoLibraries(t, toolchain.Java)
	flang(t, 0, "emit", saveProgram(t, wideCode()), "--target", "java",
		"--out", filepath.Join(root, "wide"), "--package", "wide", "--no-cli")
	sources := strings.Join([]string{"one/src/main/java", "two/src/main/java", "wide/src/main/java"},
		string(filepath.ListSeparator))
	tool(t, root, "javac", "-J-XX:TieredStopAtLevel=1", "-Xlint:all", "-Werror", "-encoding", "UTF-8",
		"-sourcepath", sources, "-d", "classes", "user/User.java", "one/src/main/java/one/Program.java")
	expectManagedUser(t, tool(t, root, "java", "-XX:+UseSerialGC", "-cp", "classes", "User"))
}
