package tests

import (
	"encoding/json"
	"fmt"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"
)

// The kernel takes the laws of the built-in forms on trust, so each is tried here in a model that shares
// nothing with the solver: see laws_model_test.go.
const lawsProgram = "tests/testdata/laws/laws.flang"

func TestLawsHold(t *testing.T) {
	holds := func(name, function, arguments string, trials int) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			laws := listLaws(t, function, arguments)
			for _, law := range laws.Lemmas {
				switch counterexample, applies := laws.try(law, trials); {
				case counterexample != nil:
					t.Errorf("false of %v: %s", counterexample, laws.spell(law.Formula))
				case !applies:
					t.Errorf("no trial met the premise of %s", laws.spell(law.Formula))
				}
			}
		})
	}
	subjects := []string{"the base theory", "doubles and lists", "exact numbers", "strings", "optional fields"}
	for _, subject := range subjects {
		holds(subject, "Of "+subject, "{}", 4000)
	}
	for name, word := range wordTypes {
		var literals []string
		for _, value := range []*big.Int{word.least(), word.greatest(), big.NewInt(100)} {
			literals = append(literals, `"`+value.String()+`"`)
		}
		const arguments = `{"signed": %t, "bits": %d, "literals": [%s]}`
		holds(name, "Of words", fmt.Sprintf(arguments, word.signed, word.bits, strings.Join(literals, ",")), 400)
	}
}

func TestWrongLawsAreCaught(t *testing.T) {
	laws := listLaws(t, "Wrong laws", "{}")
	for _, law := range laws.Lemmas {
		if counterexample, _ := laws.try(law, 4000); counterexample == nil {
			t.Errorf("nothing refutes %s", laws.spell(law.Formula))
		}
	}
}

// A lawListing has lemmas, and the auxiliary functions that they name by position.
type lawListing struct {
	Made []struct {
		Variant string
		Fields  struct {
			Operation, Literal lawTag
			Outcome            lawSort
			Lambda             struct{ Body lawTerm }
		}
	}
	Lemmas []lawLemma
}

type lawLemma struct {
	Variables []lawSort
	Formula   lawTerm
}

type lawTerm struct {
	Symbol    lawTag
	Arguments []lawTerm
	Sort      lawSort
}

type lawSort struct {
	Variant string
	Fields  struct {
		ID        int
		Name      string
		Arguments []lawSort
	}
}

// A lawTag is a symbol, an operation or a literal, or a part of one.
type lawTag struct {
	Variant string
	Fields  struct {
		Name, Form, Operator, Action *lawTag
		ID, Position, Place, Base    int
		Value                        any
		Text, Digits                 string
		Wraps                        bool
	}
}

func listLaws(t *testing.T, function, arguments string) *lawListing {
	printed, _ := flang(t, 0, "run", "--target=vm", lawsProgram, "--function", function, "--args", arguments)
	laws := decode[lawListing](t, printed)
	if len(laws.Lemmas) == 0 {
		t.Fatalf("«%s» lists no laws", function)
	}
	return &laws
}

// try looks for values of which the law is false. It also tells whether any met the law's premise, and goes on
// for longer until one has.
func (laws *lawListing) try(law lawLemma, trials int) (counterexample []any, applies bool) {
	random := rand.New(rand.NewPCG(15, 754))
	formula := law.Formula
	premise, hasPremise := laws.premiseOf(formula)
	for trial := 0; trial < trials || !applies && trial < 50*trials; trial++ {
		model := lawModel{laws: laws, random: random, unknown: map[string]any{}}
		values := []any{}
		for _, sort := range law.Variables {
			values = append(values, model.draw(sort))
		}
		if !model.evaluate(formula, values).(bool) {
			return values, true
		}
		applies = applies || !hasPremise || model.evaluate(premise, values).(bool)
	}
	return nil, applies
}

// premiseOf leaves out a first premise that denies the conclusion, which only tells the solver when to use the law.
func (laws *lawListing) premiseOf(formula lawTerm) (premise lawTerm, isThere bool) {
	isTruth := func(term lawTerm, value bool) bool { return term.Symbol.Fields.Value == value }
	if formula.Symbol.Variant != "If" || isTruth(formula.Arguments[1], false) || !isTruth(formula.Arguments[2], true) {
		return lawTerm{}, false
	}
	premise = formula.Arguments[0]
	if premise.Symbol.Variant == "If" && isTruth(premise.Arguments[1], false) &&
		laws.spell(premise.Arguments[0]) == laws.spell(formula.Arguments[1]) {
		return premise.Arguments[2], true
	}
	return premise, true
}

func (laws *lawListing) spell(term lawTerm) string {
	parts := []string{term.Symbol.String()}
	if name := term.Symbol.Fields.Name; name != nil && name.Variant == "Auxiliary" {
		made := laws.Made[name.Fields.ID-1]
		parts[0] = made.Variant + ":" + made.Fields.Operation.String() + made.Fields.Literal.String()
	}
	for _, argument := range term.Arguments {
		parts = append(parts, laws.spell(argument))
	}
	return "(" + strings.Join(parts, " ") + ")"
}

func (tag lawTag) String() string {
	fields := tag.Fields
	for _, inner := range []*lawTag{fields.Name, fields.Form} {
		if inner != nil {
			return inner.String()
		}
	}
	for _, inner := range []*lawTag{fields.Operator, fields.Action} {
		if inner != nil {
			return tag.Variant + "/" + inner.String()
		}
	}
	switch {
	case fields.Value != nil:
		value, _ := json.Marshal(fields.Value)
		return string(value)
	case fields.ID+fields.Position > 0:
		return fmt.Sprint(tag.Variant, fields.ID+fields.Position)
	}
	return tag.Variant + fields.Digits
}
