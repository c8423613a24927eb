package toolchain

import (
	"bytes"
	"errors"
	"fmt"
	"os/exec"
	"strings"

	"flang/base/runner"
	"flang/base/source"
)

// Exchange implements [runner.Target]. A request that brings the runner down gets a failure for a
// reply, and the rest go to a new runner.
func (t Toolchain) Exchange(program []source.File, requests [][]byte) ([][]byte, error) {
	folder, err := t.built(program)
	if err != nil {
		return nil, err
	}
	var replies [][]byte
	for len(replies) < len(requests) {
		more, err := t.converse(t.start(folder), requests[len(replies):])
		if err != nil {
			return nil, err
		}
		replies = append(replies, more...)
	}
	return replies, nil
}

// Command builds a program, and gives what starts its runner.
func (t Toolchain) Command(program []source.File) (*exec.Cmd, error) {
	folder, err := t.built(program)
	if err != nil {
		return nil, err
	}
	return t.start(folder), nil
}

func (t Toolchain) built(program []source.File) (folder string, err error) {
	c, err := t.cache()
	if err != nil {
		return "", err
	}
	return c.folder(t.Name, program, func(project []source.File, folder string) error { return t.build(c, project, folder) })
}

// converse starts the runner once, and gives at least one reply.
func (t Toolchain) converse(command *exec.Cmd, requests [][]byte) ([][]byte, error) {
	input := bytes.NewReader(append(bytes.Join(requests, []byte("\n")), '\n'))
	var complaints strings.Builder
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
		replies = append(replies, t.crash(command.ProcessState.String(), complaints.String()))
	}
	return replies, nil
}

// crash names the two ends that a program may be unable to recover from.
func (t Toolchain) crash(state, complaints string) []byte {
	switch {
	case t.overflow != "" && strings.Contains(complaints, t.overflow):
		return runner.Refusal("FLANG_RECURSION_LIMIT", "calls nest deeper than the stack allows")
	case t.exhaustion != "" && strings.Contains(complaints, t.exhaustion):
		return runner.Refusal("FLANG_MEMORY", "the program ran out of memory")
	}
	reason, _, _ := strings.Cut(complaints, "\n")
	return runner.Refusal("FLANG_INTERNAL", strings.TrimSpace(fmt.Sprintf("the program stopped (%s) %s", state, reason)))
}
