/* Counted objects. With FLANG_MALLOC each is a block of malloc, which a memory checker can follow;
   otherwise small ones come from a pool. */
#ifndef FLANG_MEMORY_H
#define FLANG_MEMORY_H

#include <string.h>

#include "flang.h"

#if defined(__GNUC__)
#define FL_PRIVATE static __attribute__((unused))
#define FL_PER_THREAD __thread
#define FL_COLD __attribute__((cold))
#define FL_RARELY(condition) __builtin_expect(!!(condition), 0)
#else
#define FL_PRIVATE static
#define FL_PER_THREAD _Thread_local
#define FL_COLD
#define FL_RARELY(condition) (condition)
#endif
#define FL_INLINE FL_PRIVATE inline

/* The size of a value, and where its counted pointers are. */
typedef struct {
  size_t size, count;
  const size_t *offsets;
} fl_layout;

/* Each file has its own copy of these, so that the C compiler knows them. */
FL_PRIVATE const fl_layout fl_plain_layouts[9] = {
    [1] = {1, 0, NULL}, [2] = {2, 0, NULL}, [4] = {4, 0, NULL}, [8] = {8, 0, NULL}};
FL_PRIVATE const size_t fl_offsets[] = {0, offsetof(fl_text, store), offsetof(fl_list, array)};
FL_PRIVATE const fl_layout fl_pointer_layout = {sizeof(void *), 1, &fl_offsets[0]};
FL_PRIVATE const fl_layout fl_text_layout = {sizeof(fl_text), 1, &fl_offsets[1]};
FL_PRIVATE const fl_layout fl_list_layout = {sizeof(fl_list), 1, &fl_offsets[2]};
#define FL_PLAIN(type) (&fl_plain_layouts[sizeof(type)])

/* Arrays, cells and stores, whose sizes vary, are known by these layouts. */
extern const fl_layout fl_array_layout, fl_cell_layout, fl_store_layout;

/* The start of every counted object. */
typedef struct {
  uint32_t references;
  int32_t tag;
  const fl_layout *layout;
} fl_object;

/* A shape with no fields is its tag in place of a pointer. No object has so low an address. */
#define FL_BARE(tag) ((void *)(uintptr_t)(tag))
FL_INLINE bool fl_is_object(const void *pointer) { return (uintptr_t)pointer > 0xffff; }

FL_INLINE int32_t fl_tag(const void *pointer) {
  return fl_is_object(pointer) ? ((const fl_object *)pointer)->tag : (int32_t)(uintptr_t)pointer;
}

FL_INLINE bool fl_same_pointer(const void *a, const void *b) { return a == b; }

enum { FL_GRAIN = 8, FL_LARGEST_POOLED = 512 };

/* A thread's pooled memory, which it can lend to another while it waits. */
typedef struct {
  void **chunks;
  void *pools[FL_LARGEST_POOLED / FL_GRAIN + 1];
} fl_heap;

/* Exchanges this thread's heap for another. */
void fl_swap_heap(fl_heap *other);
void fl_release_constants(void);

/* For each size in grains, a chain of free blocks. */
extern FL_PER_THREAD void *fl_pools[FL_LARGEST_POOLED / FL_GRAIN + 1];

/* These end the program if there is no memory. */
void *fl_allocate_slowly(size_t size);
void *fl_resize(void *block, size_t size);
FL_COLD void fl_out_of_memory(void);

FL_INLINE void *fl_new(const fl_layout *layout, size_t size, int32_t tag) {
  size_t grains = (size + FL_GRAIN - 1) / FL_GRAIN;
  fl_object *object = size <= FL_LARGEST_POOLED ? fl_pools[grains] : NULL;
  if (FL_RARELY(!object)) {
    object = fl_allocate_slowly(size);
  } else {
    fl_pools[grains] = (void *)object->layout;
  }
  object->references = 1;
  object->tag = tag;
  object->layout = layout;
  return object;
}

/* Frees an object and all that only it holds, in constant stack. */
void fl_free(fl_object *object);

FL_INLINE void fl_share(void *pointer) {
  if (fl_is_object(pointer)) ((fl_object *)pointer)->references++;
}

FL_INLINE void fl_drop(void *pointer) {
  if (fl_is_object(pointer) && --((fl_object *)pointer)->references == 0) fl_free(pointer);
}

/* Whether the caller's count of an object is the only one, so that it may be changed. */
FL_INLINE bool fl_is_unique(const void *object) {
  return ((const fl_object *)object)->references == 1;
}

FL_INLINE fl_object *fl_pointer_at(const void *value, size_t offset) {
  fl_object *pointer;
  memcpy(&pointer, (const char *)value + offset, sizeof pointer);
  return pointer;
}

FL_INLINE void fl_drop_value(const void *value, const fl_layout *layout) {
  for (size_t i = 0; i < layout->count; i++) fl_drop(fl_pointer_at(value, layout->offsets[i]));
}

/* These count values that lie side by side. */
void fl_share_all(const void *values, size_t count, const fl_layout *layout);
void fl_drop_all(const void *values, size_t count, const fl_layout *layout);

/* False only if the value does not lead to the target. It gives up after about `effort` pointers.
 */
bool fl_may_reach(const void *value, const fl_layout *layout, const void *target, int64_t effort);

/* The value of a function with no parameters, which stays until fl_release_thread. */
typedef struct fl_kept {
  const void *value;
  const fl_layout *layout;
  struct fl_kept *next;
} fl_kept;

void fl_keep(fl_kept *kept, const void *value, const fl_layout *layout);

/* Bytes that grow. Its owner frees them. */
typedef struct {
  char *bytes;
  size_t size, capacity;
} fl_buffer;

void fl_write(fl_buffer *buffer, const void *bytes, size_t size);
void fl_write_string(fl_buffer *buffer, const char *string);

#endif
