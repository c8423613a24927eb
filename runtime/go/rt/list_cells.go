package rt

// Cell is the start of a list that is only prepended to and walked. The empty list is nil.
type Cell[T any] struct {
	item T
	rest *Cell[T]
	size int
}

// CellsOf links the items, in one allocation.
func CellsOf[T any](items ...T) *Cell[T] {
	var rest *Cell[T]
	cells := make([]Cell[T], len(items))
	for i := len(items) - 1; i >= 0; i-- {
		cells[i] = Cell[T]{items[i], rest, len(items) - i}
		rest = &cells[i]
	}
	return rest
}

// CellsItems copies the items into a new slice.
func CellsItems[T any](c *Cell[T]) []T {
	items := make([]T, 0, c.Len())
	for ; c != nil; c = c.rest {
		items = append(items, c.item)
	}
	return items
}

// Len is the number of items.
func (c *Cell[T]) Len() int {
	if c == nil {
		return 0
	}
	return c.size
}

// IsEmpty tells whether there are no items.
func (c *Cell[T]) IsEmpty() bool { return c == nil }

// Head is the first item.
func (c *Cell[T]) Head() T { return c.item }

// Tail is all but the first item.
func (c *Cell[T]) Tail() *Cell[T] { return c.rest }

// Prepend puts an item first.
func (c *Cell[T]) Prepend(item T) *Cell[T] {
	size := c.Len() + 1
	needLength(size)
	return &Cell[T]{item, c, size}
}
