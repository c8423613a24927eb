package main

type matrix [][]float64

func matrixKernel(n int) int {
	chain := newMatrix(60)
	for i, row := range chain {
		whole := 0.0
		for j := range row {
			row[j] = float64(((i+1)*7 + (j+1)*(j+1)) % 23)
			if i == j {
				row[j] = 1000000
			}
			whole += row[j]
		}
		for j := range row {
			row[j] /= whole
		}
	}
	power := chain
	for range n {
		power = power.times(chain)
	}
	sum := 0
	for i, row := range power {
		sum = mix(sum, int(row[i]*1e9))
	}
	return sum
}

func newMatrix(size int) matrix {
	m := make(matrix, size)
	for i := range m {
		m[i] = make([]float64, size)
	}
	return m
}

func (m matrix) transposed() matrix {
	columns := newMatrix(len(m))
	for i, row := range m {
		for j, x := range row {
			columns[j][i] = x
		}
	}
	return columns
}

func (m matrix) times(other matrix) matrix {
	columns, product := other.transposed(), newMatrix(len(m))
	for i, row := range m {
		for j, column := range columns {
			sum := 0.0
			for k, x := range row {
				sum += float64(x * column[k]) // The conversion forbids a fused multiply-add.
			}
			product[i][j] = sum
		}
	}
	return product
}
