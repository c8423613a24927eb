package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"flang/base/diagnostic"
)

// unprovenFlags say whether a program with an unproved claim may run.
type unprovenFlags struct {
	Unproven string `xor:"unproven" aliases:"недоказанное" placeholder:"refuse|warn|allow" help:"What to do about unproved claims (default: $$FLANG_UNPROVEN, then .flangrc, then warn)."`
	Trust    bool   `xor:"unproven" aliases:"на-веру" help:"The same as --unproven allow."`
}

// admit shows the claims as the policy says, and gives an error if the program may not run.
func (f unprovenFlags) admit(h *host, entry string, claims []diagnostic.Diagnostic) error {
	if f.Trust {
		return nil
	}
	policy := cmp.Or(f.Unproven, os.Getenv("FLANG_UNPROVEN"))
	if policy == "" {
		var err error
		if policy, err = setting(entry, "unproven"); err != nil {
			return usage("%v", err)
		}
	}
	switch cmp.Or(policy, "warn") {
	case "allow":
	case "warn":
		h.show(claims)
	case "refuse":
		for i := range claims {
			claims[i].Severity, claims[i].Hint = diagnostic.Error, "--trust runs the program all the same"
		}
		if h.show(claims); len(claims) > 0 {
			return exitUnproved
		}
	default:
		return usage("unproven must be refuse, warn or allow, not %q", policy)
	}
	return nil
}

// setting reads a `key = value` line of the nearest .flangrc: beside the entry or above it, or else
// in the working directory.
func setting(entry, key string) (string, error) {
	folder, err := filepath.Abs(entry)
	if err != nil {
		return "", err
	}
	var folders []string
	for ; filepath.Dir(folder) != folder; folder = filepath.Dir(folder) {
		folders = append(folders, filepath.Dir(folder))
	}
	for _, folder := range append(folders, ".") {
		data, err := os.ReadFile(filepath.Join(folder, ".flangrc"))
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return "", fmt.Errorf("cannot read the settings: %w", err)
		}
		for line := range strings.Lines(strings.TrimPrefix(string(data), "\ufeff")) {
			line, _, _ = strings.Cut(line, "#")
			if name, value, _ := strings.Cut(line, "="); strings.TrimSpace(name) == key {
				return strings.Trim(value, " \t\r\n\"'"), nil
			}
		}
		break
	}
	return "", nil
}
