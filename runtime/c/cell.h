/* A list that is only prepended to and walked is a chain of counted cells. In its fl_list, `array`
   is the first cell and `hi` is the length. */
#ifndef FLANG_CELL_H
#define FLANG_CELL_H

#include "list.h"

/* The item follows it. */
struct fl_cell {
  fl_object head;
  struct fl_cell *next;
  const fl_layout *items;
};

FL_INLINE void *fl_cell_item(void *cell) { return (struct fl_cell *)cell + 1; }

/* These lend the first item, and the others. */
#define FL_CELL_HEAD(type, list) (*(type *)fl_cell_item((list).array))

FL_INLINE fl_list fl_cell_tail(fl_list list) {
  void *first = list.array;
  return (fl_list){(void *)((struct fl_cell *)first)->next, 0, list.hi - 1};
}

/* Takes a list and gives it one more item, of that size, which the caller fills at once. */
FL_INLINE fl_list fl_cell_prepend(fl_list list, const fl_layout *items, size_t size) {
  if (FL_RARELY(list.hi >= FL_LONGEST_LIST)) fl_out_of_memory();
  struct fl_cell *cell = fl_new(&fl_cell_layout, sizeof *cell + size, 0);
  cell->next = (void *)list.array;
  cell->items = items;
  return (fl_list){(void *)cell, 0, list.hi + 1};
}

/* These take a list, and give its items in the other form. */
fl_list fl_cells_of(fl_list list, const fl_layout *items);
fl_list fl_array_of(fl_list cells, const fl_layout *items);

#endif
