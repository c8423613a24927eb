// Package generate turns flang modules into untyped Go, one package for each, so that Go's cache
// rebuilds only what changed. On the way it checks names, arity, fields and variant coverage.
package generate

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"flang/stage0/internal/syntax"
)

// Program is the modules loaded so far, by absolute path. One that is being loaded is nil.
type Program map[string]*Module

var errCycle = errors.New("import cycle")

// Module is a parsed file with its declarations by name.
type Module struct {
	path      string
	goPackage string
	exports   []syntax.Name
	plain     []*Module
	qualified map[syntax.Name]*Module
	// symbols is keyed by name space and name, as in "variant Some".
	symbols   map[string]*symbol
	shapes    []*symbol
	functions []*symbol
}

// symbol is a function, a record or a variant; parts are its parameters or fields.
type symbol struct {
	module *Module
	kind   string
	name   syntax.Name
	// exportedAs differs from name for a variant, which comes with its sum.
	exportedAs syntax.Name
	parts      []syntax.Name
	// states are the offsets of the parameters that a function updates.
	states   []int
	function *syntax.Function
	sum      *syntax.Sum
}

var updated = &symbol{kind: "record", name: "Updated", parts: []syntax.Name{"value", "state"}}

func (s *symbol) goName() string { return strings.ToUpper(s.kind[:1]) + identifier(string(s.name)) }

func (s *symbol) partKind() string {
	if s.function != nil {
		return "parameter"
	}
	return "field"
}

// identifier spells any text with letters, digits and underscores, one to one.
func identifier(text string) string {
	var spelled strings.Builder
	for _, c := range []byte(text) {
		if c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' || c >= '0' && c <= '9' {
			spelled.WriteByte(c)
		} else {
			fmt.Fprintf(&spelled, "_%02x", c)
		}
	}
	return spelled.String()
}

// Load reads a file and all that it imports.
func (p Program) Load(path string) (*Module, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	if known, ok := p[absolute]; ok {
		if known == nil {
			return nil, errCycle
		}
		return known, nil
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	file, err := syntax.Parse(path, string(text))
	if err != nil {
		return nil, err
	}
	p[absolute] = nil
	m := &Module{path: path, goPackage: "m" + identifier(path)}
	m.qualified, m.symbols = map[syntax.Name]*Module{}, map[string]*symbol{}
	for _, line := range file.Header {
		if err := p.readHeader(m, line); err != nil {
			return nil, err
		}
	}
	p[absolute] = m
	var faults []error
	for _, declaration := range file.Declarations {
		faults = append(faults, m.declare(declaration))
	}
	return m, errors.Join(faults...)
}

func (p Program) readHeader(m *Module, line *syntax.HeaderLine) error {
	for _, exported := range line.Exports {
		m.exports = append(m.exports, exported.Name)
	}
	if line.Module == "" {
		return nil
	}
	path, err := locate(filepath.Dir(m.path), line)
	if err != nil {
		return err
	}
	imported, err := p.Load(path)
	if errors.Is(err, os.ErrNotExist) {
		return participle.Errorf(line.Pos, "there is no file %s", line.Path)
	}
	if errors.Is(err, errCycle) {
		return participle.Errorf(line.Pos, "%s imports this file, directly or through others", cmp.Or(string(line.Path), path))
	}
	if line.Qualifier == "" {
		m.plain = append(m.plain, imported)
	} else {
		m.qualified[line.Qualifier] = imported
	}
	return err
}

func (m *Module) declare(d *syntax.Declaration) error {
	switch {
	case d.Record != nil:
		name := d.Record.Head.Name
		return m.add(d.Pos, &symbol{kind: "record", name: name, exportedAs: name, parts: names(d.Record.Fields)})
	case d.Sum != nil:
		var faults []error
		for _, v := range d.Sum.Variants {
			variant := &symbol{kind: "variant", name: v.Name, exportedAs: d.Sum.Head.Name, parts: names(v.Fields), sum: d.Sum}
			faults = append(faults, m.add(d.Pos, variant))
		}
		return errors.Join(faults...)
	}
	f := d.Function
	parameters, bodies := f.Parameters, 0
	for _, line := range f.Lines {
		parameters = append(parameters, line.Parameters...)
		if line.Body != nil {
			bodies++
		}
	}
	if bodies != 1 {
		return participle.Errorf(d.Pos, "«%s» needs exactly one body, and has %d", f.Head.Name, bodies)
	}
	declared := &symbol{kind: "function", name: f.Head.Name, exportedAs: f.Head.Name, parts: names(parameters), function: f}
	for offset, parameter := range parameters {
		if parameter.IsState {
			declared.states = append(declared.states, offset)
		}
	}
	return m.add(d.Pos, declared)
}

func (m *Module) add(at lexer.Position, s *symbol) error {
	key := s.kind + " " + string(s.name)
	if m.symbols[key] != nil {
		return participle.Errorf(at, "the %s «%s» is declared twice", s.kind, s.name)
	}
	s.module, m.symbols[key] = m, s
	if s.function != nil {
		m.functions = append(m.functions, s)
	} else {
		m.shapes = append(m.shapes, s)
	}
	return nil
}

// find looks among the module's own names, then among those of its direct imports.
func (m *Module) find(kind string, name *syntax.Reference) *symbol {
	if name.Member != "" {
		return m.qualified[name.Word].exported(kind, name.Member)
	}
	bare := cmp.Or(name.Quoted, name.Word)
	found := m.symbols[kind+" "+string(bare)]
	for _, imported := range m.plain {
		if found == nil {
			found = imported.exported(kind, bare)
		}
	}
	if found == nil && kind == "record" && bare == updated.name {
		return updated
	}
	return found
}

func (m *Module) exported(kind string, name syntax.Name) *symbol {
	if m == nil {
		return nil
	}
	s := m.symbols[kind+" "+string(name)]
	if s == nil || m.exports != nil && !slices.Contains(m.exports, s.exportedAs) {
		return nil
	}
	return s
}

func names(typed []syntax.Typed) []syntax.Name {
	var all []syntax.Name
	for _, one := range typed {
		all = append(all, one.Name)
	}
	return all
}
