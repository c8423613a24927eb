package cli

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	"flang/stage1"
)

type astCommand struct {
	Entry  string `arg:"" name:"file" help:"The program's entry file."`
	Pretty bool   `help:"Indent the JSON."`
	sourceFlags
}

func (c *astCommand) Run(h *host) error {
	input, err := c.program(h, c.Entry, false)
	if err != nil {
		return err
	}
	text, found, err := stage1.Tree(input)
	if err := h.judge(found, err); err != nil {
		return err
	}
	return h.printText(text, c.Pretty)
}

type tokensCommand struct {
	File    string  `arg:"" optional:"" help:"A source file."`
	JSON    bool    `help:"Print JSON."`
	Pretty  bool    `help:"Print indented JSON."`
	Keyword *string `placeholder:"PHRASE" help:"List only the uses of this keyword; with no file, say whether it is one. Exit 1 if it is not."`
}

func (c *tokensCommand) Validate() error {
	if c.File == "" && c.Keyword == nil {
		return errors.New("give a file or --keyword PHRASE")
	}
	return nil
}

func (c *tokensCommand) Run(h *host) error {
	keyword := ""
	if c.Keyword != nil {
		keyword = *c.Keyword
		known, err := stage1.IsKeyword(keyword)
		if err != nil {
			return err
		}
		if !known || c.File == "" {
			return c.verdict(h, known)
		}
	}
	input, err := sourceFlags{}.program(h, c.File, false)
	if err != nil {
		return err
	}
	text, found, err := stage1.Tokens(input, keyword, c.JSON || c.Pretty)
	if err == nil && text != "" {
		err = h.printText(text, c.Pretty)
	}
	return h.judge(found, err)
}

func (c *tokensCommand) verdict(h *host, known bool) error {
	text := fmt.Sprintf("%q is %s keyword", *c.Keyword, map[bool]string{true: "a", false: "not a"}[known])
	if c.JSON || c.Pretty {
		data, err := json.Marshal(map[string]any{"phrase": *c.Keyword, "keyword": known})
		if err != nil {
			return err
		}
		text = string(data)
	}
	if err := h.printText(text, c.Pretty); err != nil || known {
		return err
	}
	return exitRejected
}

// printText writes a line, or JSON that is to be indented.
func (h *host) printText(text string, indent bool) error {
	if indent {
		var indented bytes.Buffer
		if err := json.Indent(&indented, []byte(text), "", "  "); err != nil {
			return fmt.Errorf("the JSON cannot be indented; leave out --pretty: %w", err)
		}
		text = indented.String()
	}
	_, err := fmt.Fprintln(h.stdout, text)
	return err
}
