/* A list is a view of part of a counted array, which has a watermark at each end of its used part.
   A view that reaches a watermark moves it, and so grows in place; so does any view of an array
   that nothing else holds. Another view copies itself to add, but to prepend it chains a new array
   in front: `hi` then lies past that array's end. */
#ifndef FLANG_LIST_H
#define FLANG_LIST_H

#include "failure.h"

/* The slots follow it. Its tag is set once a list has outgrown its front. */
struct fl_array {
  fl_object head;
  const fl_layout *items;
  int32_t capacity, front, back;
  /* How many links of the chain look-ups have followed, until they have paid for `flat`. */
  int32_t links;
  /* What follows the last slot, and a copy of that in one piece. */
  fl_list rest;
  struct fl_array *flat;
};

FL_INLINE void *fl_slot(struct fl_array *array, int64_t index, size_t size) {
  return (char *)(array + 1) + (size_t)index * size;
}

void *fl_beyond(struct fl_array *array, int64_t index);

FL_INLINE void *fl_at(fl_list list, int64_t offset, size_t size) {
  int64_t index = list.lo + offset;
  if (FL_RARELY(index >= list.array->capacity)) return fl_beyond(list.array, index);
  return fl_slot(list.array, index, size);
}

FL_INLINE void *fl_first(fl_list list, size_t size) { return fl_slot(list.array, list.lo, size); }

/* These lend an item, as fl_tail does a list. FL_SLOT and FL_LAST are for a list with no chain. */
#define FL_ITEM(type, list, offset) (*(type *)fl_at(list, offset, sizeof(type)))
#define FL_HEAD(type, list) (*(type *)fl_first(list, sizeof(type)))
#define FL_SLOT(type, list, index) (*(type *)fl_slot((list).array, index, sizeof(type)))
#define FL_LAST(type, list) FL_SLOT(type, list, (list).hi - 1)

FL_INLINE fl_list fl_tail(fl_list list) {
  if (FL_RARELY(++list.lo == list.array->capacity)) return list.array->rest;
  return list;
}

FL_INLINE int32_t fl_length(fl_list list) { return list.hi - list.lo; }

FL_INLINE bool fl_same_list(fl_list a, fl_list b) {
  return a.array == b.array && a.lo == b.lo && a.hi == b.hi;
}

/* A list whose slots the caller fills at once, and an empty one that can grow to the size. */
fl_list fl_reserve(int64_t size, const fl_layout *items);
fl_list fl_room(double size, const fl_layout *items);

fl_list fl_add_slowly(fl_list list, const fl_layout *items, double guess);
fl_list fl_prepend_slowly(fl_list list, const fl_layout *items);

/* These take a list and give it one more slot, which the caller fills at once. The guess is at how
   many items will follow. */
FL_INLINE fl_list fl_add(fl_list list, const fl_layout *items, double guess) {
  struct fl_array *array = list.array;
  if (FL_RARELY(!array || list.hi != array->back || list.hi == array->capacity)) {
    return fl_add_slowly(list, items, guess);
  }
  array->back = ++list.hi;
  return list;
}

FL_INLINE fl_list fl_prepend(fl_list list, const fl_layout *items, double guess) {
  struct fl_array *array = list.array;
  (void)guess;
  if (!array || list.lo != array->front || list.lo == 0) return fl_prepend_slowly(list, items);
  array->front = --list.lo;
  return list;
}

/* The same for an item that may lead back to the list's array. That array must not come to hold it,
   for counts never free a cycle. */
fl_list fl_add_apart(fl_list list, const fl_layout *items, const void *item, double guess);
fl_list fl_prepend_apart(fl_list list, const fl_layout *items, const void *item, double guess);

bool fl_is_sorted(fl_list numbers);

/* Positions count from a base, and offsets from 0. */
FL_INLINE int64_t fl_offset(double position, double base) { return (int64_t)position - (int)base; }
FL_INLINE int64_t fl_whole_offset(int64_t position, double base) { return position - (int)base; }

FL_INLINE bool fl_need_position(bool holds, int32_t length, double position, fl_label site) {
  if (FL_RARELY(!holds)) {
    fl_fail("FLANG_BUILTIN_ARGS", site, "there is no position %n in a length of %n", position,
            (double)length);
  }
  return !holds;
}

FL_INLINE bool fl_need_item(int32_t length, double position, double base, fl_label site) {
  bool holds = position >= base && position < length + base && (int32_t)position == position;
  return fl_need_position(holds, length, position, site);
}

FL_INLINE bool fl_need_whole_item(int32_t length, int64_t position, double base, fl_label site) {
  bool holds = (uint64_t)fl_whole_offset(position, base) < (uint64_t)length;
  return fl_need_position(holds, length, (double)position, site);
}

#endif
