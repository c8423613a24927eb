package toolchain

import (
	"os"
	"path"

	"flang/base/source"
)

// splitRuntime parts the sources with an ending into those in the runtime's folder and the others.
func splitRuntime(project []source.File, ending, runtimeFolder string) (library, program []source.File) {
	for _, file := range project {
		switch {
		case path.Ext(file.Path) != ending:
		case path.Base(path.Dir(file.Path)) == runtimeFolder:
			library = append(library, file)
		default:
			program = append(program, file)
		}
	}
	return library, program
}

// compileFiles writes sources to a scratch folder, and runs a tool there with their paths last.
func compileFiles(files []source.File, settings []string, tool string, args ...string) error {
	folder, err := os.MkdirTemp("", "flang-build-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	if err := Write(folder, files); err != nil {
		return err
	}
	for _, file := range files {
		args = append(args, file.Path)
	}
	return run(folder, settings, tool, args...)
}
