package main

func knapsackKernel(n int) int {
	type good struct{ grams, price int }
	goods, random := make([]good, n), 9
	for i := range goods {
		a := draw(random)
		random = draw(a)
		goods[i] = good{a%400 + 20, random % 1000}
	}
	best, next := make([]int, 5001), make([]int, 5001)
	for _, g := range goods {
		for load, without := range best {
			if load >= g.grams {
				next[load] = max(without, best[load-g.grams]+g.price)
			} else {
				next[load] = without
			}
		}
		best, next = next, best
	}
	sum := 0
	for _, price := range best {
		sum = mix(sum, price)
	}
	return sum
}
