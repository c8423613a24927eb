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

	"flang/base/source"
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
	// readline has just made or rewritten the file, for all to read. There may be none.
	os.Chmod(config.HistoryFile, 0o600)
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
			ends, err = p.endsBefore(line, pending)
		}
		if ends && !flush() {
			return
		}
		isWhole := false
		if err == nil && pending != "" {
			pending += line + "\n"
		} else if err == nil && strings.TrimSpace(line) != "" {
			pending = line + "\n"
			var first stage1.Progress
			first, err = p.progress(pending)
			isWhole = !first.IsDeclaration && first.Lack == stage1.LacksNothing
		}
		if err != nil {
			yield("", err)
			return
		}
		if isWhole && !flush() {
			return
		}
	}
}

func (p *prompter) progress(text string) (stage1.Progress, error) {
	return stage1.ProgressOf(p.disk, strings.ToValidUTF8(text, " "))
}

// endsBefore tells whether a line is no part of the input before it.
func (p *prompter) endsBefore(line, pending string) (bool, error) {
	isBlank := strings.TrimSpace(line) == ""
	if !isBlank && (line[0] == ' ' || line[0] == '\t' || strings.HasPrefix(line, "//")) {
		return false, nil
	}
	before, err := p.progress(pending)
	switch {
	case err != nil || before.Lack == stage1.LacksEndOfText:
		return false, err
	case isBlank:
		// A pipe may have blank lines wherever a file does.
		return p.terminal != nil || before.Lack == stage1.LacksCode && !before.IsDeclaration, nil
	case before.Lack == stage1.LacksNothing || before.Lack == stage1.LacksCode && before.IsDeclaration:
		return true, nil
	}
	own, err := p.progress(line)
	return own.IsDeclaration, err
}
