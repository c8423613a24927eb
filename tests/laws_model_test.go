package tests

import (
	"fmt"
	"hash/fnv"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"

	"flang/runtime/go/rt"
)

// A lawModel gives each symbol of the logic a meaning, for one trial.
//
// A double is a float64, and a character a rune. A real, a word and an exact number are a *big.Rat. A list and a
// record are a []any, and so is an optional field that is there. A sort parameter stands for the doubles.
type lawModel struct {
	laws   *lawListing
	random *rand.Rand
	// unknown has what the logic leaves open, such as the head of an empty list. Each trial draws it anew.
	unknown map[string]any
	// drawn has the values so far by sort, since many laws apply only where two are equal.
	drawn map[string][]any
}

type lawFunction func(arguments ...any) any

var boundaryDoubles = []float64{
	0, 1, 2, 3, 0.5, 0.1, 1.5, 7, 63, 64, 100, 127, 128, 255, 256, 55295, 55296, 57343, 57344, 1114111, 1114112,
	1 << 22, 1 << 31, 1 << 32, 94906265, 94906267, 1<<52 - 0.5, 1 << 52, 1<<53 - 2, 1<<53 - 1, 1 << 53, 1<<53 + 2,
	1 << 63, 1 << 64, 1 - 0x1p-53, 1 + 0x1p-52, math.SmallestNonzeroFloat64, 0x1p-1022, 1e-200, 1e200,
	math.MaxFloat64, math.Inf(1), math.NaN(),
}

// extremeDoubles are drawn more often, so that every pair of them meets.
var extremeDoubles = []float64{0, math.SmallestNonzeroFloat64, 1<<53 - 1, math.MaxFloat64, math.Inf(1)}

// infinity is the magnitude of one. Times the least double, it is still beyond the square of the greatest.
var infinity = new(big.Rat).SetInt(new(big.Int).Lsh(big.NewInt(1), 3200))

func (m *lawModel) draw(sort lawSort) any {
	if m.drawn == nil {
		m.drawn = map[string][]any{}
	}
	key := sort.key()
	if earlier := m.drawn[key]; len(earlier) > 0 && m.random.IntN(4) == 0 {
		return earlier[m.random.IntN(len(earlier))]
	}
	value := m.fresh(sort)
	m.drawn[key] = append(m.drawn[key], value)
	return value
}

func (sort lawSort) key() string {
	if sort.Variant == "Parameter" {
		return "Double"
	}
	key := sort.Variant + sort.Fields.Name
	for _, argument := range sort.Fields.Arguments {
		key += " " + argument.key()
	}
	return key
}

func (m *lawModel) fresh(sort lawSort) any {
	pick, name, inner := m.random.IntN, sort.Fields.Name, sort.Fields.Arguments
	word, isWord := wordTypes[name]
	switch {
	case sort.Variant == "Boolean":
		return pick(2) == 0
	case sort.Variant == "Double" || sort.Variant == "Parameter":
		return m.double()
	case sort.Variant == "Real":
		return m.real()
	case sort.Variant == "Character":
		return []rune("aaabbё😀\x00\U0010FFFF")[pick(9)]
	case sort.Variant == "Data" && sort.Fields.ID == 0:
		items := []any{}
		for range pick(4) {
			items = append(items, m.draw(inner[0]))
		}
		return items
	case sort.Variant == "Data":
		return []any{m.double(), m.optional()}
	case name == "optional":
		return m.optional()
	case name == "exact fraction":
		return new(big.Rat).Abs(m.real())
	case name == "exact integer":
		return truncated(new(big.Rat).Abs(m.real()))
	case isWord:
		edge := []*big.Int{word.least(), word.greatest(), big.NewInt(0), new(big.Int).SetUint64(m.random.Uint64())}
		return word.wrap(new(big.Int).Add(edge[pick(4)], big.NewInt(int64(pick(7)-3))))
	case name == "function":
		salt := m.random.Uint64()
		return lawFunction(func(arguments ...any) any {
			hash := fnv.New64()
			fmt.Fprint(hash, arguments)
			return (&lawModel{random: rand.New(rand.NewPCG(salt, hash.Sum64()))}).draw(inner[0])
		})
	}
	panic("no values of the sort " + sort.key())
}

func (m *lawModel) optional() any {
	return []any{"absent", "null", []any{m.double()}}[m.random.IntN(3)]
}

func (m *lawModel) double() float64 {
	sign := float64(1 - 2*m.random.IntN(2))
	switch m.random.IntN(8) {
	case 0, 1, 2:
		return float64(m.random.IntN(6) - 1)
	case 3:
		return sign * float64(m.random.Int64N(1<<m.random.IntN(55)))
	case 4:
		return math.Float64frombits(m.random.Uint64())
	case 5:
		return sign * extremeDoubles[m.random.IntN(len(extremeDoubles))]
	}
	return sign * boundaryDoubles[m.random.IntN(len(boundaryDoubles))]
}

func (m *lawModel) real() *big.Rat {
	switch m.random.IntN(8) {
	case 0:
		return big.NewRat(m.random.Int64N(21)-10, 1+m.random.Int64N(4))
	case 1:
		return big.NewRat(m.random.Int64()-1<<62, 1)
	}
	return big.NewRat(m.random.Int64N(10)-3, 1)
}

// open is some value of the sort, and the same one for the same key.
func (m *lawModel) open(sort lawSort, key ...any) any {
	name := fmt.Sprint(sort.key(), key)
	if _, isDrawn := m.unknown[name]; !isDrawn {
		m.unknown[name] = m.draw(sort)
	}
	return m.unknown[name]
}

func (m *lawModel) evaluate(term lawTerm, variables []any) any {
	symbol := term.Symbol.Fields
	switch term.Symbol.Variant {
	case "Variable":
		return variables[symbol.ID-1]
	case "If":
		if m.evaluate(term.Arguments[0], variables).(bool) {
			return m.evaluate(term.Arguments[1], variables)
		}
		return m.evaluate(term.Arguments[2], variables)
	}
	var values []any
	for _, argument := range term.Arguments {
		values = append(values, m.evaluate(argument, variables))
	}
	switch term.Symbol.Variant {
	case "Truth", "Number":
		return symbol.Value
	case "Character":
		return []rune(symbol.Text)[0]
	case "Constructor":
		if symbol.Position == 1 {
			return append([]any{}, values...)
		}
		return append([]any{values[0]}, values[1].([]any)...)
	case "Test":
		return (len(values[0].([]any)) == 0) == (symbol.Position == 1)
	case "Selector":
		switch parts := values[0].([]any); {
		case symbol.Position == 1:
			return parts[symbol.Place-1]
		case len(parts) == 0:
			return m.open(term.Sort, "part", symbol.Place)
		case symbol.Place == 1:
			return parts[0]
		default:
			return parts[1:]
		}
	case "Equal":
		return areSame(values[0], values[1])
	case "Is number":
		return !math.IsNaN(values[0].(float64))
	case "Is whole":
		return isWholeDouble(values[0].(float64))
	case "Rounded":
		return rounded(symbol.Operator.Variant, values[0].(float64), values[1].(float64))
	case "Magnitude":
		if x := values[0].(float64); !math.IsNaN(x) {
			return magnitude(x)
		}
		return m.open(term.Sort, "NaN")
	case "Sum":
		return new(big.Rat).Add(values[0].(*big.Rat), values[1].(*big.Rat))
	case "Product":
		return new(big.Rat).Mul(values[0].(*big.Rat), values[1].(*big.Rat))
	case "At most":
		return values[0].(*big.Rat).Cmp(values[1].(*big.Rat)) <= 0
	case "Is integer":
		return values[0].(*big.Rat).IsInt()
	}
	var value any
	if form := symbol.Name.Fields.Form; form != nil {
		value = m.builtIn(form.Variant, term.Sort, values)
	} else {
		value = m.auxiliary(symbol.Name.Fields.ID, term, values)
	}
	if value == nil {
		return m.open(term.Sort, term.Symbol.String(), values)
	}
	return value
}

// builtIn gives nil where the logic leaves the value open.
func (m *lawModel) builtIn(form string, sort lawSort, values []any) any {
	switch form {
	case "Apply":
		return values[0].(lawFunction)(values[1:]...)
	case "Less":
		return values[0].(float64) < values[1].(float64)
	case "No greater":
		return values[0].(float64) <= values[1].(float64)
	case "Without minus zero":
		return values[0].(float64) + 0
	case "Whole quotient":
		if a, b := values[0].(float64), values[1].(float64); isWholeDouble(a) && isWholeDouble(b) && b != 0 {
			return float64(int64(a) / int64(b))
		}
		return nil
	case "Real quotient":
		if a, b := values[0].(*big.Rat), values[1].(*big.Rat); a.IsInt() && b.IsInt() && b.Sign() != 0 {
			return truncated(new(big.Rat).Quo(a, b))
		}
		return nil
	}
	return m.ofList(form, sort, values[0].([]any), values[1:])
}

func (m *lawModel) ofList(form string, sort lawSort, items, others []any) any {
	fails := func(one any) bool { return !others[0].(lawFunction)(one).(bool) }
	isWanted := func(one any) bool { return areSame(one, others[0]) }
	switch form {
	case "Length":
		return float64(len(items))
	case "Count":
		return big.NewRat(int64(len(items)), 1)
	case "At":
		for i, one := range items {
			if areSame(big.NewRat(int64(i+1), 1), others[0]) {
				return one
			}
		}
		return m.open(sort, "part", 1)
	case "Append":
		return append(slices.Clone(items), others[0].([]any)...)
	case "Front", "Last":
		if len(items) == 0 {
			return nil
		}
		return map[string]any{"Front": items[:len(items)-1], "Last": items[len(items)-1]}[form]
	case "Contains":
		return slices.ContainsFunc(items, isWanted)
	case "Index":
		return float64(slices.IndexFunc(items, isWanted) + 1)
	case "Witness":
		return float64(slices.IndexFunc(items, fails) + 1)
	case "All":
		return !slices.ContainsFunc(items, fails)
	case "Filter":
		return slices.DeleteFunc(slices.Clone(items), fails)
	case "Is sorted":
		return rt.IsSorted(rt.ListFrom(items, func(one any) float64 { return one.(float64) }))
	case "Map":
		changed := []any{}
		for _, one := range items {
			changed = append(changed, others[0].(lawFunction)(one))
		}
		return changed
	case "Fold", "Each turn":
		sum, passes := others[0], true
		for _, one := range items {
			passes = passes && (form == "Fold" || others[2].(lawFunction)(sum, one).(bool))
			sum = others[1].(lawFunction)(sum, one)
		}
		return map[string]any{"Fold": sum, "Each turn": passes}[form]
	}
	panic("no meaning for " + form)
}

func (m *lawModel) auxiliary(id int, term lawTerm, values []any) any {
	made := m.laws.Made[id-1]
	switch made.Variant {
	case "Absent":
		return "absent"
	case "Function value":
		return lawFunction(func(arguments ...any) any {
			return m.evaluate(made.Fields.Lambda.Body, slices.Concat(values, arguments))
		})
	case "Literal":
		return literalValue(made.Fields.Literal)
	}
	if made.Fields.Operation.Variant == "Hash" && term.Sort.Variant == "Double" {
		for i, other := range m.laws.Made {
			if other.Variant == "Literal" && areSame(literalValue(other.Fields.Literal), values[0]) {
				return float64(i + 1)
			}
		}
		return nil
	}
	value, succeeds := m.operate(made.Fields.Operation, term.Arguments[0].Sort, made.Fields.Outcome, values)
	if made.Variant == "Succeeds" {
		return succeeds
	}
	return value
}

func literalValue(literal lawTag) any {
	switch literal.Variant {
	case "Null literal":
		return "null"
	case "Text literal":
		return charactersOf(literal.Fields.Value.(string))
	case "Word literal":
		value, _ := new(big.Rat).SetString(literal.Fields.Digits)
		return value
	}
	return literal.Fields.Value
}

func areSame(a, b any) bool {
	switch a := a.(type) {
	case float64:
		return rt.NumberSame(a, b.(float64))
	case *big.Rat:
		return a.Cmp(b.(*big.Rat)) == 0
	case []any:
		b, isList := b.([]any)
		return isList && slices.EqualFunc(a, b, areSame)
	}
	return a == b
}

func isWholeDouble(x float64) bool {
	return math.Abs(x) < 1<<53 && x == math.Trunc(x) && !(x == 0 && math.Signbit(x))
}

func magnitude(x float64) *big.Rat {
	if math.IsInf(x, 0) {
		return new(big.Rat).Mul(infinity, big.NewRat(int64(math.Copysign(1, x)), 1))
	}
	return new(big.Rat).SetFloat64(x)
}

func truncated(x *big.Rat) *big.Rat { return new(big.Rat).SetInt(new(big.Int).Quo(x.Num(), x.Denom())) }

func rounded(operator string, a, b float64) float64 {
	switch operator {
	case "Plus":
		return a + b
	case "Minus":
		return a - b
	case "Times":
		return rt.Times(a, b)
	case "Divide":
		return rt.Divide(a, b)
	}
	return rt.Modulo(a, b)
}
