package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var noticeName = regexp.MustCompile(`(?i)^(licen[cs]e|notice|copying|patents)([-_][\w-]+)?(\.(md|txt))?$`)

// eachPackage makes go list print the owner of a package, the owner's folder and the package's own.
const eachPackage = "{{if .Standard}}Go\t{{.Root}}\t{{.Dir}}" +
	"{{else if not .Module.Main}}{{.Module.Path}} {{.Module.Version}}\t{{.Module.Dir}}\t{{.Dir}}{{end}}"

// notices gives the licences and notices of Go and of every module that a platform's binary links.
func notices(system, architecture string) ([]byte, error) {
	listed, err := goFor(system, architecture, "list", "-deps", "-f", eachPackage, "./cmd/flang").Output()
	if err != nil {
		return nil, err
	}
	text := []byte("flang links the following software, which comes under these terms.\n")
	seen := map[string]bool{}
	for _, line := range slices.Sorted(strings.Lines(string(listed))) {
		fields := strings.Split(strings.TrimSpace(line), "\t")
		owner, root := fields[0], fields[1]
		paths, err := noticesAbove(fields[2], root)
		if err != nil {
			return nil, err
		} else if len(paths) == 0 {
			return nil, fmt.Errorf("%s has no licence file", owner)
		}
		for _, path := range paths {
			if seen[path] {
				continue
			}
			seen[path] = true
			notice, err := os.ReadFile(path)
			if err != nil {
				return nil, err
			}
			text = fmt.Appendf(text, "\n==== %s: %s\n\n%s", owner, filepath.ToSlash(path[len(root)+1:]), notice)
		}
	}
	return text, nil
}

// noticesAbove looks from a package up to its module's root, since vendored code has terms of its own.
func noticesAbove(folder, root string) ([]string, error) {
	var paths []string
	for ; len(folder) >= len(root); folder = filepath.Dir(folder) {
		entries, err := os.ReadDir(folder)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			if !entry.IsDir() && noticeName.MatchString(entry.Name()) {
				paths = append(paths, filepath.Join(folder, entry.Name()))
			}
		}
	}
	return paths, nil
}
