/* A string is a view of a counted store, or of constant bytes. The store has a watermark at each
   end of its used part, and the view that reaches one is extended in place. A store indexes its
   code points once a position is looked up. */
#ifndef FLANG_TEXT_H
#define FLANG_TEXT_H

#include <string.h>

#include "failure.h"

/* The bytes follow it. */
struct fl_store {
  fl_object head;
  int32_t capacity, front, used;
  /* Where each of the first `indexed` code points starts, and then where they end. */
  int32_t *offsets;
  int32_t indexed, index_capacity;
  /* The code point at which the view that was last looked into starts. */
  int32_t recent;
};

#define FL_LITERAL(bytes, count) ((fl_text){(const char *)bytes, NULL, sizeof bytes - 1, count})

fl_text fl_label_text(fl_label label);

/* These want valid UTF-8. The last frees the buffer. */
fl_text fl_copy_text(const char *bytes, size_t size);
fl_text fl_copy_string(const char *string);
fl_text fl_take_buffer(fl_buffer buffer);

/* The size of the valid character that the bytes start with, or 0. */
int fl_valid_width(const char *bytes, size_t size);
void fl_write_code(fl_buffer *buffer, int32_t code);

FL_INLINE int32_t fl_width(const char *character) {
  unsigned char first = (unsigned char)*character;
  return first < 0x80 ? 1 : first < 0xe0 ? 2 : first < 0xf0 ? 3 : 4;
}

FL_INLINE int32_t fl_code(fl_text text) {
  const unsigned char *bytes = (const unsigned char *)text.bytes;
  if (bytes[0] < 0x80) return bytes[0];
  int32_t width = fl_width(text.bytes), code = bytes[0] & 0x7f >> width;
  for (int32_t i = 1; i < width && i < text.size; i++) code = code << 6 | (bytes[i] & 0x3f);
  return code;
}

int32_t fl_locate_slowly(const char *bytes, struct fl_store *store, int32_t offset);

/* Turns an offset in code points into one in bytes. */
FL_INLINE int32_t fl_locate(fl_text text, int32_t offset) {
  if (text.size == text.count) return offset;
  struct fl_store *store = text.store;
  if (store && offset < store->indexed - store->recent) {
    const int32_t *offsets = store->offsets + store->recent;
    if ((const char *)(store + 1) + offsets[0] == text.bytes) return offsets[offset] - offsets[0];
  }
  return offset == text.count ? text.size : fl_locate_slowly(text.bytes, store, offset);
}

/* These lend a part, as do the substrings. */
FL_INLINE fl_text fl_text_head(fl_text text) {
  return (fl_text){text.bytes, text.store, fl_width(text.bytes), 1};
}

FL_INLINE fl_text fl_text_tail(fl_text text) {
  int32_t width = fl_width(text.bytes);
  return (fl_text){text.bytes + width, text.store, text.size - width, text.count - 1};
}

FL_INLINE fl_text fl_text_at(fl_text text, int64_t offset) {
  text.bytes += fl_locate(text, (int32_t)offset);
  return fl_text_head(text);
}

FL_INLINE bool fl_text_same(fl_text a, fl_text b) {
  if (a.size != b.size) return false;
  if (a.bytes == b.bytes || a.size == 0) return true;
  return *a.bytes == *b.bytes && (a.size == 1 || memcmp(a.bytes, b.bytes, (size_t)a.size) == 0);
}

FL_INLINE fl_text fl_whole_substring(fl_text text, int64_t first, int64_t last, double base) {
  int32_t from = (int32_t)first - (int32_t)base, to = (int32_t)last;
  if (from == to) return (fl_text){0};
  int32_t lo = fl_locate(text, from), hi = to == text.count ? text.size : fl_locate(text, to);
  return (fl_text){text.bytes + lo, text.store, hi - lo, to - from};
}

FL_INLINE fl_text fl_substring(fl_text text, double first, double last, double base) {
  return fl_whole_substring(text, (int64_t)first, (int64_t)last, base);
}

fl_text fl_from_code(double code);
bool fl_contains_slowly(fl_text text, fl_text part);

/* A C compiler unrolls the search of a short literal into a few comparisons. */
FL_INLINE bool fl_contains_code(fl_text text, int64_t code) {
  if (text.size == text.count) {
    return code < 0x80 && text.size > 0 && memchr(text.bytes, (int)code, (size_t)text.size);
  }
  while (text.count > 0 && fl_code(text) != code) text = fl_text_tail(text);
  return text.count > 0;
}

FL_INLINE bool fl_contains(fl_text text, fl_text part) {
  if (part.size != 1 || text.size == 0) return fl_contains_slowly(text, part);
  return memchr(text.bytes, *part.bytes, (size_t)text.size);
}

FL_INLINE bool fl_begins_with(fl_text text, fl_text prefix) {
  if (text.size > prefix.size) text.size = prefix.size;
  return fl_text_same(text, prefix);
}

double fl_compare(fl_text left, fl_text right);
fl_text fl_concat(size_t count, const fl_text *pieces);
fl_text fl_join(fl_list pieces, fl_text separator);
fl_list fl_split(fl_text text, fl_text separator);
fl_list fl_decompose(fl_text text);
fl_text fl_replace_all(fl_text text, fl_text separator, fl_text replacement);

/* A builder is a string that starts its store, and has all the room after it. The compiler uses
   each version once. The routines that give a builder, and the one that finishes it, take it. */
FL_INLINE fl_text fl_new_text_builder(void) { return (fl_text){0}; }
FL_INLINE double fl_written_size(fl_text builder) { return builder.size; }

fl_text fl_enlarge_builder(fl_text builder, int32_t size);

FL_INLINE fl_text fl_write_text(fl_text builder, fl_text piece) {
  if (piece.size == 0) return builder;
  if (FL_RARELY(!builder.store || piece.size > builder.store->capacity - builder.size)) {
    builder = fl_enlarge_builder(builder, piece.size);
  }
  char *end = (char *)(builder.store + 1) + builder.size;
  if (piece.size == 1) {
    *end = *piece.bytes;
  } else {
    memcpy(end, piece.bytes, (size_t)piece.size);
  }
  builder.size += piece.size;
  builder.count += piece.count;
  return builder;
}

fl_text fl_write_number(fl_text builder, double x);

/* The builder is taken back by the separator that it ends with, if it has grown past `start`. */
FL_INLINE fl_text fl_unwrite(fl_text builder, double start, fl_text separator) {
  if (builder.size > start) {
    builder.size -= separator.size;
    builder.count -= separator.count;
  }
  return builder;
}

FL_INLINE fl_text fl_finish_text(fl_text builder) {
  if (builder.store) builder.store->used = builder.size;
  return builder;
}

fl_text fl_write_wide_character(fl_text builder, int64_t code);

FL_INLINE fl_text fl_write_character(fl_text builder, int64_t code) {
  if (code >= 0x80) return fl_write_wide_character(builder, code);
  char byte = (char)code;
  return fl_write_text(builder, (fl_text){&byte, NULL, 1, 1});
}

/* The same for a list that holds each character as its code. */
fl_text fl_join_codes(fl_list codes, fl_text separator);
fl_list fl_codes(fl_text text);

/* SHA-256, in hexadecimal. */
fl_text fl_hash(fl_text text);

/* These are in Russian whatever the program's keywords. */
fl_text fl_boolean_to_text(bool value);
fl_text fl_null_to_text(fl_null value);

bool fl_need_substring(fl_text text, double from, double to, double base, fl_label site);
bool fl_need_code(double code, fl_label site);

#endif
