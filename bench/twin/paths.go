package main

type road struct{ target, miles int }

func pathsKernel(n int) int {
	network := make([][]road, 150)
	for town := range network {
		for exit := 1; exit <= 5; exit++ {
			drawn := draw(((town+1)*5 + exit) * 48271)
			network[town] = append(network[town], road{drawn % len(network), drawn%97 + 1})
		}
	}
	sum := 0
	for trip := 1; trip <= n; trip++ {
		total := 0
		for _, distance := range distances(network, trip%len(network)) {
			total += distance
		}
		sum = mix(sum, total)
	}
	return sum
}

func distances(network [][]road, start int) []int {
	best := make([]int, len(network))
	for town := range best {
		best[town] = 1000000
	}
	best[start] = 0
	for pending := (&heap{rank: 1, town: start}); pending != nil; {
		distance, town := pending.distance, pending.town
		pending = meld(pending.left, pending.right)
		if distance > best[town] {
			continue
		}
		for _, r := range network[town] {
			if further := distance + r.miles; further < best[r.target] {
				best[r.target] = further
				pending = meld(pending, &heap{rank: 1, distance: further, town: r.target})
			}
		}
	}
	return best
}

// A heap is leftist, and changes in place. Nil is empty.
type heap struct {
	rank, distance, town int
	left, right          *heap
}

func rankOf(h *heap) int {
	if h == nil {
		return 0
	}
	return h.rank
}

func meld(a, b *heap) *heap {
	if a == nil {
		return b
	}
	if b == nil {
		return a
	}
	if b.distance < a.distance {
		a, b = b, a
	}
	a.right = meld(a.right, b)
	if rankOf(a.left) < rankOf(a.right) {
		a.left, a.right = a.right, a.left
	}
	a.rank = rankOf(a.right) + 1
	return a
}
