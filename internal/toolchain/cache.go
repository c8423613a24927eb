package toolchain

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"flang/internal/source"
)

// keepFor is how long a build stays in the cache after its last use.
const keepFor = 5 * 24 * time.Hour

// cached gives the folder that build fills for these files, and builds it unless equal files have
// been. A folder gets its name by a rename, so concurrent builds never expose half of one.
func cached(kind string, files []source.File, build func(files []source.File, folder string) error) (string, error) {
	cache, err := cacheFolder()
	if err != nil {
		return "", err
	}
	folder := filepath.Join(cache, kind+"-"+digest(files))
	if _, err := os.Stat(folder); err == nil {
		os.Chtimes(folder, time.Time{}, time.Now()) // A cache that is read-only still serves.
		return folder, nil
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

func digest(project []source.File) string {
	hash := sha256.New()
	fmt.Fprintln(hash, runtime.GOOS, runtime.GOARCH, optimises())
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
