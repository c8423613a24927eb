#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cell.h"
#include "text.h"

const fl_layout fl_store_layout = {sizeof(struct fl_store), 0, NULL};
const fl_layout fl_array_layout = {
    sizeof(struct fl_array), 2,
    (const size_t[]){offsetof(struct fl_array, rest.array), offsetof(struct fl_array, flat)}};
const fl_layout fl_cell_layout = {sizeof(struct fl_cell), 1,
                                  (const size_t[]){offsetof(struct fl_cell, next)}};

#ifdef FLANG_MALLOC
static const size_t largest_pooled = 0;
#else
static const size_t largest_pooled = FL_LARGEST_POOLED;
#endif

enum { CHUNK_SIZE = 16 * 1024 };

FL_PER_THREAD void *fl_pools[FL_LARGEST_POOLED / FL_GRAIN + 1];
/* Each chunk starts with the address of the one before. */
static FL_PER_THREAD void **chunks;
static FL_PER_THREAD fl_kept *constants;

void fl_out_of_memory(void) {
  fputs("flang: out of memory\n", stderr);
  abort();
}

void *fl_resize(void *block, size_t size) {
  block = realloc(block, size);
  if (!block) fl_out_of_memory();
  return block;
}

/* A free block points to the next with its layout. */
static void recycle(fl_object *object, size_t size) {
  if (size > largest_pooled) {
    free(object);
    return;
  }
  void **pool = &fl_pools[(size + FL_GRAIN - 1) / FL_GRAIN];
  object->layout = *pool;
  *pool = object;
}

void *fl_allocate_slowly(size_t size) {
  if (size > largest_pooled) return fl_resize(NULL, size);
  size = (size + FL_GRAIN - 1) / FL_GRAIN * FL_GRAIN;
  void **chunk = fl_resize(NULL, FL_GRAIN + CHUNK_SIZE);
  *chunk = chunks;
  chunks = chunk;
  char *first = (char *)chunk + FL_GRAIN;
  for (size_t i = CHUNK_SIZE / size - 1; i > 0; i--) recycle((fl_object *)(first + i * size), size);
  return first;
}

/* Drops what a value points to. An object that dies joins the chain, by the place of its count. */
static inline fl_object *abandon(const void *value, const fl_layout *layout, fl_object *dead) {
  for (size_t i = 0; i < layout->count; i++) {
    fl_object *part = fl_pointer_at(value, layout->offsets[i]);
    if (fl_is_object(part) && --part->references == 0) {
      memcpy((void *)part, &dead, sizeof dead);
      dead = part;
    }
  }
  return dead;
}

void fl_free(fl_object *object) {
  fl_object *dead = NULL;
  for (;;) {
    const fl_layout *layout = object->layout;
    size_t size = layout->size;
    dead = abandon(object, layout, dead);
    if (layout == &fl_cell_layout) {
      const fl_layout *items = ((struct fl_cell *)object)->items;
      dead = abandon(fl_cell_item(object), items, dead);
      size += items->size;
    } else if (layout == &fl_array_layout) {
      struct fl_array *array = (struct fl_array *)object;
      const fl_layout *items = array->items;
      for (int32_t i = array->front; items->count > 0 && i < array->back; i++) {
        dead = abandon(fl_slot(array, i, items->size), items, dead);
      }
      size += (size_t)array->capacity * items->size;
    } else if (layout == &fl_store_layout) {
      struct fl_store *store = (struct fl_store *)object;
      if (store->offsets) free(store->offsets);
      size += (size_t)store->capacity;
    }
    recycle(object, size);
    if (!dead) return;
    object = dead;
    dead = fl_pointer_at(object, 0);
  }
}

void fl_share_all(const void *values, size_t count, const fl_layout *layout) {
  for (size_t i = 0; i < layout->count; i++) {
    for (size_t n = 0; n < count; n++) {
      fl_share(fl_pointer_at(values, n * layout->size + layout->offsets[i]));
    }
  }
}

void fl_drop_all(const void *values, size_t count, const fl_layout *layout) {
  for (size_t i = 0; i < layout->count; i++) {
    for (size_t n = 0; n < count; n++) {
      fl_drop(fl_pointer_at(values, n * layout->size + layout->offsets[i]));
    }
  }
}

static bool may_reach(const void *value, const fl_layout *layout, const void *target,
                      int64_t *effort, int depth) {
  const int deepest = 200;
  for (size_t i = 0; i < layout->count; i++) {
    fl_object *part = fl_pointer_at(value, layout->offsets[i]);
    if (!fl_is_object(part)) continue;
    if (part == target || --*effort < 0 || depth > deepest) return true;
    if (may_reach(part, part->layout, target, effort, depth + 1)) return true;
    if (part->layout == &fl_cell_layout &&
        may_reach(fl_cell_item(part), ((struct fl_cell *)part)->items, target, effort, depth + 1)) {
      return true;
    }
    if (part->layout != &fl_array_layout) continue;
    struct fl_array *array = (struct fl_array *)part;
    for (int32_t n = array->front; array->items->count > 0 && n < array->back; n++) {
      const void *item = fl_slot(array, n, array->items->size);
      if (--*effort < 0 || may_reach(item, array->items, target, effort, depth + 1)) return true;
    }
  }
  return false;
}

bool fl_may_reach(const void *value, const fl_layout *layout, const void *target, int64_t effort) {
  return may_reach(value, layout, target, &effort, 0);
}

void fl_keep(fl_kept *kept, const void *value, const fl_layout *layout) {
  *kept = (fl_kept){value, layout, constants};
  constants = kept;
}

void fl_release_constants(void) {
  for (; constants; constants = constants->next) {
    fl_drop_all(constants->value, 1, constants->layout);
    constants->layout = NULL;
  }
}

void fl_swap_heap(fl_heap *other) {
  fl_heap own = {chunks, {0}};
  memcpy(own.pools, fl_pools, sizeof fl_pools);
  chunks = other->chunks;
  memcpy(fl_pools, other->pools, sizeof fl_pools);
  *other = own;
}

void fl_release_thread(void) {
  fl_release_constants();
  while (chunks) {
    void **chunk = chunks;
    chunks = *chunk;
    free(chunk);
  }
  memset(fl_pools, 0, sizeof fl_pools);
}

void fl_write(fl_buffer *buffer, const void *bytes, size_t size) {
  if (size == 0) return;
  if (buffer->capacity - buffer->size < size) {
    buffer->capacity = 2 * (buffer->size + size) + 32;
    buffer->bytes = fl_resize(buffer->bytes, buffer->capacity);
  }
  memcpy(buffer->bytes + buffer->size, bytes, size);
  buffer->size += size;
}

void fl_write_string(fl_buffer *buffer, const char *string) {
  fl_write(buffer, string, strlen(string));
}
