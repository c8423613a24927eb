package cli

import (
	"embed"
	"strings"
	"text/template"

	"al.essio.dev/pkg/shellescape"
	"github.com/alecthomas/kong"
)

//go:embed completion
var completionScripts embed.FS

type completionCommand struct {
	Shell string `arg:"" enum:"bash,zsh,fish" help:"The shell: ${enum}."`
}

// completable is a command or a flag, as a completion script knows it.
type completable struct {
	Name, Help string
	// Choices are the values of a flag or of a command's argument, if there are only a few.
	Choices    string
	TakesValue bool
	Flags      []completable
}

func (c *completionCommand) Run(h *host, context *kong.Context) error {
	name := c.Shell + ".tmpl"
	script, err := template.New(name).Funcs(template.FuncMap{"quote": shellescape.Quote}).
		ParseFS(completionScripts, "completion/"+name)
	if err != nil {
		return err
	}
	var all []completable
	for _, node := range context.Model.Leaves(true) {
		all = append(all, completableCommand(node))
	}
	return script.Execute(h.stdout, all)
}

func completableCommand(node *kong.Node) completable {
	command := completable{Name: node.Name, Help: node.Help}
	for _, argument := range node.Positional {
		command.Choices += choices(argument)
	}
	for _, group := range node.AllFlags(true) {
		for _, flag := range group {
			command.Flags = append(command.Flags, completable{
				Name: flag.Name, Help: flag.Help, Choices: choices(flag.Value), TakesValue: !flag.IsBool(),
			})
			if flag.Tag.Negatable != "" {
				command.Flags = append(command.Flags, completable{Name: "no-" + flag.Name, Help: flag.Help})
			}
		}
	}
	return command
}

// choices are those that kong checks, or else those that the help lists.
func choices(value *kong.Value) string {
	if value.Enum == "" && strings.Contains(value.Tag.PlaceHolder, "|") {
		return strings.ReplaceAll(value.Tag.PlaceHolder, "|", " ")
	}
	return strings.TrimSpace(strings.Join(value.EnumSlice(), " "))
}
