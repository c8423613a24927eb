package golang

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"time"

	"flang/internal/source"
)

// keepFor is how long a build stays in the cache after its last use.
const keepFor = 5 * 24 * time.Hour

// ErrNoToolchain says what to install.
var ErrNoToolchain = errors.New("the go target needs the Go toolchain, and there is no `go` on the PATH; " +
	"install Go 1.26 or later from https://go.dev/dl/")

// Build compiles a project's runner to a binary. GOOS and GOARCH apply, and then the given settings.
func Build(project []source.File, binary string, settings ...string) error {
	tool, err := exec.LookPath("go")
	if err != nil {
		return ErrNoToolchain
	}
	if binary, err = filepath.Abs(binary); err != nil {
		return err
	}
	folder, err := os.MkdirTemp("", "flang-build-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	if err := Write(folder, project); err != nil {
		return err
	}
	// Without -trimpath the temporary folder's name would defeat Go's own cache.
	command := exec.Command(tool, "build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", binary, "./"+runnerFolder)
	command.Dir = folder
	command.Env = append(append(command.Environ(), "GOWORK=off", "GOFLAGS=-mod=mod", "CGO_ENABLED=0"), settings...)
	if output, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("go build: %w\n%s", err, output)
	}
	return nil
}

// cached gives this machine's runner for a project, and builds it unless an equal project has been.
// A binary gets its name by a rename, so concurrent builds never expose half of one.
func cached(cache string, project []source.File) (string, error) {
	binary := filepath.Join(cache, digest(project)+".exe")
	if _, err := os.Stat(binary); err == nil {
		os.Chtimes(binary, time.Time{}, time.Now()) // A cache that is read-only still serves.
		return binary, nil
	}
	if err := os.MkdirAll(cache, 0o777); err != nil {
		return "", fmt.Errorf("cannot keep builds (FLANG_CACHE names another folder): %w", err)
	}
	trim(cache)
	scratch, err := os.MkdirTemp(cache, "building-")
	if err != nil {
		return "", fmt.Errorf("cannot keep builds (FLANG_CACHE names another folder): %w", err)
	}
	defer os.RemoveAll(scratch)
	fresh := filepath.Join(scratch, "runner")
	if err := Build(project, fresh, "GOOS="+runtime.GOOS, "GOARCH="+runtime.GOARCH); err != nil {
		return "", err
	}
	return binary, os.Rename(fresh, binary)
}

func cacheFolder() (string, error) {
	folder := os.Getenv("FLANG_CACHE")
	if folder == "" {
		user, err := os.UserCacheDir()
		if err != nil {
			return "", fmt.Errorf("cannot keep builds (FLANG_CACHE names a folder): %w", err)
		}
		folder = filepath.Join(user, "flang")
	}
	return filepath.Abs(filepath.Join(folder, "go-runners"))
}

func digest(project []source.File) string {
	hash := sha256.New()
	fmt.Fprintln(hash, runtime.GOOS, runtime.GOARCH)
	for _, file := range project {
		fmt.Fprintf(hash, "%q %d\n%s", file.Path, len(file.Text), file.Text)
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}

// trim is housekeeping: what it cannot remove waits for the next build.
func trim(cache string) {
	entries, _ := os.ReadDir(cache)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > keepFor {
			os.RemoveAll(filepath.Join(cache, entry.Name()))
		}
	}
}
