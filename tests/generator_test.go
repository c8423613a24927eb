package tests

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/big"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"flang/base/runner"
)

// syntaxTree is what the generator reads of `flang ast`.
type syntaxTree struct {
	Modules []struct{}
	Types   []struct {
		Kind       string
		TypeParams []string
		Of         *typeNode
		Fields     []slot
		Variants   []variantNode
	}
	Functions []struct {
		Name     string
		Module   int
		Private  bool
		Params   []slot
		Examples []struct{ Args map[string]any }
	}
}

type variantNode struct {
	Name   string
	Fields []slot
}

type slot struct {
	Name     string
	Type     *typeNode
	Optional bool
}

type typeNode struct {
	Kind, Name string
	ID         int
	Of         *typeNode
	Arguments  []*typeNode
}

// bound is a type with the meaning of the type parameters in it.
type bound struct {
	*typeNode
	parameters map[string]bound
}

func (b bound) inner(node *typeNode) bound { return bound{node, b.parameters} }

// generator makes arguments in tagged JSON, from types and from the arguments of examples.
type generator struct {
	*rand.Rand
	tree syntaxTree
	// wildness is the chance, in hundredths, of a boundary number or of leaving an example's value.
	wildness int
}

func newGenerator(t *testing.T, file string) *generator {
	text, _ := flang(t, 0, "ast", file)
	return &generator{Rand: rand.New(rand.NewPCG(*differentialSeed, 0)), tree: decode[syntaxTree](t, text)}
}

func saveProgram(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "program.flang")
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

// requests calls each public function of the entry module: on its examples, then that many times more.
func (g *generator) requests(count int) []runner.Request {
	var requests []runner.Request
	for _, function := range g.tree.Functions {
		if function.Module != len(g.tree.Modules) || function.Private {
			continue
		}
		examples := function.Examples
		for i := range len(examples) + count {
			var model map[string]any
			if g.wildness = pick(g, 5, 20, 60); i < len(examples) {
				model, g.wildness = examples[i].Args, 0
			} else if len(examples) > 0 && i%2 == 0 {
				model = pick(g, examples...).Args
			}
			request := runner.Request{Function: function.Name, Limits: runner.Limits{Steps: 2000, Depth: 100}}
			for _, parameter := range function.Params {
				argument, _ := json.Marshal(g.value(bound{typeNode: parameter.Type}, model[parameter.Name], 4))
				request.Arguments = append(request.Arguments, argument)
			}
			requests = append(requests, request)
			if len(function.Params) == 0 {
				break
			}
		}
	}
	return requests
}

func pick[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g *generator) wild() bool { return g.IntN(100) < g.wildness }

type tagged = map[string]any

// value follows the model, which is plain JSON or nil, except where it mutates it.
func (g *generator) value(of bound, model any, room int) any {
	switch of.Kind {
	case "null":
		return nil
	case "boolean":
		if flag, ok := model.(bool); ok && !g.wild() {
			return flag
		}
		return g.IntN(2) == 0
	case "string":
		return tagged{"s": g.text(model)}
	case "word":
		return tagged{"w": of.Name, "v": g.word(of.Name, model)}
	case "list":
		return tagged{"l": g.list(of.inner(of.Of), model, room)}
	case "function":
		if model != nil || len(g.tree.Functions) == 0 {
			return g.untyped(model)
		}
		return tagged{"v": pick(g, g.tree.Functions...).Name}
	case "parameter":
		if meaning, ok := of.parameters[of.Name]; ok {
			return g.value(meaning, model, room)
		}
	case "named", "state":
		if of.ID > 0 {
			return g.declared(of, model, room)
		}
	case "number":
		return tagged{"n": g.number(model)}
	}
	return g.untyped(model)
}

// untyped serves where any value will do, or where the tree does not say which.
func (g *generator) untyped(model any) any {
	switch m := model.(type) {
	case bool:
		return m
	case string:
		return tagged{"s": g.text(m)}
	case []any:
		return tagged{"l": g.list(bound{typeNode: &typeNode{}}, m, 1)}
	case map[string]any:
		name, isVariant := m["variant"].(string)
		if isVariant {
			m, _ = m["fields"].(map[string]any)
		}
		pairs := []any{}
		for _, key := range slices.Sorted(maps.Keys(m)) {
			pairs = append(pairs, []any{key, g.untyped(m[key])})
		}
		if isVariant {
			return tagged{"v": name, "f": pairs}
		}
		return tagged{"r": pairs}
	}
	return tagged{"n": g.number(model)}
}

func (g *generator) number(model any) string {
	if g.wild() && g.IntN(4) == 0 {
		return pick(g, "-0", "NaN", "Infinity", "-Infinity")
	} else if g.wild() && g.IntN(2) == 0 {
		return pick(g, "-1", "0.5", "-2.5", "0.1", "255", "65536", "2147483648",
			"4294967296", "9007199254740991", "-9007199254740991", "9007199254740992", "1e21", "1e-7", "5e-324",
			"1.7976931348623157e308")
	}
	n, ok := model.(float64)
	if !ok {
		n = float64(g.IntN(pick(g, 3, 13, 2100)))
	} else if g.wild() {
		n += pick(g, -1.0, 1)
	}
	return strconv.FormatFloat(n, 'f', -1, 64)
}

func (g *generator) text(model any) string {
	given, ok := model.(string)
	text, edits := []rune(given), pick(g, 0, 1, 3, 8, 40)
	if ok && !g.wild() {
		return given
	} else if ok {
		edits = 1
	}
	for range edits {
		at := g.IntN(len(text) + 1)
		piece := pick(g, "", "a", "b", "Z", "I", "0", "7", " ", ",", "-", "*", "(", ")", "\"", "\\", "\n", "\x00",
			"я", "Ё", "e\u0301", "\uffff", "😀", "\U0010ffff")
		text = slices.Replace(text, at, min(len(text), at+g.IntN(2)), []rune(piece)...)
	}
	return string(text)
}

func (g *generator) word(name string, model any) string {
	if n, ok := model.(float64); ok && !g.wild() {
		return fmt.Sprintf("%.0f", n)
	}
	bits, _ := strconv.Atoi(name[1:])
	least, size := new(big.Int), new(big.Int).Lsh(big.NewInt(1), uint(bits))
	if name[0] == 'i' {
		least.Rsh(size, 1).Neg(least)
	}
	half := uint64(1) << (bits - 1)
	offset := new(big.Int).SetUint64(pick(g, 0, 1, half-1, half, half+1, 2*half-1, g.Uint64(), g.Uint64N(64)))
	return least.Add(least, offset.Mod(offset, size)).String()
}

func (g *generator) list(element bound, model any, room int) []any {
	models, ok := model.([]any)
	if !ok && room > 0 {
		models = make([]any, pick(g, 0, 1, 2, 3, 2*room))
	} else if len(models) > 0 && g.wild() {
		at := g.IntN(len(models))
		models = slices.Concat(models[:at], pick(g, nil, []any{models[at], pick(g, models...)}), models[at+1:])
	}
	items := []any{}
	for _, one := range models {
		items = append(items, g.value(element, one, room-1))
	}
	return items
}

func (g *generator) declared(of bound, model any, room int) any {
	declaration := g.tree.Types[of.ID-1]
	scope := bound{parameters: map[string]bound{}}
	for i, argument := range of.Arguments {
		scope.parameters[declaration.TypeParams[i]] = of.inner(argument)
	}
	given, _ := model.(map[string]any)
	switch {
	case declaration.Kind == "alias":
		return g.value(scope.inner(declaration.Of), model, room)
	case room < -8:
		return nil // No small value was found; the entry check refuses this one.
	case declaration.Kind == "record":
		return tagged{"r": g.fields(scope, declaration.Fields, given, room)}
	}
	chosen := pick(g, declaration.Variants...)
	if at := slices.IndexFunc(declaration.Variants, func(s variantNode) bool { return s.Name == given["variant"] }); at >= 0 && !g.wild() {
		chosen = declaration.Variants[at]
	} else if room <= 0 {
		chosen = slices.MinFunc(declaration.Variants, func(a, b variantNode) int { return a.weight() - b.weight() })
	}
	fields, _ := given["fields"].(map[string]any)
	if fields != nil {
		room = max(room, 1)
	}
	return tagged{"v": chosen.Name, "f": g.fields(scope, chosen.Fields, fields, room)}
}

// weight counts the fields through which a value can go on growing.
func (s variantNode) weight() (count int) {
	for _, field := range s.Fields {
		if field.Type.ID > 0 {
			count++
		}
	}
	return count
}

func (g *generator) fields(scope bound, slots []slot, models map[string]any, room int) []any {
	pairs := []any{}
	for _, field := range slots {
		if model := models[field.Name]; model != nil || !field.Optional || room > 0 && g.wild() {
			pairs = append(pairs, []any{field.Name, g.value(scope.inner(field.Type), model, room-1)})
		}
	}
	return pairs
}
