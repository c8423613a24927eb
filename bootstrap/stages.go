package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"sync"

	"flang/base/source"
	"flang/internal/selfhost"
	"flang/internal/toolchain"
)

// stages keeps the compilers in a scratch folder, and their outputs.
type stages struct {
	scratch       string
	first, second []source.File
	ahead         sync.WaitGroup
}

func (s *stages) firstCompiler() string  { return filepath.Join(s.scratch, "stage1.exe") }
func (s *stages) secondCompiler() string { return filepath.Join(s.scratch, "stage2.exe") }

// buildAhead fills Go's cache with the packages of the flang command, the snapshot among them, while
// the first stages leave cores idle. The cache goes by content, so stage 2 is built of that snapshot only
// if stage 1 gives the same bytes. A failure here only leaves more for buildSecond to do.
func (s *stages) buildAhead() (stop func()) {
	running, stop := context.WithCancel(context.Background())
	s.ahead.Go(func() { _ = exec.CommandContext(running, "go", "build", "./internal/cli").Run() })
	return stop
}

func (s *stages) buildFirst() error {
	_, err := execute(nil, "go", "run", "./stage0", "build", selfhost.Entry, "-o", s.firstCompiler())
	return err
}

func (s *stages) runFirst() error {
	files, err := selfhost.Compile(func(arguments []byte) ([]byte, error) {
		return execute(arguments, s.firstCompiler(), "Compile")
	})
	if err == nil {
		files, err = toolchain.Format(files)
	}
	s.first = toolchain.Seal(files)
	return err
}

// buildSecond builds the flang command with stage 1's output laid over the snapshot.
func (s *stages) buildSecond() error {
	folder := filepath.Join(s.scratch, "first")
	if err := toolchain.Write(folder, s.first); err != nil {
		return err
	}
	committed, err := readFolder(snapshotFolder)
	if err != nil {
		return err
	}
	replace := map[string]string{}
	for _, file := range committed {
		replace[filepath.Join(snapshotFolder, file.Path)] = ""
	}
	for _, file := range s.first {
		replace[filepath.Join(snapshotFolder, file.Path)] = filepath.Join(folder, file.Path)
	}
	text, err := json.Marshal(map[string]any{"Replace": replace})
	if err != nil {
		return err
	}
	overlay := filepath.Join(s.scratch, "overlay.json")
	if err := os.WriteFile(overlay, text, 0o666); err != nil {
		return err
	}
	s.ahead.Wait()
	_, err = execute(nil, "go", "build", "-overlay", overlay, "-o", s.secondCompiler(), "./cmd/flang")
	return err
}

func (s *stages) runSecond() error {
	folder := filepath.Join(s.scratch, "second")
	_, err := execute(nil, s.secondCompiler(), "emit", selfhost.Entry, "--target", "go", "--out", folder,
		"--package", selfhost.PackageName, "--module", selfhost.ModulePath, "--runtime", selfhost.RuntimePath, "--unmetered")
	if err == nil {
		s.second, err = readFolder(folder)
	}
	return err
}

func execute(input []byte, name string, args ...string) ([]byte, error) {
	var complaints bytes.Buffer
	command := exec.Command(name, args...)
	command.Stdin, command.Stderr = bytes.NewReader(input), &complaints
	printed, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("%w\n%s", err, &complaints)
	}
	return printed, nil
}

// readFolder gives the files at any depth; a missing folder has none.
func readFolder(folder string) ([]source.File, error) {
	var files []source.File
	tree := os.DirFS(folder)
	err := fs.WalkDir(tree, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(tree, path)
		files = append(files, source.File{Path: path, Text: string(data)})
		return err
	})
	if errors.Is(err, fs.ErrNotExist) && len(files) == 0 {
		return nil, nil
	}
	return files, err
}
