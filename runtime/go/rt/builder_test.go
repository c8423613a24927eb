package rt

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestBuildersLeaveOtherListsAlone(t *testing.T) {
	t.Run("numbers", func(t *testing.T) { checkBuilders(t, func(mark int) int { return mark }) })
	t.Run("items with no size", func(t *testing.T) { checkBuilders(t, func(int) Null { return Null{} }) })
}

// checkBuilders makes each list from any earlier one, and in the end compares them all with slices.
func checkBuilders[T comparable](t *testing.T, item func(mark int) T) {
	rapid.Check(t, func(t *rapid.T) {
		lists, models := []List[T]{{}, Room[T](6)}, [][]T{nil, nil}
		for turn := range 30 {
			at := rapid.IntRange(0, len(lists)-1).Draw(t, "from")
			list, model, one := lists[at], models[at], item(100*turn)
			switch operation := rapid.IntRange(0, 4).Draw(t, "operation"); {
			case operation == 0:
				list, model = Add(list, one), slices.Concat(model, []T{one})
			case operation == 1:
				list, model = Prepend(list, one), slices.Concat([]T{one}, model)
			case operation == 2 && len(model) > 0:
				list, model = Tail(list), model[1:]
			default:
				builder := Open(list)
				for i := range rapid.IntRange(0, 9).Draw(t, "pushes") {
					one = item(100*turn + i)
					builder, model = Push(builder, one, float64(turn%7)), slices.Concat(model, []T{one})
				}
				list = Close(builder, list)
			}
			lists, models = append(lists, list), append(models, model)
		}
		for i, list := range lists {
			if Len(list) != len(models[i]) || !slices.Equal(Items(list), models[i]) {
				t.Fatalf("list %d is %v, want %v", i, Items(list), models[i])
			}
		}
	})
}
