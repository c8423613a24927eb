package toolchain

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"sync"
	"time"

	"flang/base/source"
)

// keepFor is how long a build stays in the cache after its last use.
const keepFor = 5 * 24 * time.Hour

// ours matches the name of a build, and that of one that was left unfinished.
var ours = regexp.MustCompile(`^[a-z]+(-runtime)?-[0-9a-f]{64}(\.building-[0-9]+)?$`)

// cache keeps the builds of one installation of a toolchain.
type cache struct {
	root string
	// installation is where the tools are, and what they say of their versions.
	installation string
}

func (t Toolchain) cache() (cache, error) {
	if err := t.Missing(); err != nil {
		return cache{}, err
	}
	root, err := cacheFolder()
	if err != nil {
		return cache{}, err
	}
	c := cache{root: root}
	for _, words := range t.versions {
		version, err := versionOf(exec.Command(words[0], words[1:]...))
		if err != nil {
			return cache{}, err
		}
		c.installation += version
	}
	return c, nil
}

// versions has a func() (string, error) for each command line, since a JVM or a BEAM is slow to start.
var versions sync.Map

func versionOf(command *exec.Cmd) (string, error) {
	ask, _ := versions.LoadOrStore(command.String(), sync.OnceValues(func() (string, error) {
		// A version manager chooses by the folder, and builds happen under this one.
		command.Dir = os.TempDir()
		said, err := command.CombinedOutput()
		if err != nil {
			return "", fmt.Errorf("%s: %w\n%s", command, err, said)
		}
		return fmt.Sprintf("%s\n%s", command, said), nil
	}))
	return ask.(func() (string, error))()
}

// folder gives the folder that build fills for these files, and builds it unless equal files have
// been. A folder gets its name by a rename, so concurrent builds never expose half of one.
func (c cache) folder(kind string, files []source.File, build func(files []source.File, folder string) error) (string, error) {
	name := kind + "-" + c.digest(files)
	folder := filepath.Join(c.root, name)
	if _, err := os.Stat(folder); err == nil {
		os.Chtimes(folder, time.Time{}, time.Now()) // A cache that is read-only still serves.
		return folder, nil
	}
	if err := os.MkdirAll(c.root, 0o777); err != nil {
		return "", fmt.Errorf("cannot keep builds (FLANG_CACHE names another folder): %w", err)
	}
	c.trim()
	scratch, err := os.MkdirTemp(c.root, name+".building-")
	if err != nil {
		return "", fmt.Errorf("cannot keep builds (FLANG_CACHE names another folder): %w", err)
	}
	defer os.RemoveAll(scratch)
	if err := build(files, scratch); err != nil {
		return "", err
	}
	err = os.Rename(scratch, folder)
	if _, absent := os.Stat(folder); absent == nil { // It may be another build's, which is as good.
		return folder, nil
	}
	return "", err
}

// optimises tells whether a build is worth a compiler's full effort. Most run once, and briefly.
func optimises() bool { return os.Getenv("FLANG_OPTIMISE") == "1" }

func cacheFolder() (string, error) {
	folder := os.Getenv("FLANG_CACHE")
	if folder == "" {
		user, err := os.UserCacheDir()
		if err != nil {
			return "", fmt.Errorf("cannot keep builds (FLANG_CACHE names a folder): %w", err)
		}
		folder = filepath.Join(user, "flang")
	}
	return filepath.Abs(filepath.Join(folder, "runners"))
}

func (c cache) digest(project []source.File) string {
	hash := sha256.New()
	fmt.Fprintln(hash, runtime.GOOS, runtime.GOARCH, optimises(), c.installation)
	for _, file := range project {
		fmt.Fprintf(hash, "%q %d\n%s", file.Path, len(file.Text), file.Text)
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}

// trim is housekeeping: what it cannot remove waits for the next build.
func (c cache) trim() {
	entries, _ := os.ReadDir(c.root)
	for _, entry := range entries {
		if !entry.IsDir() || !ours.MatchString(entry.Name()) {
			continue
		}
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > keepFor {
			os.RemoveAll(filepath.Join(c.root, entry.Name()))
		}
	}
}
