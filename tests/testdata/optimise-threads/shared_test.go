package shared

import (
	"sync"
	"testing"
)

// Every shared value adds up to 6.
func TestCallersShareValues(t *testing.T) {
	cells := append(make([]float64, 0, 64), 1, 2, 3)
	var tree Tree = Fork{Left: Fork{Left: Leaf{}, Value: 1, Right: Leaf{}}, Value: 5, Right: Leaf{}}
	captor, err := Captor(3)
	if err != nil {
		t.Fatal(err)
	}
	calls := map[string]func(rounds float64) (float64, error){
		"a list":           func(rounds float64) (float64, error) { return OfList(cells, rounds) },
		"a tree":           func(rounds float64) (float64, error) { return OfTree(tree, rounds) },
		"a capture":        func(rounds float64) (float64, error) { return OfCapture(captor, rounds) },
		"a constant list":  func(rounds float64) (float64, error) { return OfConstantList(rounds) },
		"a constant map":   func(rounds float64) (float64, error) { return OfConstantMap(rounds) },
		"a constant stack": func(rounds float64) (float64, error) { return OfConstantStack(rounds) },
	}
	var callers sync.WaitGroup
	for range 8 {
		callers.Add(1)
		go func() {
			defer callers.Done()
			for rounds := range 40 {
				for name, call := range calls {
					if got, err := call(float64(rounds)); got != float64(6+rounds) || err != nil {
						t.Errorf("%s, %d rounds: %v, %v", name, rounds, got, err)
						return
					}
				}
			}
		}()
	}
	callers.Wait()
}
