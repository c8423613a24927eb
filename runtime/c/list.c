#include "list.h"

#include <string.h>

static int64_t least(int64_t a, int64_t b) { return a < b ? a : b; }
static int64_t greatest(int64_t a, int64_t b) { return a > b ? a : b; }

static void need_length(int64_t size) {
  if (size > FL_LONGEST_LIST) fl_out_of_memory();
}

static size_t array_size(int64_t capacity, const fl_layout *items) {
  need_length(capacity);
  if ((uint64_t)capacity * items->size > SIZE_MAX / 2) fl_out_of_memory();
  return sizeof(struct fl_array) + (size_t)capacity * items->size;
}

/* An empty list at a place in a new array. */
static inline fl_list new_list(int64_t capacity, int64_t place, const fl_layout *items) {
  struct fl_array *array = fl_new(&fl_array_layout, array_size(capacity, items), 0);
  array->items = items;
  array->capacity = (int32_t)capacity;
  array->front = array->back = (int32_t)place;
  array->links = 0;
  array->rest = (fl_list){0};
  array->flat = NULL;
  return (fl_list){array, (int32_t)place, (int32_t)place};
}

fl_list fl_room(double size, const fl_layout *items) {
  return size == 0 ? (fl_list){0} : new_list((int64_t)size, 0, items);
}

fl_list fl_reserve(int64_t size, const fl_layout *items) {
  if (size == 0) return (fl_list){0};
  fl_list list = new_list(size, 0, items);
  list.array->back = list.hi = (int32_t)size;
  return list;
}

static bool is_chain(fl_list list) { return list.array && list.hi > list.array->capacity; }
static bool is_unshared(fl_list list) { return list.array && fl_is_unique(list.array); }

/* Frees the items that the only view of an array has left behind. */
static void trim(fl_list list) {
  struct fl_array *array = list.array;
  const fl_layout *items = array->items;
  int32_t back = (int32_t)least(list.hi, array->back);
  fl_drop_all(fl_slot(array, array->front, items->size), (size_t)(list.lo - array->front), items);
  fl_drop_all(fl_slot(array, back, items->size), (size_t)(array->back - back), items);
  array->front = list.lo;
  array->back = back;
}

static bool is_large(int64_t capacity, const fl_layout *items) {
  return (uint64_t)capacity * items->size > FL_LARGEST_POOLED;
}

/* For the only view of a large array, which the C library may be able to extend where it lies. */
static fl_list resize(fl_list list, int64_t capacity) {
  trim(list);
  list.array = fl_resize(list.array, array_size(capacity, list.array->items));
  list.array->capacity = (int32_t)capacity;
  return list;
}

/* Takes a list, and gives it in an array of its own with free slots before and after. */
static fl_list spread(fl_list list, const fl_layout *items, int64_t before, int64_t after) {
  int64_t capacity = before + fl_length(list) + after;
  bool moves = is_unshared(list) && !is_chain(list);
  if (moves && list.lo == before && is_large(list.array->capacity, items) &&
      is_large(capacity, items)) {
    return resize(list, capacity);
  }
  fl_list copy = new_list(capacity, before, items);
  for (fl_list rest = list; rest.lo < rest.hi; rest = rest.array->rest) {
    size_t count = (size_t)(least(rest.hi, rest.array->capacity) - rest.lo);
    memcpy(fl_slot(copy.array, copy.hi, items->size), fl_first(rest, items->size),
           count * items->size);
    copy.hi += (int32_t)count;
  }
  copy.array->back = copy.hi;
  if (moves) {
    trim(list);
    list.array->back = list.array->front;
  } else {
    fl_share_all(fl_first(copy, items->size), (size_t)fl_length(copy), items);
  }
  fl_drop(list.array);
  return copy;
}

fl_list fl_copy_list(fl_list list, const fl_layout *items) { return spread(list, items, 0, 0); }

fl_list fl_slice_of(fl_list list, const fl_layout *items) {
  return is_chain(list) ? fl_copy_list(list, items) : list;
}

/* It at least doubles, so that many short loops stay linear. A loop may fail on the way, so the
   count is trusted only so far. */
fl_list fl_make_room(fl_list slice, const fl_layout *items, double count) {
  const int64_t most = 1 << 22;
  if (!(count >= 1)) return slice;
  int64_t wanted = count < most ? (int64_t)count : most, length = fl_length(slice);
  if (!slice.array) return new_list(wanted, 0, items);
  if (slice.array->capacity - slice.hi >= wanted) return slice;
  return spread(slice, items, 0, greatest(wanted, least(length, FL_LONGEST_LIST - length)));
}

static fl_list add_to_copy(fl_list list, const fl_layout *items, double guess) {
  int64_t length = fl_length(list);
  /* Keeping the room in front makes growth at both ends by turns amortised too. */
  int64_t before = is_chain(list) ? length : list.array && list.array->head.tag ? length : 0;
  if (list.array && !is_chain(list) && list.lo == list.array->front) {
    before = greatest(before, least(list.lo, length));
  }
  /* A guess is trusted only so far, since a loop may end early. */
  int64_t after = greatest(length + 2, least((int64_t)guess, 16 * length + 16));
  list = spread(list, items, before, after);
  list.array->back = ++list.hi;
  return list;
}

fl_list fl_add_slowly(fl_list list, const fl_layout *items, double guess) {
  if (!list.array) {
    list = new_list(greatest(4, least((int64_t)guess, 16)), 0, items);
    list.array->back = ++list.hi;
    return list;
  }
  if (!is_unshared(list) || list.hi >= list.array->capacity) return add_to_copy(list, items, guess);
  trim(list);
  list.array->back = ++list.hi;
  return list;
}

static inline fl_list chain(fl_list list, const fl_layout *items, int64_t size) {
  need_length(fl_length(list) + 1);
  fl_list longer = new_list(size, size, items);
  longer.array->front = --longer.lo;
  longer.hi += fl_length(list);
  if (fl_length(list) > 0) {
    longer.array->rest = list;
  } else {
    fl_drop(list.array);
  }
  return longer;
}

fl_list fl_prepend_slowly(fl_list list, const fl_layout *items) {
  struct fl_array *array = list.array;
  if (!array) return chain(list, items, 2);
  if (is_unshared(list)) trim(list);
  if (list.lo != array->front) return chain(list, items, 1);
  if (list.lo == 0) {
    /* Only one view ever outgrows an array, so making that array has paid for a larger one. */
    if (array->head.tag && !is_unshared(list)) return chain(list, items, 1);
    array->head.tag = 1;
    if (is_chain(list)) return chain(list, items, 2 * (int64_t)array->capacity);
    int64_t length = fl_length(list);
    list = spread(list, items, length + 2, least(array->capacity - list.hi, length));
  }
  list.array->front = --list.lo;
  return list;
}

/* The search costs no more than the copy that it may save. */
fl_list fl_add_apart(fl_list list, const fl_layout *items, const void *item, double guess) {
  struct fl_array *array = list.array;
  if (array && !is_unshared(list) && list.hi == array->back && list.hi < array->capacity &&
      fl_may_reach(item, items, array, 8 + (int64_t)fl_length(list))) {
    return add_to_copy(list, items, guess);
  }
  return fl_add(list, items, guess);
}

fl_list fl_prepend_apart(fl_list list, const fl_layout *items, const void *item, double guess) {
  struct fl_array *array = list.array;
  if (array && !is_unshared(list) && list.lo == array->front && list.lo > 0 &&
      fl_may_reach(item, items, array, 16)) {
    return chain(list, items, 1);
  }
  return fl_prepend(list, items, guess);
}

/* Following a link costs about as much as copying eight items. */
static void charge(struct fl_array *array, int32_t links) {
  if (array->flat) return;
  array->links += links;
  if (array->links < fl_length(array->rest) / 8) return;
  fl_share(array->rest.array);
  array->flat = spread(array->rest, array->items, 0, 0).array;
}

void *fl_beyond(struct fl_array *array, int64_t index) {
  const int32_t free_links = 4;
  struct fl_array *payer = array;
  for (int32_t links = 1;; links++) {
    index -= array->capacity;
    if (array->flat) {
      array = array->flat;
    } else {
      index += array->rest.lo;
      array = array->rest.array;
    }
    if (index < array->capacity) {
      if (links > free_links) charge(payer, links);
      return fl_slot(array, index, array->items->size);
    }
    /* An array some way down the chain outlives a few pushes and pops. */
    if (links <= free_links) payer = array;
  }
}

bool fl_is_sorted(fl_list numbers) {
  while (fl_length(numbers) > 1) {
    double earlier = FL_HEAD(double, numbers);
    numbers = fl_tail(numbers);
    if (!(earlier <= FL_HEAD(double, numbers))) return false;
  }
  return true;
}
