package serve

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"time"

	"flang/runtime/go/actors/durable"
	"flang/runtime/go/actors/engine"
	"flang/runtime/go/actors/memory"
	"flang/runtime/go/actors/postgres"
	"flang/runtime/go/names"
)

// soleNode is the name of a node that has no placement.
const soleNode = "main"

func newNode(program *engine.Program, flags Flags, options engine.Options) (_ engine.Node, closeStore func(), err error) {
	switch {
	case (flags.Placement == "") != (flags.Node == ""):
		return nil, nil, usage("--placement and --node go together")
	case flags.Store == "" && (flags.Node != "" || len(flags.Migrate)+len(flags.MigrateMessages) > 0 || flags.Keep != 0):
		return nil, nil, usage("--placement, --migrate, --migrate-messages and --keep need --store")
	case flags.Store == "":
		return memory.New(program, options), func() {}, nil
	case flags.Lease < 200:
		return nil, nil, usage("--lease must be at least 200")
	case flags.Keep < 0:
		return nil, nil, usage("--keep cannot be negative")
	}
	settings := durable.Options{
		Options: options, Name: soleNode, Title: flags.RunTitle, Term: time.Duration(flags.Lease) * time.Millisecond,
		Homes: map[*engine.Kind]string{}, Keep: flags.Keep,
	}
	for _, kind := range program.Kinds {
		settings.Homes[kind] = soleNode
	}
	if flags.Node != "" {
		settings.Name = flags.Node
		if settings.Homes, err = readPlacement(program, flags.Placement, flags.Node); err != nil {
			return nil, nil, usage("%s: %v", flags.Placement, err)
		}
	}
	identity, homes := sha256.New(), map[string]string{}
	for _, kind := range program.Kinds {
		fmt.Fprintf(identity, "%s %q\n", program.Hash, settings.Homes[kind])
		homes[kind.Name] = settings.Homes[kind]
	}
	settings.Identity = fmt.Sprintf("%x", identity.Sum(nil))
	if settings.Migrations, err = byKind(program, flags.Migrate); err != nil {
		return nil, nil, usage("--migrate: %v", err)
	}
	if settings.MessageMigrations, err = byKind(program, flags.MigrateMessages); err != nil {
		return nil, nil, usage("--migrate-messages: %v", err)
	}
	store, err := postgres.Open(flags.Store, settings.Term/2, homes)
	if err != nil {
		return nil, nil, usage("--store: %v", err)
	}
	return durable.New(program, store, settings), func() {
		store.Close()
		program.Telemetry.Log.Info("store closed", "statements", store.Statements())
	}, nil
}

func byKind(program *engine.Program, functions map[string]string) (map[*engine.Kind]string, error) {
	found := map[*engine.Kind]string{}
	for _, name := range slices.Sorted(maps.Keys(functions)) {
		kind := program.KindNamed(name)
		if kind == nil {
			return nil, fmt.Errorf("there is no process «%s»", name)
		} else if !program.HasFunction(functions[name]) {
			return nil, fmt.Errorf("there is no function «%s»", functions[name])
		}
		found[kind] = functions[name]
	}
	return found, nil
}

type placedNode struct {
	Processes []string `json:"processes"`
	Russian   []string `json:"процессы"`
}

// readPlacement gives the node of each kind.
func readPlacement(program *engine.Program, path, own string) (map[*engine.Kind]string, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var placement struct {
		Nodes   map[string]placedNode `json:"nodes"`
		Russian map[string]placedNode `json:"узлы"`
	}
	if err := json.Unmarshal(bytes.TrimPrefix(text, []byte("\ufeff")), &placement); err != nil {
		return nil, err
	}
	homes := map[*engine.Kind]string{}
	for _, nodes := range []map[string]placedNode{placement.Nodes, placement.Russian} {
		for _, home := range slices.Sorted(maps.Keys(nodes)) {
			for _, name := range slices.Concat(nodes[home].Processes, nodes[home].Russian) {
				kind := program.KindNamed(names.Bare(name))
				if _, isPlaced := homes[kind]; kind == nil {
					return nil, fmt.Errorf("the program has no process «%s»", name)
				} else if isPlaced {
					return nil, fmt.Errorf("«%s» is placed twice", name)
				}
				homes[kind] = names.Bare(home)
			}
		}
	}
	for _, kind := range program.Kinds {
		if _, isPlaced := homes[kind]; !isPlaced {
			return nil, fmt.Errorf("«%s» is placed nowhere", kind.Name)
		}
	}
	if !slices.Contains(slices.Collect(maps.Values(homes)), own) {
		return nil, fmt.Errorf("no process is placed on a node %q", own)
	}
	return homes, nil
}
