/* The C library is never shown a decimal point here, so the locale does not matter. */
#include "number.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "text.h"

void fl_fail_measure(double current, double next, fl_label call, fl_label site) {
  const char *fault = !(next < current) ? "does not fall"
                      : next < 0        ? "becomes negative"
                                        : "is not whole";
  fl_fail("FLANG_MEASURE", site, "%s %s: from %n to %n", call, fault, current, next);
}

/* Sizes of packed numbers. A fraction's bits are added to those of the infinity, and those of 1,
   which is no fraction, stand for NaN and -0. */
#define LAST_PLAIN (INT64_C(1) << 53)
#define LARGE_OFFSET (INT64_C(1074) << 52)
#define PACKED_INFINITY (INT64_C(973) << 52)
#define PACKED_NAN (PACKED_INFINITY + (INT64_C(1023) << 52))

int64_t fl_pack_rare(double x) {
  if (isnan(x)) return PACKED_NAN;
  if (x == 0) return signbit(x) ? -PACKED_NAN : 0;
  int64_t bits = (int64_t)fl_bits(fabs(x));
  int64_t size = fabs(x) > 0x1p53 ? bits - LARGE_OFFSET
                 : fl_is_whole(x) ? (int64_t)fabs(x)
                                  : bits + PACKED_INFINITY;
  return x < 0 ? -size : size;
}

double fl_unpack_rare(int64_t n) {
  int64_t size = n < 0 ? -n : n;
  if (size <= LAST_PLAIN) return (double)n;
  if (size == PACKED_NAN) return n < 0 ? -0.0 : (double)NAN;
  int64_t bits = size <= PACKED_INFINITY ? size + LARGE_OFFSET : size - PACKED_INFINITY;
  double x;
  memcpy(&x, &bits, sizeof x);
  return n < 0 ? -x : x;
}

#define RARE_ARITHMETIC(name)                                                                      \
  int64_t fl_rare_##name(int64_t a, int64_t b) {                                                   \
    return fl_pack(fl_number_##name(fl_unpack(a), fl_unpack(b)));                                  \
  }

RARE_ARITHMETIC(plus)
RARE_ARITHMETIC(minus)
RARE_ARITHMETIC(times)
RARE_ARITHMETIC(divide)
RARE_ARITHMETIC(modulo)

static bool is_digit(char c) { return c >= '0' && c <= '9'; }

static bool reads_as(uint64_t digits, int exponent, double x) {
  fl_digits room;
  snprintf(room, sizeof room, "%" PRIu64 "e%d", digits, exponent);
  return strtod(room, NULL) == x;
}

/* The fewest digits that, times ten to the exponent, read as a positive number. */
static uint64_t shortest(double x, int *exponent) {
  /* No two numerals of up to 15 digits read as one number, and their quotient by a power of ten is
     rounded as reading them is. */
  *exponent = 0;
  for (double scale = 1; scale < 1e22 && x * scale < 1e15; scale *= 10, --*exponent) {
    uint64_t digits = (uint64_t)(x * scale + 0.5);
    if ((double)digits / scale == x) return digits;
  }
  for (int decimals = 0;; decimals++) {
    fl_digits room;
    snprintf(room, sizeof room, "%.*e", decimals % 17, x);
    uint64_t digits = 0;
    const char *at = room;
    for (; *at != 'e'; at++) {
      if (is_digit(*at)) digits = 10 * digits + (uint64_t)(*at - '0');
    }
    *exponent = atoi(at + 1) - decimals;
    if (decimals == 16 || reads_as(digits, *exponent, x)) return digits;
    /* More numerals round down to a power of two than up to it. */
    if (reads_as(digits + 1, *exponent, x)) return digits + 1;
  }
}

static const char *spell_whole(int64_t n, fl_digits room) {
  char *at = room + sizeof(fl_digits) - 1;
  *at = '\0';
  int64_t rest = n < 0 ? -n : n;
  do *--at = (char)('0' + rest % 10);
  while (rest /= 10);
  if (n < 0) *--at = '-';
  return at;
}

const char *fl_spell_number(double x, fl_digits room) {
  if (isnan(x)) return "NaN";
  if (isinf(x)) return x < 0 ? "-Infinity" : "Infinity";
  if (fabs(x) < 0x1p53 && fl_is_whole(x)) return spell_whole((int64_t)x, room);
  int exponent;
  uint64_t significand = shortest(fabs(x), &exponent);
  for (; significand % 10 == 0; significand /= 10) exponent++;
  const char *digits = spell_whole((int64_t)significand, (fl_digits){0});
  int count = (int)strlen(digits), point = count + exponent;
  char *at = room;
  if (x < 0) *at++ = '-';
  if (point > 21 || point <= -6) {
    sprintf(at, "%c%s%se%+d", digits[0], count > 1 ? "." : "", digits + 1, point - 1);
    return room;
  }
  for (int i = point > 0 ? 0 : point - 1; i < count || i < point; i++) {
    if (i == point) *at++ = '.';
    *at++ = i >= 0 && i < count ? digits[i] : '0';
  }
  *at = '\0';
  return room;
}

fl_text fl_number_to_text(double x) { return fl_copy_string(fl_spell_number(x, (fl_digits){0})); }

static bool take(fl_text *text, char wanted) {
  if (text->count == 0 || *text->bytes != wanted) return false;
  *text = fl_text_tail(*text);
  return true;
}

static int64_t take_digits(fl_text *text, fl_buffer *digits) {
  int64_t count = 0;
  for (; text->count > 0 && is_digit(*text->bytes); *text = fl_text_tail(*text), count++) {
    fl_write(digits, text->bytes, 1);
  }
  return count;
}

static bool take_exponent(fl_text *text, int64_t *exponent) {
  int sign = take(text, '-') ? -1 : (take(text, '+'), 1);
  int32_t before = text->count;
  for (; text->count > 0 && is_digit(*text->bytes); *text = fl_text_tail(*text)) {
    /* No numeral has so many digits that it could make up for more. */
    if (llabs(*exponent) < INT64_C(1) << 40)
      *exponent = 10 * *exponent + sign * (*text->bytes - '0');
  }
  return text->count < before;
}

/* A numeral of up to 15 characters with no exponent. Its digits and its power of ten are exact. */
static bool read_plain_numeral(fl_text text, double *x) {
  bool is_negative = take(&text, '-');
  if (text.size == 0 || text.size > 15) return false;
  double digits = 0, scale = 0;
  for (int32_t i = 0; i < text.size; i++) {
    if (is_digit(text.bytes[i])) {
      digits = 10 * digits + (text.bytes[i] - '0');
      scale *= 10;
    } else if (text.bytes[i] == '.' && scale == 0 && i + 1 < text.size) {
      scale = 1;
    } else {
      return false;
    }
  }
  *x = (is_negative ? -digits : digits) / (scale == 0 ? 1 : scale);
  return true;
}

bool fl_read_numeral(fl_text text, double *x) {
  if (read_plain_numeral(text, x)) return true;
  fl_buffer plain = {0};
  fl_write_string(&plain, take(&text, '-') ? "-" : (take(&text, '+'), "+"));
  int64_t decimals = 0, exponent = 0;
  bool is_numeral = take_digits(&text, &plain) > 0;
  if (take(&text, '.')) is_numeral = (decimals = take_digits(&text, &plain)) > 0;
  if (take(&text, 'e') || take(&text, 'E')) is_numeral &= take_exponent(&text, &exponent);
  fl_digits room;
  fl_write(&plain, room, (size_t)snprintf(room, sizeof room, "e%" PRId64, exponent - decimals) + 1);
  *x = strtod(plain.bytes, NULL);
  free(plain.bytes);
  return is_numeral && text.count == 0;
}

static bool is_blank(int32_t c) {
  return (c >= 9 && c <= 13) || c == ' ' || c == 0xa0 || c == 0x1680 ||
         (c >= 0x2000 && c <= 0x200a) || c == 0x2028 || c == 0x2029 || c == 0x202f || c == 0x205f ||
         c == 0x3000 || c == 0xfeff;
}

static fl_text trimmed(fl_text text) {
  while (text.count > 0 && is_blank(fl_code(text))) text = fl_text_tail(text);
  fl_text kept = {0};
  for (fl_text rest = text; rest.count > 0;) {
    bool is_kept = !is_blank(fl_code(rest));
    rest = fl_text_tail(rest);
    if (is_kept) kept = (fl_text){text.bytes, NULL, text.size - rest.size, text.count - rest.count};
  }
  return kept;
}

double fl_to_number(fl_text text) {
  double x;
  return fl_read_numeral(trimmed(text), &x) ? x : 0;
}

/* Controls, blanks, format characters, those for private use, and non-characters.
   Every target has this list, so that the text depends on no version of Unicode. */
static bool is_unprintable(int32_t c) {
  static const int32_t ranges[][2] = {
      {0, 0x1f},          {0x7f, 0xa0},       {0xad, 0xad},       {0x600, 0x605},
      {0x61c, 0x61c},     {0x6dd, 0x6dd},     {0x70f, 0x70f},     {0x890, 0x891},
      {0x8e2, 0x8e2},     {0x1680, 0x1680},   {0x180e, 0x180e},   {0x2000, 0x200f},
      {0x2028, 0x202f},   {0x205f, 0x206f},   {0x3000, 0x3000},   {0xd7fc, 0xf8ff},
      {0xfdd0, 0xfdef},   {0xfeff, 0xfeff},   {0xffef, 0xfffb},   {0x110bd, 0x110bd},
      {0x110cd, 0x110cd}, {0x13430, 0x1343f}, {0x1bca0, 0x1bca3}, {0x1d173, 0x1d17a},
      {0x323b0, 0xe00ff}, {0xe01f0, 0x10ffff}};
  for (size_t i = 0; i < sizeof ranges / sizeof *ranges; i++) {
    if (c >= ranges[i][0] && c <= ranges[i][1]) return true;
  }
  return (c & 0xfffe) == 0xfffe;
}

static void write_quoted(fl_buffer *out, fl_text text) {
  static const char named[] = "\a\b\f\n\r\t\v\"\\", names[] = "abfnrtv\"\\";
  fl_write_string(out, "\"");
  for (; text.count > 0; text = fl_text_tail(text)) {
    int32_t c = fl_code(text);
    const char *found = c > 0 && c < 0x80 ? strchr(named, c) : NULL;
    if (found) {
      fl_write(out, (char[]){'\\', names[found - named]}, 2);
    } else if (is_unprintable(c)) {
      fl_digits room;
      snprintf(room, sizeof room,
               c < 0x80      ? "\\x%02x"
               : c < 0x10000 ? "\\u%04x"
                             : "\\U%08x",
               (unsigned)c);
      fl_write_string(out, room);
    } else {
      fl_write(out, text.bytes, (size_t)fl_width(text.bytes));
    }
  }
  fl_write_string(out, "\"");
}

fl_text fl_numeral_fault(fl_text text) {
  double x;
  bool is_numeral = fl_read_numeral(trimmed(text), &x);
  if (is_numeral && !isinf(x)) return (fl_text){0};
  fl_buffer fault = {0};
  write_quoted(&fault, text);
  fl_write_string(&fault, is_numeral ? " is too large for a number" : " is not a decimal numeral");
  return fl_take_buffer(fault);
}

bool fl_need_numeral(fl_text text, fl_label site) {
  fl_text fault = fl_numeral_fault(text);
  if (fault.count > 0) fl_fail("FLANG_BUILTIN_ARGS", site, "%t", fault);
  fl_drop(fault.store);
  return fault.count > 0;
}
