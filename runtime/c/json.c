/* Plain JSON. */
#include <stdio.h>
#include <stdlib.h>

#include "runtime.h"

/* A field of a tagged value is three levels of JSON. */
enum { DEEPEST = 3 * FL_MAX_DEPTH + 16 };

static const char escaped[] = "\"\\\b\f\n\r\t/", escapes[] = "\"\\bfnrt/";

typedef struct {
  const char *at, *end;
} reader;

static bool take(reader *in, const char *wanted) {
  size_t size = strlen(wanted);
  if ((size_t)(in->end - in->at) < size || memcmp(in->at, wanted, size) != 0) return false;
  in->at += size;
  return true;
}

static bool take_any(reader *in, const char *set) {
  if (in->at == in->end || !*in->at || !strchr(set, *in->at)) return false;
  in->at++;
  return true;
}

static void skip_blanks(reader *in) {
  while (take_any(in, " \t\r\n")) continue;
}

static bool take_sign(reader *in, const char *sign) {
  skip_blanks(in);
  return take(in, sign);
}

static bool take_digits(reader *in) {
  const char *start = in->at;
  while (take_any(in, "0123456789")) continue;
  return in->at > start;
}

/* The code in a \uXXXX, or -1. */
static int32_t take_unit(reader *in) {
  char digits[5] = {0};
  if (!take(in, "\\u")) return -1;
  for (int i = 0; i < 4; i++) {
    if (!take_any(in, "0123456789abcdefABCDEF")) return -1;
    digits[i] = in->at[-1];
  }
  return (int32_t)strtol(digits, NULL, 16);
}

static int32_t not_unicode(void) {
  fl_fail("CLI", "", "the request is not Unicode text");
  return -1;
}

static int32_t take_escape(reader *in) {
  reader ahead = {in->at + 1, in->end};
  if (take_any(&ahead, escapes)) {
    *in = ahead;
    return escaped[strchr(escapes, in->at[-1]) - escapes];
  }
  int32_t high = take_unit(in);
  if (high < 0xd800 || high > 0xdfff) return high;
  ahead = *in;
  int32_t low = take_unit(&ahead);
  if (high > 0xdbff || low < 0xdc00 || low > 0xdfff) return not_unicode();
  *in = ahead;
  return 0x10000 + ((high - 0xd800) << 10) + (low - 0xdc00);
}

/* After the opening quote. */
static bool take_string(reader *in, fl_text *text) {
  fl_buffer out = {0};
  while (in->at < in->end && *in->at != '"' && (unsigned char)*in->at >= ' ') {
    int width = fl_valid_width(in->at, (size_t)(in->end - in->at));
    if (*in->at == '\\') {
      int32_t code = take_escape(in);
      if (code < 0) {
        in->at = in->end;
      } else {
        fl_write_code(&out, code);
      }
    } else if (width == 0) {
      not_unicode();
      in->at = in->end;
    } else {
      fl_write(&out, in->at, (size_t)width);
      in->at += width;
    }
  }
  *text = fl_take_buffer(out);
  return take(in, "\"");
}

static fl_value take_number(reader *in) {
  const char *start = in->at;
  take(in, "-");
  if (!take(in, "0") && !take_digits(in)) return NULL;
  if (take(in, ".") && !take_digits(in)) return NULL;
  if (take_any(in, "eE") && (take_any(in, "+-"), !take_digits(in))) return NULL;
  int32_t size = (int32_t)(in->at - start);
  return fl_number_to_wire(fl_to_number((fl_text){start, NULL, size, size}));
}

static fl_value take_value(reader *in, int depth);

static bool take_item(reader *in, fl_value list, int depth) {
  fl_value item = take_value(in, depth);
  if (!item) return false;
  list->items = fl_add(list->items, &fl_pointer_layout, 0);
  FL_LAST(fl_value, list->items) = item;
  return true;
}

static bool take_member(reader *in, fl_value record, int depth) {
  fl_text name = {0};
  bool is_named = take_sign(in, "\"") && take_string(in, &name) && take_sign(in, ":");
  fl_value value = is_named ? take_value(in, depth) : NULL;
  for (int32_t i = 0; value && i < fl_length(record->names); i++) {
    if (!fl_text_same(FL_ITEM(fl_text, record->names, i), name)) continue;
    fl_drop(FL_ITEM(fl_value, record->items, i));
    FL_ITEM(fl_value, record->items, i) = value;
    fl_drop(name.store);
    return true;
  }
  fl_wire_put(record, name, value);
  return value;
}

static fl_value take_value(reader *in, int depth) {
  if (take_sign(in, "null")) return fl_null_to_wire(0);
  if (take(in, "true")) return fl_boolean_to_wire(true);
  if (take(in, "false")) return fl_boolean_to_wire(false);
  int kind = take(in, "\"")  ? FL_STRING
             : take(in, "[") ? FL_LIST
             : take(in, "{") ? FL_RECORD
                             : FL_NUMBER;
  if (kind == FL_NUMBER) return take_number(in);
  fl_value wire = fl_new_wire(kind, (fl_text){0});
  const char *closer = kind == FL_LIST ? "]" : "}";
  bool is_sound =
      kind == FL_STRING ? take_string(in, &wire->text) : depth < DEEPEST && !fl_need_stack();
  if (kind != FL_STRING && is_sound && !take_sign(in, closer)) {
    do is_sound = (kind == FL_LIST ? take_item : take_member)(in, wire, depth + 1);
    while (is_sound && take_sign(in, ","));
    is_sound = is_sound && take(in, closer);
  }
  if (is_sound) return wire;
  fl_drop(wire);
  return NULL;
}

fl_value fl_parse_json(const char *bytes, size_t size) {
  reader in = {bytes, bytes + size};
  fl_value wire = take_value(&in, 0);
  skip_blanks(&in);
  if (in.at == in.end) return wire;
  fl_drop(wire);
  return NULL;
}

/* A journal quotes this, so it escapes just what every other target does. */
void fl_write_json_string(fl_buffer *out, const char *bytes, size_t size) {
  fl_write_string(out, "\"");
  for (size_t at = 0; at < size; at += (size_t)fl_width(bytes + at)) {
    int32_t width = fl_width(bytes + at), c = fl_code((fl_text){bytes + at, NULL, width, 1});
    const char *named = c > 0 && c < 0x80 && c != '/' ? strchr(escaped, c) : NULL;
    if (named) {
      fl_write(out, (char[]){'\\', escapes[named - escaped]}, 2);
    } else if (c < ' ' || c == '<' || c == '>' || c == '&' || c == 0x2028 || c == 0x2029) {
      fl_digits room;
      fl_write(out, room, (size_t)snprintf(room, sizeof room, "\\u%04x", (unsigned)c));
    } else {
      fl_write(out, bytes + at, (size_t)width);
    }
  }
  fl_write_string(out, "\"");
}
