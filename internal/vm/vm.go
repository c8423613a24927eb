// Package vm executes the image that emit/vm writes, by turning each node into a Go closure. It
// knows nothing of the compiler: guards, limits, equality and codecs are all code in the image.
// Lists, strings and numbers are those of the Go runtime. A loaded program may be called from any
// number of goroutines.
package vm

import (
	"unsafe"

	"flang/base/runner"
	"flang/base/source"
	"flang/runtime/go/host"
	"flang/runtime/go/rt"
)

// Target runs a program in this process.
type Target struct{}

// Exchange implements [runner.Target].
func (Target) Exchange(project []source.File, requests [][]byte) ([][]byte, error) {
	program := host.WithRuns(Load(project))
	replies := make([][]byte, len(requests))
	for i, request := range requests {
		replies[i] = program.Reply(request)
	}
	return replies, nil
}

// Load readies the one file of a project that was emitted for the VM.
func Load(project []source.File) rt.Program {
	limits := runner.DefaultLimits()
	program := rt.Program{
		Limits:    rt.Limits{Steps: limits.Steps, Depth: int(limits.Depth)},
		Functions: map[string]rt.Entry{},
		Services:  map[string]rt.Entry{},
	}
	lines, _ := parse(project[0].Text)
	// Functions come first, so a position among the lines is one among the functions.
	functions := make([]function, len(lines))
	for i, line := range lines {
		switch line.form() {
		case "entry":
			program.Functions[line.items[1].text()] = functions[line.items[2].position()].entry
		case "service":
			program.Services[line.items[1].text()] = functions[line.items[2].position()].entry
		case "example":
			program.Examples = append(program.Examples, functions[line.items[1].position()].entry)
		default:
			functions[i].compile(line, functions)
		}
	}
	return program
}

type function struct {
	// kinds are the types of the parameters.
	kinds []string
	// need is the count of slots that it uses, the arguments of its calls included.
	need int
	body code[value]
}

func (fn *function) compile(source node, functions []function) {
	c := scope{unit: &unit{functions: functions, slots: map[string]int{}}}
	for _, parameter := range source.items[1].items {
		c.declare(parameter.items[0].atom)
		fn.kinds = append(fn.kinds, parameter.items[1].atom)
	}
	body := c.outcome(source.items[2].items)
	if source.form() == "loop" {
		body = looped(body)
	}
	if len(source.items) > 3 {
		body = catching(body, uint64(source.items[3].position()))
	}
	if len(fn.kinds) == 0 {
		body = kept(body)
	}
	fn.body, fn.need = body, c.need
}

func looped(turn code[value]) code[value] {
	return func(f frame) value {
		for {
			if result := turn(f); result.pointer != again.pointer {
				return result
			}
		}
	}
}

// catching turns a failure into a variant of the given shape, which holds its code.
func catching(body code[value], shape uint64) code[value] {
	return func(f frame) (result value) {
		defer func() {
			if cause := recover(); cause != nil {
				result = value{unsafe.Pointer(new(ofText(rt.Caught(cause)))), shape}
			}
		}()
		return body(f)
	}
}

// kept computes a parameterless function once.
func kept(compute code[value]) code[value] {
	var result rt.Constant[value]
	return func(f frame) value { return result.Get(func() value { return compute(f) }) }
}

// entry calls a function that takes a list of wires, the limits, or both.
func (fn *function) entry(arguments rt.List[*rt.Wire], meter *rt.Meter) *rt.Wire {
	defer rt.NameDepthLimit(meter)
	f := newStack(fn.need)
	for i, kind := range fn.kinds {
		switch kind {
		case "list":
			f[i] = ofList(fromWires(arguments))
		case "depth":
			f[i] = constant(rt.FullDepth(meter)).boxed()(f)
		case "meter":
			f[i] = value{pointer: unsafe.Pointer(meter)}
		}
	}
	return fn.body(f).wire()
}
