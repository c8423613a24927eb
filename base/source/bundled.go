package source

import (
	"io/fs"
	"strings"

	"flang/runtime"
	"flang/self/exact"
	"flang/self/scheduler"
	"flang/std"
)

// LibraryFolder is where the compiler says that the bundled files are.
const LibraryFolder = "<std>/"

// Library gives the bundled library and the sources that the compiler links into programs, with paths
// relative to the library's folder.
func Library() []File {
	files := embedded(std.Files, ".")
	for _, file := range embedded(scheduler.Files, ".") {
		files = append(files, File{Path: "self/scheduler/" + file.Path, Text: file.Text})
	}
	for _, file := range embedded(exact.Files, ".") {
		files = append(files, File{Path: "self/exact/" + file.Path, Text: file.Text})
	}
	return files
}

// Runtime gives the files at any depth of a folder of runtime/, such as "go/rt" or "c", without tests.
func Runtime(folder string) []File { return embedded(runtime.Files, folder) }

func embedded(files fs.FS, folder string) []File {
	var all []File
	err := fs.WalkDir(files, folder, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.HasSuffix(name, "_test.go") {
			return err
		}
		data, err := fs.ReadFile(files, name)
		all = append(all, File{Path: strings.TrimPrefix(name, folder+"/"), Text: string(data)})
		return err
	})
	if err != nil {
		panic(err)
	}
	return all
}
