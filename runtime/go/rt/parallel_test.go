package rt

import (
	"runtime"
	"slices"
	"testing"
)

func useFourThreads(t *testing.T) {
	was := runtime.GOMAXPROCS(4)
	t.Cleanup(func() { runtime.GOMAXPROCS(was) })
}

func mapOf(change func(int) int) func(List[int]) List[int] {
	return func(part List[int]) List[int] { return ListFrom(Items(part), change) }
}

func TestInParallelKeepsTheOrder(t *testing.T) {
	useFourThreads(t)
	for _, count := range []int{0, 1, 2, 5, 127, 128, 129, 1000} {
		var items, want []int
		for i := range count {
			items, want = append(items, i), append(want, 3*i)
		}
		got := Items(InParallel(ListOf(items...), mapOf(func(n int) int { return 3 * n })))
		if !slices.Equal(got, want) {
			t.Errorf("of %d items: got %v", count, got)
		}
	}
}

// The third item fails before the second does, and the fourth does not end.
func TestInParallelGivesTheFirstFailure(t *testing.T) {
	useFourThreads(t)
	thirdFailed, testEnded := make(chan bool), make(chan bool)
	defer close(testEnded)
	err := func() (err error) {
		defer Recover(&err)
		InParallel(ListOf(1, 2, 3, 4), mapOf(func(n int) int {
			switch n {
			case 2:
				<-thirdFailed
				Fail("FLANG_PROPERTY", "", "second")
			case 3:
				defer close(thirdFailed)
				Fail("FLANG_PROPERTY", "", "third")
			case 4:
				<-testEnded
			}
			return n
		}))
		return nil
	}()
	if err == nil || err.Error() != "FLANG_PROPERTY: second" {
		t.Errorf("got the error %v", err)
	}
}
