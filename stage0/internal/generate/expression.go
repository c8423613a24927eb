package generate

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/alecthomas/participle/v2/lexer"

	"flang/stage0/internal/syntax"
)

// Each method here gives a Go expression, after writing the statements that it needs.

type operator struct {
	precedence int
	function   string
}

const (
	negation   = 3
	comparison = 4
)

// The operator with no spelling is `is variant`.
var operators = map[string]operator{
	"or": {1, ""}, "and also": {2, ""}, "": {comparison, ""},
	"equals": {comparison, "Same"}, "is not equal to": {comparison, "Differs"},
	"contains": {comparison, "Contains"}, "begins with": {comparison, "BeginsWith"},
	"is greater than": {comparison, "Greater"}, "is less than": {comparison, "Less"},
	"is at most": {comparison, "AtMost"}, "is at least": {comparison, "AtLeast"},
	"plus": {5, "Plus"}, "minus": {5, "Minus"},
	"times": {6, "Times"}, "divided by": {6, "Divide"}, "modulo": {6, "Modulo"},
	"divided wholly by": {6, "Quotient"},
}

var builtIns = map[string]string{
	"length": "Length", "empty": "Empty", "head": "Head", "tail": "Tail", "to text": "ToText",
	"to number": "ToNumber", "character code": "Code", "character by code": "FromCode", "hash256": "Hash",
	"item in": "Item", "char in": "Char", "add to": "Add", "prepend to": "Prepend",
	"join with": "Concat", "join by": "Join", "split by": "Split",
}

func (w *writer) expression(e *syntax.Expression, locals *scope) string {
	value, _ := w.climb(*e.First, e.Rest, 0, locals)
	return value
}

// climb takes the operators that bind at least as tightly as least, and gives back the others.
func (w *writer) climb(
	first syntax.Operand, rest []*syntax.Operation, least int, locals *scope,
) (string, []*syntax.Operation) {
	var left, right string
	if len(first.Nots) > 0 {
		left, rest = w.climb(syntax.Operand{Nots: first.Nots[1:], Term: first.Term}, rest, negation, locals)
		left = "d.Not(" + left + ")"
	} else {
		left = w.term(first.Term, locals)
	}
	for len(rest) > 0 && operators[rest[0].Operator].precedence >= least {
		next, op := rest[0], operators[rest[0].Operator]
		switch {
		case next.Variant != nil:
			if shape := w.resolve("variant", next.Variant); shape != nil {
				left = fmt.Sprintf("d.Is(%s, %s)", left, w.reference(shape))
			}
			rest = rest[1:]
		case op.function == "":
			left = w.temporary(left)
			w.statement("if d.True(%s) == %t {", left, next.Operator == "and also")
			right, rest = w.climb(*next.Right, rest[1:], op.precedence+1, locals)
			w.statement("%s = %s }", left, right)
		default:
			right, rest = w.climb(*next.Right, rest[1:], op.precedence+1, locals)
			left = fmt.Sprintf("d.%s(%s, %s)", op.function, left, right)
		}
	}
	return left, rest
}

func (w *writer) term(t *syntax.Term, locals *scope) string {
	w.at = t.Pos
	suffixes := t.Suffixes
	var value string
	if bare := w.bareConstructor(t); bare != nil {
		value = w.construct(t.Pos, bare, locals)
	} else if name := t.Primary.Name; name != nil && (name.Member != "" || name.Quoted != "") {
		var arguments []*syntax.Term
		if len(suffixes) > 0 && suffixes[0].Arguments != nil {
			arguments, suffixes = suffixes[0].Arguments, suffixes[1:]
		}
		value = w.call(name, arguments, locals)
	} else {
		value = w.primary(t.Pos, t.Primary, locals)
	}
	for _, suffix := range suffixes {
		if suffix.Arguments == nil {
			value = fmt.Sprintf("d.Field(%s, %q)", value, suffix.Field)
		} else {
			value = fmt.Sprintf("any(%s).(d.Function)(%s)", value, w.terms(locals, suffix.Arguments...))
		}
	}
	return value
}

// bareConstructor gives the term's first part with its keyword, if that is a constructor without one.
func (w *writer) bareConstructor(t *syntax.Term) *syntax.Constructor {
	name, fields := t.Primary.Name, t.Primary.Fields
	if name == nil || fields == nil && name.Member == "" && name.Quoted == "" {
		return nil
	}
	isVariant, isRecord := w.module.find("variant", name) != nil, w.module.find("record", name) != nil
	switch callee := w.module.find("function", name); {
	case fields != nil && isVariant && isRecord:
		w.fault(name.Pos, "%s is both a record and a variant", name)
		fallthrough
	case fields != nil && isRecord:
		return &syntax.Constructor{Kind: "record", Name: name, Fields: *fields}
	case fields != nil:
		return &syntax.Constructor{Kind: "variant", Name: name, Fields: *fields}
	case !isVariant, callee != nil && len(callee.parts) == 0, len(t.Suffixes) > 0 && t.Suffixes[0].Arguments != nil:
		return nil
	}
	return &syntax.Constructor{Kind: "variant", Name: name}
}

func (w *writer) construct(at lexer.Position, c *syntax.Constructor, locals *scope) string {
	shape := w.resolve(c.Kind, c.Name)
	if shape == nil {
		return "nil"
	}
	return fmt.Sprintf("d.New(%s, %s)", w.reference(shape), w.arrange(at, shape, c.Fields.Entries, locals))
}

func (w *writer) terms(locals *scope, terms ...*syntax.Term) string {
	var values []string
	for _, t := range terms {
		values = append(values, w.term(t, locals))
	}
	return strings.Join(values, ", ")
}

func (w *writer) call(name *syntax.Reference, arguments []*syntax.Term, locals *scope) string {
	callee := w.resolve("function", name)
	if callee == nil {
		return "nil"
	}
	if len(arguments) != len(callee.parts) {
		return w.fault(name.Pos, "wrong number of arguments: «%s» takes %d, not %d",
			callee.name, len(callee.parts), len(arguments))
	}
	value := fmt.Sprintf("%s(%s)", w.reference(callee), w.arguments(name.Pos, callee, arguments, locals))
	return w.takeStates(value, callee, arguments, locals)
}

func (w *writer) primary(at lexer.Position, p *syntax.Primary, locals *scope) string {
	switch {
	case p.Name != nil:
		return w.local(at, p.Name.Word, locals)
	case p.Group != nil:
		return w.expression(p.Group, locals)
	case p.Literal != nil:
		return w.literal(p.Literal)
	case p.New != nil:
		return w.construct(at, p.New, locals)
	case p.List != nil:
		var items []string
		for _, item := range p.List.Items {
			items = append(items, w.expression(item, locals))
		}
		return "d.ListOf(" + strings.Join(items, ", ") + ")"
	case p.Update != nil:
		arguments := w.expression(p.Update.Subject, locals)
		for _, entry := range p.Update.Entries {
			arguments += fmt.Sprintf(", %q, %s", entry.Name, w.entry(entry, locals))
		}
		return "d.With(" + arguments + ")"
	case p.Template != nil:
		return w.template(p.Template, locals)
	case p.Loop != nil:
		return w.loop(at, p.Loop, locals)
	case p.State != "":
		return w.fault(at, "!%s is not given to a state parameter", p.State)
	case p.Closure != nil && p.Closure.Body != nil:
		return w.anonymous(p.Closure, locals)
	case p.Closure != nil:
		return w.functionValue(at, p.Closure, locals)
	case p.Reason != nil:
		return fmt.Sprintf("d.Unreachable(%q)", *p.Reason)
	case p.BuiltIn != nil:
		return w.builtIn(at, p.BuiltIn, locals)
	}
	result := w.temporary("nil")
	w.control(p, locals, result)
	return result
}

// local copies the variable, which a later part of the same expression may update.
func (w *writer) local(at lexer.Position, name syntax.Name, locals *scope) string {
	return w.temporary(w.variable(at, name, locals))
}

func (w *writer) variable(at lexer.Position, name syntax.Name, locals *scope) string {
	if variable := locals.find(name); variable != "" {
		return variable
	}
	return w.fault(at, "unknown name %s", name)
}

func (w *writer) literal(l *syntax.Literal) string {
	switch {
	case l.Text != nil:
		return w.text(*l.Text)
	case l.Number != "":
		return number(l.Number)
	case l.Word == "null":
		return "nil"
	}
	return l.Word
}

// number spells a literal. Go's constants have neither a negative zero nor an infinity.
func number(digits string) string {
	// The lexer admits only numerals, and one that is out of range rounds to an infinity.
	value, _ := strconv.ParseFloat(digits, 64)
	if math.IsInf(value, 0) || value == 0 && math.Signbit(value) {
		return fmt.Sprintf("d.FromBits(%#x)", math.Float64bits(value))
	}
	return "float64(" + digits + ")"
}

func (w *writer) text(text syntax.Name) string {
	if _, known := w.texts[text]; !known {
		w.texts[text] = len(w.texts)
	}
	return fmt.Sprint("text", w.texts[text])
}

func (w *writer) template(t *syntax.Template, locals *scope) string {
	var pieces []string
	for _, piece := range t.Pieces {
		// A template that starts with a hole may extend that string in place.
		if piece.Text != "" || piece.Hole == nil {
			pieces = append(pieces, w.text(piece.Text))
		}
		if piece.Hole != nil {
			pieces = append(pieces, "d.ToText("+w.expression(piece.Hole, locals)+")")
		}
	}
	return "d.Concat(" + strings.Join(pieces, ", ") + ")"
}

func (w *writer) entry(e *syntax.Entry, locals *scope) string {
	if e.Value == nil {
		return w.local(e.Pos, e.Name, locals)
	}
	return w.expression(e.Value, locals)
}

// arrange puts named values in the order of a shape's fields or a function's parameters.
func (w *writer) arrange(at lexer.Position, target *symbol, entries []*syntax.Entry, locals *scope) string {
	values := make([]string, len(target.parts))
	for _, entry := range entries {
		switch offset := slices.Index(target.parts, entry.Name); {
		case offset < 0:
			w.fault(entry.Pos, "«%s» has no %s %s", target.name, target.partKind(), entry.Name)
		case values[offset] != "":
			w.fault(entry.Pos, "%s is given twice", entry.Name)
		default:
			values[offset] = w.entry(entry, locals)
		}
	}
	if offset := slices.Index(values, ""); offset >= 0 {
		w.fault(at, "«%s» also needs the %s %s", target.name, target.partKind(), target.parts[offset])
	}
	return strings.Join(values, ", ")
}

func (w *writer) functionValue(at lexer.Position, c *syntax.Closure, locals *scope) string {
	callee := w.resolve("function", c.Name)
	switch {
	case callee == nil:
		return "nil"
	case c.Value == nil:
		return w.closure(callee, "", "")
	case !slices.Contains(callee.parts, c.Captured):
		return w.fault(at, "«%s» has no parameter %s", callee.name, c.Captured)
	}
	value := &syntax.Expression{First: &syntax.Operand{Term: c.Value}}
	for _, next := range c.Rest {
		value.Rest = append(value.Rest, &syntax.Operation{Operator: next.Operator, Right: &syntax.Operand{Term: next.Right}})
	}
	return w.closure(callee, c.Captured, w.temporary(w.expression(value, locals)))
}

// anonymous copies the locals in sight, since Go would capture their variables, which may change.
func (w *writer) anonymous(c *syntax.Closure, locals *scope) string {
	var inner *scope
	for s := locals; s != nil; s = s.outer {
		if inner.find(s.name) == "" {
			inner = &scope{s.name, w.temporary(s.variable), inner}
		}
	}
	value := w.temporary("nil")
	w.statement("%s = func(a ...any) any {", value)
	for offset, parameter := range append([]syntax.Parameter{{Name: c.Name.Word}}, c.Others...) {
		inner = &scope{parameter.Name, w.temporary(fmt.Sprintf("a[%d]", offset)), inner}
	}
	w.statement("return %s }", w.expression(c.Body, inner))
	return value
}

func (w *writer) closure(callee *symbol, captured syntax.Name, value string) string {
	var arguments []string
	passed := 0
	for _, name := range callee.parts {
		if name == captured {
			arguments = append(arguments, value)
		} else {
			arguments = append(arguments, fmt.Sprintf("a[%d]", passed))
			passed++
		}
	}
	return fmt.Sprintf("func(a ...any) any { return %s(%s) }", w.reference(callee), strings.Join(arguments, ", "))
}

func (w *writer) builtIn(at lexer.Position, b *syntax.BuiltIn, locals *scope) string {
	switch {
	case b.Operand != nil:
		return fmt.Sprintf("d.%s(%s)", builtIns[b.Unary], w.term(b.Operand, locals))
	case b.Slice != nil:
		return "d.Substring(" + w.terms(locals, b.Slice...) + ")"
	case b.Exploded != nil:
		return "d.Decompose(" + w.term(b.Exploded, locals) + ")"
	}
	function, known := builtIns[b.Binary+" "+b.Link]
	if !known {
		return w.fault(at, "`%s … %s` is outside the bootstrap subset", b.Binary, b.Link)
	}
	return fmt.Sprintf("d.%s(%s)", function, w.terms(locals, b.Left, b.Right))
}

func (w *writer) loop(at lexer.Position, l *syntax.Loop, locals *scope) string {
	if (l.Kind == "fold") != (l.Start != nil) {
		return w.fault(at, "a fold, and only a fold, has `starting with`")
	}
	source := w.temporary(w.expression(l.Source, locals))
	result := w.temporary("nil")
	if l.Start != nil {
		w.statement("%s = %s", result, w.expression(l.Start, locals))
		locals = &scope{l.Sum, result, locals}
	} else {
		w.statement("var %sItems []any", result)
	}
	item := w.temporary("nil")
	w.statement("for _, %s = range d.Items(%s) {", item, source)
	body := w.expression(l.Body, &scope{l.Binder, w.temporary(item), locals})
	switch l.Kind {
	case "fold":
		w.statement("%s = %s }", result, body)
		return result
	case "map":
		w.statement("%[1]sItems = append(%[1]sItems, %s) }", result, body)
	default:
		w.statement("if d.True(%s) { %[2]sItems = append(%[2]sItems, %s) } }", body, result, item)
	}
	return "d.ListOf(" + result + "Items...)"
}
