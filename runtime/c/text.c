#include "text.h"

#include <stdlib.h>

#include "list.h"
#include "number.h"

/* Two bytes for each character of one or two, so that those need no store. */
#define SHORT(c) (c) < 0x80 ? (c)&0x7f : 0xc0 | (c) >> 6, 0x80 | ((c)&0x3f)
#define SHORT4(c) SHORT(c), SHORT(c + 1), SHORT(c + 2), SHORT(c + 3)
#define SHORT16(c) SHORT4(c), SHORT4(c + 4), SHORT4(c + 8), SHORT4(c + 12)
#define SHORT64(c) SHORT16(c), SHORT16(c + 16), SHORT16(c + 32), SHORT16(c + 48)
#define SHORT256(c) SHORT64(c), SHORT64(c + 64), SHORT64(c + 128), SHORT64(c + 192)
#define SHORT1024(c) SHORT256(c), SHORT256(c + 256), SHORT256(c + 512), SHORT256(c + 768)
static const unsigned char short_characters[] = {SHORT1024(0), SHORT1024(1024)};

static char *bytes_of(struct fl_store *store) { return (char *)(store + 1); }
static bool begins_character(char byte) { return (byte & 0xc0) != 0x80; }

static int32_t count_characters(const char *bytes, size_t size) {
  int32_t count = 0;
  for (size_t i = 0; i < size; i++) count += begins_character(bytes[i]);
  return count;
}

/* An empty string with room for `capacity` bytes. */
static fl_text new_text(int64_t capacity) {
  if (capacity > INT32_MAX) fl_out_of_memory();
  struct fl_store *store = fl_new(&fl_store_layout, sizeof *store + (size_t)capacity, 0);
  store->capacity = (int32_t)capacity;
  store->front = store->used = store->indexed = store->index_capacity = store->recent = 0;
  store->offsets = NULL;
  return (fl_text){bytes_of(store), store, 0, 0};
}

/* The text ends at its store's watermark, and the piece fits. */
static inline void extend(fl_text *text, fl_text piece) {
  char *end = bytes_of(text->store) + text->store->used;
  if (piece.size == 1) {
    *end = *piece.bytes;
  } else if (piece.size > 0) {
    memcpy(end, piece.bytes, (size_t)piece.size);
  }
  text->store->used += piece.size;
  text->size += piece.size;
  text->count += piece.count;
}

/* The same at the front. */
static void extend_front(fl_text *text, fl_text piece) {
  text->store->front -= piece.size;
  char *start = bytes_of(text->store) + text->store->front;
  if (piece.size > 0) memcpy(start, piece.bytes, (size_t)piece.size);
  *text = (fl_text){start, text->store, text->size + piece.size, text->count + piece.count};
}

fl_text fl_label_text(fl_label label) {
  size_t size = 0;
  if (*label == 1) {
    while (*++label != 1) size = 10 * size + (size_t)(*label - '0');
    label++;
  } else {
    size = strlen(label);
  }
  return (fl_text){label, NULL, (int32_t)size, count_characters(label, size)};
}

fl_text fl_copy_text(const char *bytes, size_t size) {
  if (size == 0) return (fl_text){0};
  fl_text text = new_text((int64_t)size);
  extend(&text, (fl_text){bytes, NULL, (int32_t)size, count_characters(bytes, size)});
  return text;
}

fl_text fl_copy_string(const char *string) { return fl_copy_text(string, strlen(string)); }

fl_text fl_take_buffer(fl_buffer buffer) {
  fl_text text = fl_copy_text(buffer.bytes, buffer.size);
  free(buffer.bytes);
  return text;
}

static bool is_code(int32_t code) { return code <= 0x10ffff && (code < 0xd800 || code > 0xdfff); }

static int width_of_code(int32_t code) {
  return code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
}

int fl_valid_width(const char *bytes, size_t size) {
  int width = fl_width(bytes);
  if (!begins_character(*bytes) || (unsigned char)*bytes > 0xf4 || (size_t)width > size) return 0;
  if (count_characters(bytes, (size_t)width) != 1) return 0;
  int32_t code = fl_code((fl_text){bytes, NULL, width, 1});
  return is_code(code) && width_of_code(code) == width ? width : 0;
}

fl_failure *fl_text_new(const char *bytes, size_t size, fl_text *result) {
  for (size_t at = 0, width; at < size; at += width) {
    width = (size_t)fl_valid_width(bytes + at, size - at);
    if (fl_need(width > 0, "FLANG_TYPE", "a string is not valid UTF-8", "")) return fl_end();
  }
  *result = fl_copy_text(bytes, size);
  return NULL;
}

fl_text fl_text_share(fl_text text) {
  fl_share(text.store);
  return text;
}

void fl_text_release(fl_text text) { fl_drop(text.store); }

/* The character, in bytes that the caller holds. */
static fl_text encode(int32_t code, unsigned char bytes[4]) {
  static const unsigned char marks[] = {0, 0, 0xc0, 0xe0, 0xf0};
  int width = width_of_code(code);
  for (int i = width - 1; i > 0; i--, code >>= 6) bytes[i] = 0x80 | (code & 0x3f);
  bytes[0] = (unsigned char)(marks[width] | code);
  return (fl_text){(const char *)bytes, NULL, width, 1};
}

void fl_write_code(fl_buffer *buffer, int32_t code) {
  fl_text character = encode(code, (unsigned char[4]){0});
  fl_write(buffer, character.bytes, (size_t)character.size);
}

static fl_text short_character(int32_t code) {
  return (fl_text){(const char *)short_characters + 2 * code, NULL, code < 0x80 ? 1 : 2, 1};
}

fl_text fl_from_code(double code) {
  if (code < 0x800) return short_character((int32_t)code);
  fl_text character = encode((int32_t)code, (unsigned char[4]){0});
  return fl_copy_text(character.bytes, (size_t)character.size);
}

/* The index grows only at its end, so it starts again for a view that begins before it. */
static void index_store(struct fl_store *store, int32_t start) {
  if (store->indexed > 0 && start < store->offsets[0]) store->indexed = store->recent = 0;
  int32_t at = store->indexed > 0 ? store->offsets[store->indexed] : store->front;
  if (at == store->used) return;
  int64_t most = (int64_t)store->indexed + store->used - at;
  if (most > store->index_capacity) {
    most += store->indexed;
    store->index_capacity = most < store->capacity ? (int32_t)most : store->capacity;
    size_t size = ((size_t)store->index_capacity + 1) * sizeof(int32_t);
    store->offsets = fl_resize(store->offsets, size);
  }
  /* Each byte is noted as if it began a character, so the loop does not branch on the text. */
  int32_t count = store->indexed, used = store->used, *offsets = store->offsets;
  for (; at < used; at++) {
    offsets[count] = at;
    count += begins_character(bytes_of(store)[at]);
  }
  offsets[store->indexed = count] = at;
}

/* A literal has no store to hold an index, so the last place that was found in one is remembered.
 */
static int32_t locate_in_literal(const char *bytes, int32_t offset) {
  static FL_PER_THREAD struct {
    const char *bytes;
    int32_t offset, at;
  } last;
  if (last.bytes != bytes || offset < last.offset / 2) {
    last.bytes = bytes;
    last.offset = last.at = 0;
  }
  for (; last.offset < offset; last.offset++) last.at += fl_width(bytes + last.at);
  while (last.offset > offset) last.offset -= begins_character(bytes[--last.at]);
  return last.at;
}

int32_t fl_locate_slowly(const char *bytes, struct fl_store *store, int32_t offset) {
  const int32_t near = 16;
  if (offset <= near) {
    int32_t at = 0;
    for (; offset > 0; offset--) at += fl_width(bytes + at);
    return at;
  }
  if (!store) return locate_in_literal(bytes, offset);
  int32_t start = (int32_t)(bytes - bytes_of(store));
  index_store(store, start);
  int32_t low = 0, high = store->indexed;
  while (low < high) {
    int32_t middle = low + (high - low) / 2;
    if (store->offsets[middle] < start) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  store->recent = low;
  return store->offsets[low + offset] - start;
}

/* The offset in bytes of a part that is not empty, or -1. */
static int32_t find(fl_text text, fl_text part) {
  for (int32_t at = 0; text.size - at >= part.size; at++) {
    size_t places = (size_t)(text.size - at - part.size) + 1;
    const char *found = memchr(text.bytes + at, *part.bytes, places);
    if (!found) break;
    at = (int32_t)(found - text.bytes);
    if (memcmp(found, part.bytes, (size_t)part.size) == 0) return at;
  }
  return -1;
}

bool fl_contains_slowly(fl_text text, fl_text part) {
  return part.size == 0 || find(text, part) >= 0;
}

double fl_compare(fl_text left, fl_text right) {
  size_t common = (size_t)(left.size < right.size ? left.size : right.size);
  int order = common > 0 ? memcmp(left.bytes, right.bytes, common) : 0;
  if (order == 0) order = (left.size > right.size) - (left.size < right.size);
  return (order > 0) - (order < 0);
}

static int64_t size_of(const fl_text *pieces, size_t from, size_t to) {
  int64_t size = 0;
  while (from < to) size += pieces[from++].size;
  return size;
}

/* The room that a text could grow into at each end. */
static int64_t room_before(fl_text text) {
  struct fl_store *store = text.store;
  return store && text.bytes == bytes_of(store) + store->front ? store->front : 0;
}

static int64_t room_after(fl_text text) {
  struct fl_store *store = text.store;
  bool is_last = store && text.bytes + text.size == bytes_of(store) + store->used;
  return is_last ? store->capacity - store->used : 0;
}

/* A copy that can take `before` and `after` bytes more. An end that is growing gets as much room
   again as the text has bytes. The other keeps what it had, so growth by turns is amortised too. */
static fl_text with_room(fl_text text, int64_t before, int64_t after) {
  int64_t size = before + text.size + after, most = (INT32_MAX - size) / 2;
  if (size > INT32_MAX) fl_out_of_memory();
  if (most > text.size) most = text.size;
  int64_t front = before > 0 || room_before(text) > most ? most : room_before(text);
  int64_t back = after > 0 || room_after(text) > most ? most : room_after(text);
  fl_text copy = new_text(front + size + back);
  copy.store->front = copy.store->used = (int32_t)(front + before);
  copy.bytes += copy.store->front;
  extend(&copy, text);
  return copy;
}

/* The other pieces are written around the first, or around one that is long and most of the whole.
 */
fl_text fl_concat(size_t count, const fl_text *pieces) {
  const int64_t long_size = 64;
  int64_t size = size_of(pieces, 0, count);
  size_t core = 0;
  for (size_t i = 1; i < count; i++) {
    int64_t own = pieces[i].size;
    if (own == size || (own > long_size && 3 * own > 2 * size)) core = i;
  }
  fl_text joined = pieces[core];
  int64_t before = size_of(pieces, 0, core), after = size - before - joined.size;
  if (before <= room_before(joined) && after <= room_after(joined)) {
    fl_share(joined.store);
  } else {
    joined = with_room(joined, before, after);
  }
  for (size_t i = core + 1; after > 0 && i < count; i++) extend(&joined, pieces[i]);
  while (before > 0 && core > 0) extend_front(&joined, pieces[--core]);
  return joined;
}

fl_text fl_join(fl_list pieces, fl_text separator) {
  if (fl_length(pieces) == 0) return (fl_text){0};
  if (fl_length(pieces) == 1) return fl_text_share(FL_HEAD(fl_text, pieces));
  int64_t size = -separator.size;
  for (fl_list rest = pieces; rest.lo < rest.hi; rest = fl_tail(rest)) {
    size += (int64_t)separator.size + FL_HEAD(fl_text, rest).size;
  }
  fl_text joined = new_text(size);
  for (; pieces.lo < pieces.hi; pieces = fl_tail(pieces)) {
    extend(&joined, FL_HEAD(fl_text, pieces));
    if (fl_length(pieces) > 1) extend(&joined, separator);
  }
  return joined;
}

fl_text fl_join_codes(fl_list codes, fl_text separator) {
  fl_text joined = fl_new_text_builder();
  for (; codes.lo < codes.hi; codes = fl_tail(codes)) {
    joined = fl_write_character(joined, FL_HEAD(int64_t, codes));
    if (fl_length(codes) > 1) joined = fl_write_text(joined, separator);
  }
  return fl_finish_text(joined);
}

fl_text fl_replace_all(fl_text text, fl_text separator, fl_text replacement) {
  int32_t size = find(text, separator);
  if (size < 0) return fl_text_share(text);
  fl_text replaced = fl_enlarge_builder(fl_new_text_builder(), text.size);
  for (; size >= 0; size = find(text, separator)) {
    fl_text piece = {text.bytes, NULL, size, count_characters(text.bytes, (size_t)size)};
    replaced = fl_write_text(fl_write_text(replaced, piece), replacement);
    text.bytes += size + separator.size;
    text.size -= size + separator.size;
    text.count -= piece.count + separator.count;
  }
  return fl_finish_text(fl_write_text(replaced, text));
}

fl_text fl_enlarge_builder(fl_text builder, int32_t size) {
  const int64_t least = 16;
  int64_t needed = (int64_t)builder.size + size, wanted = needed + builder.size + least;
  fl_text larger = new_text(needed > INT32_MAX ? needed : wanted > INT32_MAX ? INT32_MAX : wanted);
  extend(&larger, builder);
  fl_drop(builder.store);
  return larger;
}

fl_text fl_write_wide_character(fl_text builder, int64_t code) {
  return fl_write_text(builder, encode((int32_t)code, (unsigned char[4]){0}));
}

fl_text fl_write_number(fl_text builder, double x) {
  const char *digits = fl_spell_number(x, (fl_digits){0});
  int32_t size = (int32_t)strlen(digits);
  return fl_write_text(builder, (fl_text){digits, NULL, size, size});
}

fl_list fl_split(fl_text text, fl_text separator) {
  fl_list pieces = {0};
  for (;;) {
    int32_t size = find(text, separator);
    fl_text piece = text;
    if (size >= 0) piece.count = count_characters(text.bytes, (size_t)(piece.size = size));
    pieces = fl_add(pieces, &fl_text_layout, 0);
    FL_LAST(fl_text, pieces) = fl_text_share(piece);
    if (size < 0) return pieces;
    text.bytes += piece.size + separator.size;
    text.size -= piece.size + separator.size;
    text.count -= piece.count + separator.count;
  }
}

fl_list fl_decompose(fl_text text) {
  fl_list characters = fl_reserve(text.count, &fl_text_layout);
  for (int32_t i = 0; text.count > 0; text = fl_text_tail(text), i++) {
    int32_t code = fl_code(text);
    FL_SLOT(fl_text, characters, i) =
        code < 0x800 ? short_character(code) : fl_text_share(fl_text_head(text));
  }
  return characters;
}

fl_list fl_codes(fl_text text) {
  fl_list codes = fl_reserve(text.count, FL_PLAIN(int64_t));
  for (int32_t i = 0; text.count > 0; text = fl_text_tail(text), i++) {
    FL_SLOT(int64_t, codes, i) = fl_code(text);
  }
  return codes;
}

fl_text fl_boolean_to_text(bool value) { return fl_label_text(value ? "да" : "нет"); }
fl_text fl_null_to_text(fl_null value) { return (void)value, fl_label_text("ничто"); }

bool fl_need_substring(fl_text text, double from, double to, double base, fl_label site) {
  double offset = from - base;
  if (fl_is_whole(from) && offset >= 0 && fl_in_range(to, offset, text.count)) return false;
  fl_fail("FLANG_BUILTIN_ARGS", site, "there is no substring from %n to %n in a length of %n", from,
          to, (double)text.count);
  return true;
}

bool fl_need_code(double code, fl_label site) {
  if (fl_in_range(code, 0, 0x10ffff) && is_code((int32_t)code)) return false;
  fl_fail("FLANG_BUILTIN_ARGS", site, "no character has the code %n", code);
  return true;
}
