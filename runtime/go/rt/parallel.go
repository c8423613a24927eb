package rt

import (
	"runtime"
	"sync/atomic"
)

// InParallel gives what a map gives for the whole list, by running it on parts of the list at once.
func InParallel[A, B any](list List[A], mapped func(List[A]) List[B]) List[B] {
	if Len(list) < 2 || runtime.GOMAXPROCS(0) == 1 {
		return mapped(list)
	}
	items := Items(list)
	results, slots := Reserve[B](len(items))
	inParts(len(items), func(from, to int) { copy(slots[from:to], Items(mapped(ListOf(items[from:to]...)))) })
	return results
}

// partsOfAWorker is enough to even out items that differ widely in cost.
const partsOfAWorker = 32

// inParts does the work for ranges that cover 0 to count. It repeats the panic of the first range that has one,
// and then does not wait for later ranges, which a plain loop would never have reached.
func inParts(count int, work func(from, to int)) {
	workers := min(runtime.GOMAXPROCS(0), count)
	ended := make([]chan any, min(workers*partsOfAWorker, count))
	for part := range ended {
		ended[part] = make(chan any, 1)
	}
	var taken atomic.Int64
	do := func(part int) {
		defer func() { ended[part] <- recover() }()
		work(part*count/len(ended), (part+1)*count/len(ended))
	}
	for range workers {
		go func() {
			for part := int(taken.Add(1)) - 1; part < len(ended); part = int(taken.Add(1)) - 1 {
				do(part)
			}
		}()
	}
	for _, part := range ended {
		if cause := <-part; cause != nil {
			taken.Store(int64(len(ended)))
			panic(cause)
		}
	}
}
