package main

func lifeKernel(n int) int {
	grid := newGrid(48, 64)
	for i, row := range grid {
		for j := range row {
			if x, y := j+1, i+1; (x*x*7+y*y*13+x*y)%11 < 4 {
				row[j] = 1
			}
		}
	}
	next, sum := newGrid(48, 64), 0
	for range n {
		population := 0
		for y, row := range grid {
			for x, cell := range row {
				next[y][x] = 0
				if around := neighbours(grid, x, y); around == 3 || around == 2 && cell == 1 {
					next[y][x] = 1
					population++
				}
			}
		}
		grid, next, sum = next, grid, mix(sum, population)
	}
	return sum
}

func newGrid(height, width int) [][]int {
	grid := make([][]int, height)
	for y := range grid {
		grid[y] = make([]int, width)
	}
	return grid
}

func neighbours(grid [][]int, x, y int) int {
	count := -grid[y][x]
	for dy := -1; dy <= 1; dy++ {
		row := grid[wrap(y+dy, len(grid))]
		for dx := -1; dx <= 1; dx++ {
			count += row[wrap(x+dx, len(row))]
		}
	}
	return count
}

func wrap(index, size int) int {
	switch {
	case index < 0:
		return size - 1
	case index >= size:
		return 0
	}
	return index
}
