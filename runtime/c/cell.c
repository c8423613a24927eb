#include "cell.h"

fl_list fl_cells_of(fl_list list, const fl_layout *items) {
  fl_list slice = fl_slice_of(list, items), cells = {0};
  for (int32_t i = slice.hi - 1; i >= slice.lo; i--) {
    cells = fl_cell_prepend(cells, items, items->size);
    memcpy(fl_cell_item(cells.array), fl_slot(slice.array, i, items->size), items->size);
    fl_share_all(fl_cell_item(cells.array), 1, items);
  }
  fl_drop(slice.array);
  return cells;
}

fl_list fl_array_of(fl_list cells, const fl_layout *items) {
  fl_list slice = fl_reserve(fl_length(cells), items), rest = cells;
  for (int32_t i = 0; i < slice.hi; i++, rest = fl_cell_tail(rest)) {
    void *slot = fl_slot(slice.array, i, items->size);
    memcpy(slot, fl_cell_item(rest.array), items->size);
    fl_share_all(slot, 1, items);
  }
  fl_drop(cells.array);
  return slice;
}
