package main

import "slices"

type forest struct {
	parents, sizes []int
	groups         int
}

func forestKernel(n int) int {
	sum := 0
	for trial := 1; trial <= n; trial++ {
		f, random := singletons(200), trial
		for range 300 {
			a := draw(random)
			random = draw(a)
			f.unite(a%len(f.parents), random%len(f.parents))
		}
		sum = mix(sum, f.groups*1000+slices.Max(f.sizes))
	}
	return sum
}

func singletons(count int) *forest {
	f := &forest{make([]int, count), make([]int, count), count}
	for point := range count {
		f.parents[point], f.sizes[point] = point, 1
	}
	return f
}

func (f *forest) root(point int) int {
	for f.parents[point] != point {
		point = f.parents[point]
	}
	return point
}

func (f *forest) unite(a, b int) {
	parent, child := f.root(a), f.root(b)
	if parent == child {
		return
	}
	if f.sizes[parent] < f.sizes[child] {
		parent, child = child, parent
	}
	f.parents[child] = parent
	f.sizes[parent] += f.sizes[child]
	f.groups--
}
