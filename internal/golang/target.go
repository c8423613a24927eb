package golang

import (
	"bytes"
	"errors"
	"fmt"
	"os/exec"
	"strings"

	"flang/internal/runner"
	"flang/internal/source"
)

// Target executes a program as a native binary, kept by content in the user's cache folder.
type Target struct{}

// Exchange implements [runner.Target]. A request that brings the runner down gets a failure for a
// reply, and the rest go to a new runner.
func (Target) Exchange(program []source.File, requests [][]byte) ([][]byte, error) {
	cache, err := cacheFolder()
	if err != nil {
		return nil, err
	}
	binary, err := cached(cache, program)
	if err != nil {
		return nil, err
	}
	var replies [][]byte
	for len(replies) < len(requests) {
		more, err := converse(binary, requests[len(replies):])
		if err != nil {
			return nil, err
		}
		replies = append(replies, more...)
	}
	return replies, nil
}

// converse runs the binary once, and gives at least one reply.
func converse(binary string, requests [][]byte) ([][]byte, error) {
	input := bytes.NewReader(append(bytes.Join(requests, []byte("\n")), '\n'))
	var complaints strings.Builder
	command := exec.Command(binary)
	command.Stdin, command.Stderr = input, &complaints
	output, err := command.Output()
	if _, ran := errors.AsType[*exec.ExitError](err); err != nil && !ran {
		return nil, fmt.Errorf("cannot start the program: %w", err)
	}
	var replies [][]byte
	for line := range bytes.Lines(output) {
		if !bytes.HasSuffix(line, []byte("\n")) || len(replies) == len(requests) {
			break
		}
		replies = append(replies, bytes.TrimSpace(line))
	}
	if len(replies) < len(requests) {
		replies = append(replies, crash(command.ProcessState.String(), complaints.String()))
	}
	return replies, nil
}

// crash names the two ends that Go does not let a program recover from.
func crash(state, complaints string) []byte {
	switch {
	case strings.Contains(complaints, "stack overflow"):
		return runner.Refusal("FLANG_RECURSION_LIMIT", "calls nest deeper than the stack allows")
	case strings.Contains(complaints, "out of memory"):
		return runner.Refusal("FLANG_MEMORY", "the program ran out of memory")
	}
	reason, _, _ := strings.Cut(complaints, "\n")
	return runner.Refusal("FLANG_INTERNAL", strings.TrimSpace(fmt.Sprintf("the program stopped (%s) %s", state, reason)))
}
