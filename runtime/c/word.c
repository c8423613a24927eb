#include "word.h"

#include <inttypes.h>
#include <stdio.h>

#include "text.h"

bool fl_word_fits(int type, bool is_negative, uint64_t size) {
  if (type < 0) return size <= fl_word_mask(type) / 2 + is_negative;
  return size <= (is_negative ? 0 : fl_word_mask(type));
}

fl_label fl_word_name(int type) {
  static const fl_label names[][2] = {
      [1] = {"u8", "i8"}, [2] = {"u16", "i16"}, [4] = {"u32", "i32"}, [8] = {"u64", "i64"}};
  return names[fl_word_bits(type) / 8][type < 0];
}

const char *fl_spell_word(int type, uint64_t a, fl_digits room) {
  snprintf(room, sizeof(fl_digits), "%s%" PRIu64, fl_is_negative(type, a) ? "-" : "",
           fl_magnitude(type, a));
  return room;
}

fl_text fl_word_to_text(int type, uint64_t a) {
  return fl_copy_string(fl_spell_word(type, a, (fl_digits){0}));
}

/* What the type keeps of a result. */
static uint64_t wrap(int type, uint64_t a) {
  uint64_t mask = fl_word_mask(type);
  return type < 0 && (a & mask) > mask / 2 ? a | ~mask : a & mask;
}

static bool need(bool holds, int type, uint64_t a, const char *sign, uint64_t b, fl_label site) {
  if (holds) return false;
  fl_fail("FLANG_OVERFLOW", site, "%s %s %s is no %s", fl_spell_word(type, a, (fl_digits){0}), sign,
          fl_spell_word(type, b, (fl_digits){0}), fl_word_name(type));
  return true;
}

bool fl_need_plus(int type, uint64_t a, uint64_t b, fl_label site) {
  bool holds = fl_word_less(type, wrap(type, a + b), a) == fl_is_negative(type, b);
  return need(holds, type, a, "plus", b, site);
}

bool fl_need_minus(int type, uint64_t a, uint64_t b, fl_label site) {
  bool holds = fl_word_greater(type, wrap(type, a - b), a) == fl_is_negative(type, b);
  return need(holds, type, a, "minus", b, site);
}

bool fl_need_times(int type, uint64_t a, uint64_t b, fl_label site) {
  uint64_t x = fl_magnitude(type, a), y = fl_magnitude(type, b);
  bool holds =
      fl_word_high_product(64, x, y) == 0 && fl_word_fits(type, fl_is_negative(type, a ^ b), x * y);
  return need(holds, type, a, "times", b, site);
}

bool fl_need_divide(int type, uint64_t a, uint64_t b, fl_label site) {
  bool holds = b != 0 && fl_word_fits(type, fl_is_negative(type, a ^ b),
                                      fl_magnitude(type, a) / fl_magnitude(type, b));
  return need(holds, type, a, "divided by", b, site);
}

bool fl_need_modulo(int type, uint64_t a, uint64_t b, fl_label site) {
  return need(b != 0, type, a, "modulo", b, site);
}

static bool refuse_conversion(const char *value, fl_label site) {
  fl_fail("FLANG_OVERFLOW", site, "%s is out of range for the conversion", value);
  return true;
}

static bool converts(int target, bool is_negative, uint64_t size) {
  return target == 0 ? size <= FL_LARGEST_EXACT : fl_word_fits(target, is_negative, size);
}

bool fl_number_need_conversion(double x, int target, fl_label site) {
  if (fabs(x) < 0x1p64 && fl_is_whole(x) && converts(target, x < 0, (uint64_t)fabs(x)))
    return false;
  return refuse_conversion(fl_spell_number(x, (fl_digits){0}), site);
}

bool fl_word_need_conversion(int type, uint64_t a, int target, fl_label site) {
  if (converts(target, fl_is_negative(type, a), fl_magnitude(type, a))) return false;
  return refuse_conversion(fl_spell_word(type, a, (fl_digits){0}), site);
}

static bool refuse_count(const char *count, fl_label site) {
  fl_fail("FLANG_BUILTIN_ARGS", site, "a word cannot be moved by %s bits", count);
  return true;
}

bool fl_number_need_count(double count, double greatest, fl_label site) {
  if (fl_in_range(count, 0, greatest) && !isinf(count)) return false;
  return refuse_count(fl_spell_number(count, (fl_digits){0}), site);
}

bool fl_word_need_count(int type, uint64_t count, double greatest, fl_label site) {
  if (!fl_is_negative(type, count) && (double)count <= greatest) return false;
  return refuse_count(fl_spell_word(type, count, (fl_digits){0}), site);
}
