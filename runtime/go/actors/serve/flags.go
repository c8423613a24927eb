package serve

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/alecthomas/kong"

	"flang/runtime/go/names"
)

// Flags are the command's own. Those that say what orders may reach are [host.Flags].
type Flags struct {
	RunTitle     string `name:"run" placeholder:"TITLE" help:"Start with the messages that this run gives."`
	UntilIdle    bool   `help:"End when the input has ended and nothing is left to do."`
	Workers      int    `placeholder:"N" help:"Threads that run turns (default: one for each core)."`
	MaxProcesses int    `default:"10000000" placeholder:"N" help:"Processes allowed at once (default: ${default})."`
	Metrics      string `placeholder:"ADDR" help:"Serve /metrics and /samples here; a port alone means loopback."`
	Journal      string `placeholder:"FILE" help:"Record turns, answers and decisions for flang replay."`
	Drain        uint32 `default:"5000" placeholder:"MS" help:"Time to finish work after SIGTERM (default: ${default})."`

	Store     string            `placeholder:"URL" help:"Keep every turn in this PostgreSQL database."`
	Placement string            `placeholder:"FILE" help:"Which node carries which process. It needs --store and --node."`
	Node      string            `placeholder:"NAME" help:"The node of the placement that this one is."`
	Lease     uint32            `default:"20000" placeholder:"MS" help:"How long a silent node keeps its place (default: ${default})."`
	Migrate   map[string]string `placeholder:"PROCESS=FUNCTION" help:"Convert the stored states that no longer fit."`

	MigrateMessages map[string]string `placeholder:"PROCESS=FUNCTION" help:"Convert the stored messages and timers that no longer fit."`
	Keep            time.Duration     `placeholder:"DURATION" help:"Delete the store's records of failures and dropped mail after this long, such as 720h (default: keep all)."`
}

// Validate is called by kong. A variable that is not set must not turn a store or a journal off.
func (Flags) Validate(parsed *kong.Context) error {
	return RefuseBlank(parsed, "store", "journal", "metrics", "placement", "node", "run")
}

// RefuseBlank fails if one of the named flags is given with nothing in it.
func RefuseBlank(parsed *kong.Context, flags ...string) error {
	for _, given := range parsed.Path {
		if flag := given.Flag; flag != nil && slices.Contains(flags, flag.Name) && strings.TrimSpace(flag.Target.String()) == "" {
			return fmt.Errorf("--%s is empty; give it a value or leave it out", flag.Name)
		}
	}
	return nil
}

// normal has every name as the compiler holds it.
func (f Flags) normal() Flags {
	f.RunTitle, f.Node = names.Bare(f.RunTitle), names.Bare(f.Node)
	f.Migrate, f.MigrateMessages = normalPairs(f.Migrate), normalPairs(f.MigrateMessages)
	return f
}

func normalPairs(typed map[string]string) map[string]string {
	pairs := map[string]string{}
	for process, function := range typed {
		pairs[names.Bare(process)] = names.Bare(function)
	}
	return pairs
}
