package tests

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
)

// A spot is a place in a tagged value: a field, or an item of a list in one.
type spot struct {
	holder []any
	at     int
	// owner is the variant that has the field, or "" for a record.
	owner, field string
	isItem       bool
}

// kind is the same for spots whose values have one type.
func (s spot) kind() string { return s.owner + "." + s.field + "." + strconv.FormatBool(s.isItem) }

// spotsIn adds to found the spot and all that are inside it.
func spotsIn(here spot, found []spot) []spot {
	found = append(found, here)
	value, _ := here.holder[here.at].(map[string]any)
	items, _ := value["l"].([]any)
	for at := range items {
		found = spotsIn(spot{items, at, here.owner, here.field, true}, found)
	}
	variant, _ := value["v"].(string)
	for _, key := range []string{"r", "f"} {
		fields, _ := value[key].([]any)
		for _, field := range fields {
			pair := field.([]any)
			found = spotsIn(spot{pair, 1, variant, pair[0].(string), false}, found)
		}
	}
	return found
}

func spotsOf(value any) []spot { return spotsIn(spot{holder: []any{value}}, nil)[1:] }

// A vandal damages certificates, with parts taken from others.
type vandal struct {
	campaign
	spares map[string][]any
}

// newVandal also counts the variants that the certificates use.
func newVandal(c campaign, originals []submission) vandal {
	v := vandal{c, map[string][]any{}}
	for _, original := range originals {
		for _, s := range spotsOf(decode[any](c.T, string(asJSON(c.T, original.certificate)))) {
			v.spares[s.kind()] = append(v.spares[s.kind()], s.holder[s.at])
			if value, _ := s.holder[s.at].(map[string]any); value["v"] != nil {
				c.counts[value["v"].(string)]++
			}
		}
	}
	// Any term may be tried as a measure.
	measure, term := spot{owner: "On measure", field: "measure"}.kind(), spot{owner: "Mention", field: "term"}.kind()
	v.spares[measure] = append(v.spares[measure], v.spares[term]...)
	return v
}

type damage struct {
	field, change string
	// isFatal says that what is left is certainly no proof.
	isFatal bool
}

// damage gives a changed copy. Each field is as likely to suffer as any other, however rare it is.
func (v vandal) damage(certificate any) (json.RawMessage, damage) {
	byField := map[string][]spot{}
	for _, s := range spotsOf(certificate) {
		byField[s.field] = append(byField[s.field], s)
	}
	fields := slices.Sorted(maps.Keys(byField))
	original := asJSON(v.T, certificate)
	for {
		spots := byField[fields[v.IntN(len(fields))]]
		s := spots[v.IntN(len(spots))]
		old := s.holder[s.at]
		changed, done := v.change(s)
		s.holder[s.at] = changed
		copied := asJSON(v.T, certificate)
		s.holder[s.at] = old
		if !slices.Equal(copied, original) {
			return copied, done
		}
	}
}

// idFields hold a node, a lemma or a position in something that the kernel must look up.
var idFields = []string{"node", "nodes", "left", "right", "lemma", "path", "variable", "place"}

func (v vandal) change(s spot) (any, damage) {
	if truth, isTruth := s.holder[s.at].(bool); isTruth {
		return !truth, damage{s.field, "the opposite", false}
	}
	value, _ := s.holder[s.at].(map[string]any)
	items, _ := value["l"].([]any)
	digits, isNumber := value["n"].(string)
	number, _ := strconv.ParseFloat(digits, 64) // It is 0 for what is no number.
	spell := func(number float64) string { return strconv.FormatFloat(number, 'f', -1, 64) }
	switch choice := v.IntN(4); {
	case isNumber && choice == 0:
		wrong := []string{"NaN", "Infinity", spell(number + 0.5), "9007199254740992"}[v.IntN(4)]
		return spelledNumber(wrong), damage{s.field, wrong, slices.Contains(idFields, s.field) || s.field == "factor"}
	case isNumber && choice == 1:
		wrong := []string{"0", "-0", "-1", "1000000"}[v.IntN(4)]
		return spelledNumber(wrong), damage{s.field, wrong, slices.Contains(idFields, s.field)}
	case isNumber && choice == 2:
		near := spell([]float64{number + 1, number - 1, -number, 2 * number}[v.IntN(4)])
		return spelledNumber(near), damage{s.field, near, false}
	case len(items) > 0 && choice < 3:
		return v.rearrange(s, slices.Clone(items))
	}
	spares := v.spares[s.kind()]
	return spares[v.IntN(len(spares))], damage{s.field, "another's part", false}
}

func (v vandal) rearrange(s spot, items []any) (any, damage) {
	one, other := v.IntN(len(items)), v.IntN(len(items))
	switch v.IntN(4) {
	case 0:
		// The solver stops at the step that makes the graph absurd, and keeps only the lemmas that it uses.
		return tagged{"l": items[:one]}, damage{s.field, "the end cut off", s.field == "steps" || s.field == "lemmas"}
	case 1:
		isFatal := s.field == "lemmas" || s.field == "nodes" && s.owner != "Mention"
		return tagged{"l": slices.Delete(items, one, one+1)}, damage{s.field, "an item dropped", isFatal}
	case 2:
		return tagged{"l": slices.Insert(items, one, items[other])}, damage{s.field, "an item repeated", false}
	}
	items[one], items[other] = items[other], items[one]
	return tagged{"l": items}, damage{s.field, "two items swapped", false}
}
