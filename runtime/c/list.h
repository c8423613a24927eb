/* A list is a view of part of a counted array, which has a watermark at each end of its used part.
   A view that reaches a watermark moves it, and so grows in place; so does any view of an array
   that nothing else holds. Another view copies itself to add, but to prepend it chains a new array
   in front: `hi` then lies past that array's end. A *slice* is a list that is known to have no
   chain. */
#ifndef FLANG_LIST_H
#define FLANG_LIST_H

#include "number.h"

/* Half the range of an int32_t is left for the room in front. */
enum { FL_LONGEST_LIST = INT32_MAX / 2 };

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

FL_INLINE void *fl_slice_at(fl_list slice, int64_t offset, size_t size) {
  return fl_slot(slice.array, slice.lo + offset, size);
}

FL_INLINE void *fl_first(fl_list list, size_t size) { return fl_slot(list.array, list.lo, size); }

/* These lend an item, as fl_tail does a list. The last three are for a slice. */
#define FL_ITEM(type, list, offset) (*(type *)fl_at(list, offset, sizeof(type)))
#define FL_HEAD(type, list) (*(type *)fl_first(list, sizeof(type)))
#define FL_SLOT(type, list, index) (*(type *)fl_slot((list).array, index, sizeof(type)))
#define FL_LAST(type, list) FL_SLOT(type, list, (list).hi - 1)
#define FL_SLICE_ITEM(type, list, offset) (*(type *)fl_slice_at(list, offset, sizeof(type)))

FL_INLINE fl_list fl_tail(fl_list list) {
  if (FL_RARELY(++list.lo == list.array->capacity && list.lo < list.hi)) return list.array->rest;
  return list;
}

FL_INLINE fl_list fl_slice_tail(fl_list slice) {
  slice.lo++;
  return slice;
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
  if (FL_RARELY(!array || list.lo == 0)) return fl_prepend_slowly(list, items);
  if (list.lo == array->front) {
    array->front--;
  } else if (items->count > 0 || !fl_is_unique(array)) {
    return fl_prepend_slowly(list, items);
  }
  list.lo--;
  return list;
}

/* The same for an item that may lead back to the list's array. That array must not come to hold it,
   for counts never free a cycle. */
fl_list fl_add_apart(fl_list list, const fl_layout *items, const void *item, double guess);
fl_list fl_prepend_apart(fl_list list, const fl_layout *items, const void *item, double guess);

/* A list that one loop is adding to. The slots up to `limit` are its own, so it needs no watermark
   until it is closed, unless its items have counts to drop. */
typedef struct {
  fl_list list;
  int32_t limit;
} fl_builder;

/* These three take their first operand, and the caller of the second fills the new slot at once. */
FL_INLINE fl_builder fl_open(fl_list list) {
  bool is_own = list.array && list.hi == list.array->back && fl_is_unique(list.array);
  return (fl_builder){list, is_own ? list.array->capacity : 0};
}

FL_INLINE fl_list fl_close(fl_builder builder) {
  if (builder.limit > 0) builder.list.array->back = builder.list.hi;
  return builder.list;
}

FL_INLINE fl_builder fl_push(fl_builder builder, const fl_layout *items, double guess) {
  if (FL_RARELY(builder.list.hi >= builder.limit)) {
    fl_list longer = fl_add(fl_close(builder), items, guess);
    return (fl_builder){longer, longer.array->capacity};
  }
  builder.list.hi++;
  if (items->count > 0) builder.list.array->back = builder.list.hi;
  return builder;
}

FL_INLINE fl_builder fl_push_apart(fl_builder builder, const fl_layout *items, const void *item,
                                   double guess) {
  return (fl_builder){fl_add_apart(fl_close(builder), items, item, guess), 0};
}

/* These take a list and give a slice: in a new array, in any, and with room for some more items. */
fl_list fl_copy_list(fl_list list, const fl_layout *items);
fl_list fl_slice_of(fl_list list, const fl_layout *items);
fl_list fl_make_room(fl_list slice, const fl_layout *items, double count);

/* Takes a list and an item of that size, and puts the item at the offset if there is one. It writes
   in place if nothing else holds the array. */
FL_INLINE fl_list fl_replace(fl_list list, const fl_layout *items, int64_t offset, const void *item,
                             size_t size) {
  if (FL_RARELY((uint64_t)offset >= (uint64_t)fl_length(list))) {
    fl_drop_value(item, items);
    return list;
  }
  if (FL_RARELY(!fl_is_unique(list.array) || list.hi > list.array->capacity)) {
    list = fl_copy_list(list, items);
  }
  void *slot = fl_slice_at(list, offset, size);
  fl_drop_value(slot, items);
  memcpy(slot, item, size);
  return list;
}

bool fl_is_sorted(fl_list numbers);

/* Positions count from a base, and offsets from 0. */
FL_INLINE int64_t fl_offset(double position, double base) { return (int64_t)position - (int)base; }
FL_INLINE int64_t fl_whole_offset(int64_t position, double base) { return position - (int)base; }

/* It is negative for a number that is no position, such as 1.5 or -0. */
FL_INLINE int64_t fl_offset_if_whole(double position, double base) {
  bool is_whole = !signbit(position) && position < 0x1p31 && (int32_t)position == position;
  return is_whole ? fl_offset(position, base) : -1;
}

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
  return fl_need_position(holds, length, fl_unpack(position), site);
}

#endif
