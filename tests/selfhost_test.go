package tests

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"flang/base/runner"
	"flang/base/source"
	"flang/internal/selfhost"
	"flang/internal/toolchain"
	"flang/stage1"
)

// selfHosts are the targets as which the compiler must compile itself. Without -targets it is only the first.
var selfHosts = []string{"c", "js"}

func TestCompilerCompilesItselfOnOtherTargets(t *testing.T) {
	t.Parallel()
	onRivals(t, func(t *testing.T, target toolchain.Toolchain) {
		if at := slices.Index(selfHosts, target.Name); at < 0 || at > 0 && *onlyTargets == "" {
			return
		}
		disk, err := source.NewDisk()
		must(t, err)
		options := stage1.EmitOptions{Target: target.Name, Runner: true, Unmetered: true, Limits: runner.DefaultLimits()}
		compiler, found, err := stage1.Emit(stage1.Input{Disk: disk, Entries: []string{selfhost.Entry}}, options)
		if err != nil || len(compiler) == 0 {
			t.Fatal(found, err)
		}
		files, err := selfhost.Compile(func(arguments []byte) ([]byte, error) { return compileOn(target, compiler, arguments) })
		must(t, err)
		files, err = toolchain.Format(files)
		must(t, err)
		snapshot, err := filepath.Glob("stage1/internal/*.go")
		must(t, err)
		if len(files) != len(snapshot) {
			t.Errorf("it gives %d files, but the snapshot has %d", len(files), len(snapshot))
		}
		for _, file := range toolchain.Seal(files) {
			if file.Text != read(t, filepath.Join("stage1/internal", file.Path)) {
				t.Errorf("%s differs from the snapshot", file.Path)
			}
		}
	})
}

// compileOn calls «Compile», from plain JSON to plain JSON.
func compileOn(target toolchain.Toolchain, compiler []source.File, arguments []byte) ([]byte, error) {
	var named struct{ Request any }
	if err := json.Unmarshal(arguments, &named); err != nil {
		return nil, err
	}
	request, err := json.Marshal(plainToTagged(named.Request))
	if err != nil {
		return nil, err
	}
	call := runner.Request{Function: "Compile", Arguments: []json.RawMessage{request}, Limits: runner.DefaultLimits()}
	replies, err := runner.Ask(target, compiler, []runner.Request{call})
	if err != nil {
		return nil, err
	}
	if !replies[0].OK {
		return nil, fmt.Errorf("%s: %s", replies[0].Code, replies[0].Message)
	}
	return []byte(replies[0].Value.Plain()), nil
}

func plainToTagged(plain any) any {
	parts := []any{}
	switch value := plain.(type) {
	case float64:
		return map[string]any{"n": strconv.FormatFloat(value, 'f', -1, 64)}
	case string:
		return map[string]any{"s": value}
	case []any:
		for _, item := range value {
			parts = append(parts, plainToTagged(item))
		}
		return map[string]any{"l": parts}
	case map[string]any:
		fields, isVariant := value["fields"].(map[string]any)
		if !isVariant {
			fields = value
		}
		for name, field := range fields {
			parts = append(parts, []any{name, plainToTagged(field)})
		}
		if isVariant {
			return map[string]any{"v": value["variant"], "f": parts}
		}
		return map[string]any{"r": parts}
	}
	return plain
}
