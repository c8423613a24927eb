package rt

// Go ends the whole program when a goroutine's stack passes 512 MB, so a deep recursion moves to a new
// goroutine every so many levels. The count is prime, so that a recursion which goes down several levels
// at a time still meets its multiples, and it is above the depth that a turn has.
const levelsOfAStack = 16_381

// IsEndOfStack tells whether a recursion at this depth goes on by [OnNewStack]. The call that it repeats
// there has its depth negated, to tell the two apart.
func IsEndOfStack(depth int) bool { return int32(depth)%levelsOfAStack == 0 }

// OnNewStack makes a call on a goroutine of its own, and gives its result or repeats its panic.
func OnNewStack[T any](call func() T) (result T) {
	onNewStack(func() { result = call() })
	return result
}

func onNewStack(call func()) {
	ended := make(chan any)
	go func() {
		defer func() { ended <- recover() }()
		call()
	}()
	if cause := <-ended; cause != nil {
		panic(cause)
	}
}
