package cli

import "flang/internal/lsp"

type lspCommand struct {
	Stdio bool `help:"Talk over standard input and output, which is also the default."`
}

func (c *lspCommand) Run(h *host) error { return lsp.Serve(h.stdin, h.stdout, version, target("vm")) }
