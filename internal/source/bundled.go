package source

import (
	"io/fs"
	"path"
	"strings"

	"flang/runtime"
	"flang/self/scheduler"
	"flang/std"
)

// libraryFolder is where the compiler says that the bundled files are.
const libraryFolder = "<std>/"

// Library gives the bundled library and the scheduler, with paths relative to its folder.
func Library() []File {
	files := embedded(std.Files, ".")
	for _, file := range embedded(scheduler.Files, ".") {
		files = append(files, File{Path: "self/scheduler/" + file.Path, Text: file.Text})
	}
	return files
}

// GoRuntime gives the package that emitted Go projects carry, without its tests.
func GoRuntime() []File { return embedded(runtime.Files, "go/rt") }

// GoHost gives the package that those with a plan or a request action carry too.
func GoHost() []File { return embedded(runtime.Files, "go/host") }

func embedded(files fs.FS, folder string) []File {
	entries, err := fs.ReadDir(files, folder)
	if err != nil {
		panic(err)
	}
	var all []File
	for _, entry := range entries {
		if entry.IsDir() || strings.HasSuffix(entry.Name(), "_test.go") {
			continue
		}
		data, err := fs.ReadFile(files, path.Join(folder, entry.Name()))
		if err != nil {
			panic(err)
		}
		all = append(all, File{Path: entry.Name(), Text: string(data)})
	}
	return all
}
