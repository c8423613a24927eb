/* What a user of a flang library needs besides the library's own header.
   Values are counted without locks: each belongs to the thread that made it. */
#ifndef FLANG_H
#define FLANG_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The type with one value, 0. */
typedef char fl_null;

/* A string of valid UTF-8. It does not end in a NUL, and may hold one. Zeros are the empty one. */
typedef struct {
  const char *bytes;
  struct fl_store *store;
  /* In bytes, and in code points. */
  int32_t size, count;
} fl_text;

/* A list of any type. Zeros are the empty one. */
typedef struct {
  struct fl_array *array;
  int32_t lo, hi;
} fl_list;

/* An untyped value, which stands for the type parameters of a generic function. */
typedef struct fl_wire *fl_value;

/* Bounds on one call. A field left at zero has its default. */
typedef struct {
  int64_t steps;
  int64_t depth;
  /* If set, the call stays on its caller's stack and may use so many bytes of it. By default, one
     that needs over 256 KiB starts again on a thread with a large stack, while the caller waits. */
  size_t stack;
} fl_limits;

typedef struct {
  /* Stable, such as FLANG_TYPE. */
  const char *code;
  /* For people; its wording may change. */
  const char *message;
} fl_failure;

void fl_failure_free(fl_failure *failure);

/* Copies the bytes, or fails if they are not UTF-8. */
fl_failure *fl_text_new(const char *bytes, size_t size, fl_text *result);
fl_text fl_text_share(fl_text text);
void fl_text_release(fl_text text);

/* From and to the tagged JSON of the runner protocol. */
fl_failure *fl_value_parse(const char *json, size_t size, fl_value *result);
fl_text fl_to_tagged(fl_value value);
fl_value fl_value_share(fl_value value);
void fl_value_release(fl_value value);

/* Frees the constants and spare memory that this thread keeps. Release its values first. */
void fl_release_thread(void);

/* Answers requests of the runner protocol on the standard streams, and gives an exit code. */
struct fl_program;
int fl_serve(const struct fl_program *program);

#endif
