package cli

import (
	"bufio"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/chzyer/readline"
	"github.com/mattn/go-isatty"

	"flang/internal/source"
	"flang/stage1"
)

// prompter gathers lines, from a terminal or else from a pipe, into the inputs of a session.
type prompter struct {
	disk     *source.Disk
	terminal *readline.Instance
	pipe     *bufio.Reader
}

func newPrompter(h *host) (*prompter, error) {
	file, ok := h.stdin.(*os.File)
	if !ok || !isatty.IsTerminal(file.Fd()) {
		return &prompter{disk: h.disk, pipe: bufio.NewReader(h.stdin)}, nil
	}
	config := &readline.Config{Stdout: h.stdout, Stderr: h.stderr}
	// Without a home folder, the history lasts as long as the session.
	if home, err := os.UserHomeDir(); err == nil {
		config.HistoryFile = filepath.Join(home, ".flang_history")
	}
	terminal, err := readline.NewEx(config)
	return &prompter{disk: h.disk, terminal: terminal}, err
}

func (p *prompter) close() {
	if p.terminal != nil {
		p.terminal.Close()
	}
}

// line gives the next line without its break.
func (p *prompter) line(continues bool) (string, error) {
	if p.terminal != nil {
		p.terminal.SetPrompt(map[bool]string{false: "flang> ", true: "  ...> "}[continues])
		return p.terminal.Readline()
	}
	line, err := p.pipe.ReadString('\n')
	if err == io.EOF && line != "" {
		err = nil
	}
	return strings.TrimRight(line, "\r\n"), err
}

// all yields each input as soon as it is known to have ended.
func (p *prompter) all(yield func(string, error) bool) {
	var pending string
	var progress stage1.Progress
	flush := func() bool {
		text := pending
		pending = ""
		return text == "" || yield(text, nil)
	}
	for {
		line, err := p.line(pending != "")
		if errors.Is(err, readline.ErrInterrupt) {
			pending = ""
			continue
		} else if err == io.EOF {
			flush()
			return
		}
		ends := false
		if err == nil && pending != "" {
			ends, err = p.endsBefore(line, progress)
		}
		if ends && !flush() {
			return
		}
		isFirst := pending == ""
		if err == nil && !(isFirst && strings.TrimSpace(line) == "") {
			pending += line + "\n"
			progress, err = stage1.ProgressOf(p.disk, strings.ToValidUTF8(pending, " "))
		}
		if err != nil {
			yield("", err)
			return
		}
		if isFirst && !progress.IsDeclaration && !progress.IsUnfinished && !flush() {
			return
		}
	}
}

// endsBefore tells whether a line is no part of the input before it.
func (p *prompter) endsBefore(line string, before stage1.Progress) (bool, error) {
	switch {
	case strings.TrimSpace(line) == "":
		// A piped function may have blank lines between its parts.
		return p.terminal != nil || before.IsUnfinished, nil
	case line[0] == ' ' || line[0] == '\t':
		return false, nil
	case !before.IsUnfinished:
		return true, nil
	}
	own, err := stage1.ProgressOf(p.disk, strings.ToValidUTF8(line, " "))
	return own.IsDeclaration, err
}
