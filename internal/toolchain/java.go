package toolchain

import (
	"errors"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"flang/base/source"
)

// Java compiles classes with javac, and runs them on the JVM.
var Java = Toolchain{
	Name:     "java",
	tools:    []string{"javac", "java"},
	install:  "install a JDK, version 17 or later",
	versions: [][]string{{"javac", "-version"}, {"java", "-version"}},
	build:    buildJava,
	start: func(folder string) *exec.Cmd {
		return exec.Command("java", "-cp", folder, "@"+filepath.Join(folder, "arguments"))
	},
	overflow:   "StackOverflowError",
	exhaustion: "OutOfMemoryError",
}

// quietJVM starts quickly, and keeps its own remarks off the standard output.
var quietJVM = []string{"-XX:+UseSerialGC", "-XX:-UsePerfData", "-Xshare:auto", "-Xlog:disable"}

// briefJVM leaves out the JVM's slower compiler, which a short run does not repay.
const briefJVM = "-XX:TieredStopAtLevel=1"

func buildJava(c cache, project []source.File, folder string) error {
	library, program := splitRuntime(project, ".java", "runtime")
	entry := slices.IndexFunc(program, func(file source.File) bool { return path.Base(file.Path) == "Program.java" })
	if entry < 0 {
		return errors.New("the Java project has no runner")
	}
	// The first run of javac also saves its own classes, which later ones then start from.
	shared, err := c.folder("java-runtime", library, func(files []source.File, folder string) error {
		return javac(files, filepath.Join(folder, "classes"), "-XX:ArchiveClassesAtExit="+filepath.Join(folder, "javac.jsa"))
	})
	if err != nil {
		return err
	}
	if err := os.CopyFS(folder, os.DirFS(filepath.Join(shared, "classes"))); err != nil {
		return err
	}
	if err := javac(program, folder, "-XX:SharedArchiveFile="+filepath.Join(shared, "javac.jsa")); err != nil {
		return err
	}
	arguments := slices.Clone(quietJVM)
	if !optimises() {
		arguments = append(arguments, briefJVM)
	}
	arguments = append(arguments, path.Base(path.Dir(program[entry].Path))+".Program")
	return os.WriteFile(filepath.Join(folder, "arguments"), []byte(strings.Join(arguments, "\n")), 0o666)
}

// javac compiles into a folder, against the classes that are there already.
func javac(files []source.File, classes, archive string) error {
	if err := os.MkdirAll(classes, 0o777); err != nil {
		return err
	}
	var args []string
	for _, option := range append(slices.Clone(quietJVM), briefJVM, "-Xss256m", archive) {
		args = append(args, "-J"+option)
	}
	// Inline joining of strings spares the runner from generating classes as it starts.
	args = append(args, "-Xlint:all", "-Werror", "-encoding", "UTF-8", "-proc:none", "-XDstringConcat=inline")
	return compileFiles(files, nil, "javac", append(args, "-cp", classes, "-d", classes)...)
}
