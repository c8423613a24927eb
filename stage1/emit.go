package stage1

import (
	"flang/base/diagnostic"
	"flang/base/runner"
	"flang/base/source"
	compiler "flang/stage1/internal"
)

// EmitOptions shape a project.
type EmitOptions struct {
	// Target is "vm" or the name of a toolchain.
	Target string
	// Package and Module name it. By default both follow from the entry module's name.
	Package, Module string
	// Runtime is the import path of a runtime package. With it the project is only its own package;
	// without, a module that carries a copy.
	Runtime string
	// API and Runner add the typed functions and a main package that speaks the runner protocol.
	API, Runner bool
	// Work gives the runner the services of working mode.
	Work bool
	// KeepAll keeps unused code and optimises nothing, so its guards are exactly the ledger's.
	KeepAll          bool
	NoOptimise       bool
	NoPostconditions bool
	// Limits are baked in, unless Unmetered drops the counting.
	Limits    runner.Limits
	Unmetered bool
	// CountAll spends a step on every call and every turn of a loop, in total functions too.
	CountAll bool
}

// Project is emitted code, not yet formatted, and what its target can do.
type Project struct {
	Files []source.File
	// Hosts is set if it performs orders, and Works if it runs processes on several cores.
	Hosts, Works bool
	// Sources are the texts of the user's modules, if it has the services of working mode.
	Sources []string
}

// Emit gives the files of [EmitProject].
func Emit(input Input, options EmitOptions) ([]source.File, []diagnostic.Diagnostic, error) {
	project, found, err := EmitProject(input, options)
	return project.Files, found, err
}

// EmitProject gives the project for one entry.
func EmitProject(input Input, options EmitOptions) (Project, []diagnostic.Diagnostic, error) {
	product, found, err := perform[compiler.EmitProduct](input, compiler.EmitTask{Emission: options.emission()})
	abilities := product.Abilities
	return Project{convert(product.Files, fromFile), abilities.Hosts, abilities.Works, product.Sources}, found, err
}

func (o EmitOptions) emission() compiler.Emission {
	emission := compiler.Emission{
		Settings:       o.settings(),
		Metering:       compiler.SafetyNet{},
		KeepAll:        o.KeepAll,
		Optimises:      !o.NoOptimise,
		Postconditions: !o.NoPostconditions,
		WithApi:        o.API,
		WithRunner:     o.Runner,
		WithWork:       o.Work,
	}
	if o.Unmetered {
		emission.Metering = compiler.Unmetered{}
	} else if o.CountAll {
		emission.Metering = compiler.Exact{}
	}
	return emission
}

func (o EmitOptions) settings() compiler.Settings {
	settings := compiler.Settings{
		Target:     o.Target,
		Package:    o.Package,
		ModulePath: o.Module,
		Runtime:    compiler.Imported{Path: o.Runtime},
		MaxSteps:   float64(o.Limits.Steps),
		MaxDepth:   float64(o.Limits.Depth),
	}
	switch {
	case o.Runtime != "" || o.Target == "vm":
	case o.Target == "go":
		settings.Runtime = compiler.Copied{
			Files: convert(source.Runtime("go/rt"), toFile),
			Host:  convert(source.Runtime("go/host"), toFile),
		}
	default:
		settings.Runtime = compiler.Copied{Files: convert(source.Runtime(o.Target), toFile)}
	}
	return settings
}
