package host

import (
	"slices"

	"flang/runtime/go/rt"
)

// shownFields say what an order acted on and how it ended. Any other field may hold a secret.
var shownFields = []string{
	"путь", "образец", "имя", "программа", "способ", "порт", "соединение", "память", "срок",
	"сколько", "код", "сообщение", "сигнал", "предел", "миллисекунды",
}

// withoutContents gives an order or a response as the log has it, with sizes in place of contents.
func withoutContents(whole *rt.Wire) *rt.Wire {
	name := nameOf(whole)
	brief := variant(name)
	for key, value := range whole.Fields() {
		switch {
		case slices.Contains(shownFields, key):
		case name == "Выпало":
			continue
		case name == percentEncoded:
			value = withoutContents(value)
		case key == "адрес" && (name == "Запросить" || name == "Запросить октеты"):
			value = text(origin(whole.TextField(key)))
		case key == "адрес" && name == "Открыть соединение" && isMachine(whole.TextField(key)):
		default:
			value = record(field{"size", number(value.Size())})
		}
		rt.WireWith(brief, key, value)
	}
	return brief
}

// WithoutAnswers gives the account of a run with sizes in place of the contents of these responses,
// wherever it holds one.
func WithoutAnswers(account *rt.Wire, responses []*rt.Wire) *rt.Wire {
	given := map[string]bool{}
	for _, response := range responses {
		given[nameOf(response)] = true
	}
	return account.Rewrite("", func(_ string, part *rt.Wire) *rt.Wire {
		if given[part.VariantName()] {
			return withoutContents(part)
		}
		return part
	})
}
