// Release builds flang for each platform and packs it with its manual and licences. Run it at the top of the checkout:
//
//	go run ./release FOLDER OS/ARCH...
package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) < 3 {
		log.Fatal("usage: go run ./release FOLDER OS/ARCH...")
	}
	if err := release(os.Args[1], os.Args[2:], compile); err != nil {
		log.Fatal("release: ", err)
	}
}

// A builder writes the binary for a platform to a path.
type builder func(system, architecture, path string) error

func compile(system, architecture, path string) error {
	return goFor(system, architecture, "build", "-trimpath", "-ldflags=-s -w", "-o", path, "./cmd/flang").Run()
}

func goFor(system, architecture string, args ...string) *exec.Cmd {
	command := exec.Command("go", args...)
	command.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+architecture)
	command.Stderr = os.Stderr
	return command
}

// release writes an archive for each platform, and SHA256SUMS in the format of sha256sum.
func release(folder string, platforms []string, build builder) error {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	var sums []byte
	for _, platform := range platforms {
		name, data, err := archive(platform, build)
		if err != nil {
			return fmt.Errorf("%s: %w", platform, err)
		}
		if err := os.WriteFile(filepath.Join(folder, name), data, 0o666); err != nil {
			return err
		}
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(data), name)
	}
	return os.WriteFile(filepath.Join(folder, "SHA256SUMS"), sums, 0o666)
}

// archive holds one folder, which is named like itself.
func archive(platform string, build builder) (name string, data []byte, err error) {
	system, architecture, ok := strings.Cut(platform, "/")
	if !ok {
		return "", nil, errors.New("a platform is OS/ARCH, such as linux/amd64")
	}
	binary, ending, pack := "flang", ".tar.gz", packTar
	if system == "windows" {
		binary, ending, pack = "flang.exe", ".zip", packZip
	}
	stage, err := os.MkdirTemp("", "flang-release-")
	if err != nil {
		return "", nil, err
	}
	defer os.RemoveAll(stage)
	stem := "flang-" + system + "-" + architecture
	if err := copyManual(filepath.Join(stage, stem)); err != nil {
		return "", nil, err
	}
	linked, err := notices(system, architecture)
	if err != nil {
		return "", nil, err
	}
	if err := os.WriteFile(filepath.Join(stage, stem, "NOTICES"), linked, 0o644); err != nil {
		return "", nil, err
	}
	if err := build(system, architecture, filepath.Join(stage, stem, binary)); err != nil {
		return "", nil, err
	}
	var packed bytes.Buffer
	err = pack(&packed, os.DirFS(stage))
	return stem + ending, packed.Bytes(), err
}

func copyManual(folder string) error {
	pages, err := filepath.Glob("docs/*.md")
	if err != nil {
		return err
	}
	top, err := filepath.Glob("*.md")
	if err != nil {
		return err
	}
	for _, path := range append(append(pages, top...), "LICENSE", "editors/flang.tmLanguage.json") {
		data, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		copied := filepath.Join(folder, path)
		if err := errors.Join(os.MkdirAll(filepath.Dir(copied), 0o755), os.WriteFile(copied, data, 0o644)); err != nil {
			return err
		}
	}
	return nil
}

func packTar(out io.Writer, files fs.FS) error {
	compressed := gzip.NewWriter(out)
	writer := tar.NewWriter(compressed)
	return errors.Join(writer.AddFS(files), writer.Close(), compressed.Close())
}

func packZip(out io.Writer, files fs.FS) error {
	writer := zip.NewWriter(out)
	return errors.Join(writer.AddFS(files), writer.Close())
}
