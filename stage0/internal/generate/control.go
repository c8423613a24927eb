package generate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"flang/stage0/internal/syntax"
)

// Each method here writes statements that put a value in the variable target, or return it when
// target is empty.

func (w *writer) deliver(e *syntax.Expression, locals *scope, target string) {
	if t := e.First.Term; len(e.Rest) == 0 && len(e.First.Nots) == 0 {
		w.at = t.Pos
		if t.Primary.Group != nil && len(t.Suffixes) == 0 {
			w.deliver(t.Primary.Group, locals, target)
			return
		}
		if p := t.Primary; len(t.Suffixes) == 0 && (p.Let != nil || p.If != nil || p.Match != nil) {
			w.control(p, locals, target)
			return
		}
		if target == "" && w.isSelfCall(t, locals) {
			var parameters []string
			for offset := range w.function.parts {
				parameters = append(parameters, parameter(offset))
			}
			w.statement("%s = %s; continue", strings.Join(parameters, ", "), w.arguments(t.Pos, w.function, t.Suffixes[0].Arguments, locals))
			return
		}
	}
	if value := w.expression(e, locals); target == "" {
		w.statement("return %s", w.withStates(value))
	} else {
		w.statement("%s = %s", target, value)
	}
}

func (w *writer) isSelfCall(t *syntax.Term, locals *scope) bool {
	return t.Primary.Name != nil && t.Primary.Name.Quoted == w.function.name &&
		len(t.Suffixes) == 1 && t.Suffixes[0].Arguments != nil && len(t.Suffixes[0].Arguments) == len(w.function.parts) &&
		w.passesOwnStates(t.Suffixes[0].Arguments, locals)
}

func (w *writer) control(p *syntax.Primary, locals *scope, target string) {
	switch {
	case p.Let != nil && p.Let.State != "":
		w.statement("%s = %s", w.variable(w.at, p.Let.State, locals), w.expression(p.Let.Value, locals))
		w.deliver(p.Let.Body, locals, target)
	case p.Let != nil:
		value := w.temporary(w.expression(p.Let.Value, locals))
		if p.Let.Fields == nil {
			locals = &scope{p.Let.Name, value, locals}
		}
		for _, b := range p.Let.Fields {
			locals = &scope{cmp.Or(b.Local, b.Field), w.temporary(fmt.Sprintf("d.Field(%s, %q)", value, b.Field)), locals}
		}
		w.deliver(p.Let.Body, locals, target)
	case p.If != nil:
		w.statement("if d.True(%s) {", w.expression(p.If.Condition, locals))
		w.deliver(p.If.Arms.Then.Value, locals, target)
		w.statement("} else {")
		w.deliver(p.If.Arms.Else.Value, locals, target)
		w.statement("}")
	default:
		w.match(p.Match, locals, target)
	}
}

func (w *writer) match(m *syntax.Match, locals *scope, target string) {
	w.checkCoverage(m)
	subject := w.temporary(w.expression(m.Subject, locals))
	if target != "" {
		w.statement("match%s: switch { default:", subject)
	}
	for _, c := range m.Cases {
		inner := w.openCase(c, subject, locals)
		guard := "true"
		if c.Guard != nil {
			guard = "d.True(" + w.expression(c.Guard, inner) + ")"
		}
		w.statement("if %s {", guard)
		w.deliver(c.Body.Value, inner, target)
		if target != "" {
			w.statement("break match%s", subject)
		}
		w.statement("} }")
	}
	w.statement("panic(d.NoCase(%s))", subject)
	if target != "" {
		w.statement("}")
	}
}

// alternative is what a pattern tests, and the value of each name that it binds.
type alternative struct {
	tests  []string
	names  []syntax.Name
	values []string
}

// openCase opens a block that runs when one of the alternatives fits, and binds its names.
func (w *writer) openCase(c *syntax.Case, subject string, locals *scope) *scope {
	alternatives := make([]alternative, len(c.Patterns))
	var conditions []string
	for i, pattern := range c.Patterns {
		w.pattern(pattern, subject, &alternatives[i])
		conditions = append(conditions, cmp.Or(strings.Join(alternatives[i].tests, " && "), "true"))
		if !slices.Equal(slices.Sorted(slices.Values(alternatives[i].names)), slices.Sorted(slices.Values(alternatives[0].names))) {
			w.fault(pattern.Pos, "alternatives must bind the same names")
		}
	}
	w.statement("if %s {", strings.Join(conditions, " || "))
	for _, name := range alternatives[0].names {
		locals = &scope{name, w.temporary("nil"), locals}
	}
	// The earliest alternative that fits assigns last.
	for i, a := range slices.Backward(alternatives) {
		if len(a.names) > 0 {
			if len(alternatives) == 1 {
				conditions[i] = "true"
			}
			var variables []string
			for _, name := range a.names {
				variables = append(variables, locals.find(name))
			}
			w.statement("if %s { %s = %s }", conditions[i], strings.Join(variables, ", "), strings.Join(a.values, ", "))
		}
	}
	return locals
}

func (w *writer) pattern(p *syntax.Pattern, subject string, a *alternative) {
	switch {
	case p.Word == "any":
	case p.Word == "empty":
		a.tests = append(a.tests, fmt.Sprintf("d.True(d.Empty(%s))", subject))
	case p.Literal != nil:
		a.tests = append(a.tests, fmt.Sprintf("d.Equal(%s, %s)", subject, w.literal(p.Literal)))
	case p.Rest != "":
		a.tests = append(a.tests, fmt.Sprintf("!d.True(d.Empty(%s))", subject))
		a.bind(p.Name.Word, "d.Head("+subject+")")
		a.bind(p.Rest, "d.Tail("+subject+")")
	case w.isBinder(p):
		a.bind(p.Name.Word, subject)
	default:
		shape := w.resolve("variant", p.Name)
		if shape == nil {
			return
		}
		a.tests = append(a.tests, fmt.Sprintf("d.Is(%s, %s)", subject, w.reference(shape)))
		for _, field := range p.Fields {
			offset := slices.Index(shape.parts, field.Name)
			value := fmt.Sprintf("d.At(%s, %d)", subject, offset)
			switch {
			case offset < 0:
				w.fault(p.Pos, "«%s» has no field %s", shape.name, field.Name)
			case field.Pattern == nil:
				a.bind(field.Name, value)
			default:
				w.pattern(field.Pattern, value, a)
			}
		}
	}
}

func (a *alternative) bind(name syntax.Name, value string) {
	a.names, a.values = append(a.names, name), append(a.values, value)
}

// isBinder is true of a bare word, unless it is the capitalised name of a variant.
func (w *writer) isBinder(p *syntax.Pattern) bool {
	if p.Name == nil || p.Name.Member != "" || p.Name.Word == "" || p.Rest != "" {
		return false
	}
	return !unicode.IsUpper(rune(p.Name.Word[0])) || w.module.find("variant", p.Name) == nil
}

// checkCoverage wants a case without a guard for each variant. It does not look inside fields.
func (w *writer) checkCoverage(m *syntax.Match) {
	var sum *syntax.Sum
	covered := map[syntax.Name]bool{}
	for _, c := range m.Cases {
		for _, p := range c.Patterns {
			if c.Guard == nil && (p.Word == "any" || w.isBinder(p)) {
				return
			}
			if p.Name == nil || p.Rest != "" || w.isBinder(p) {
				continue
			}
			if shape := w.module.find("variant", p.Name); shape != nil {
				sum, covered[shape.name] = shape.sum, covered[shape.name] || c.Guard == nil
			}
		}
	}
	if sum == nil {
		return
	}
	for _, variant := range sum.Variants {
		if !covered[variant.Name] {
			w.fault(m.Subject.First.Term.Pos, "no case takes «%s»", variant.Name)
		}
	}
}
