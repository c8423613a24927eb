/* Machine words. A routine is told the type as its bits, negated if it is signed, and takes each
   word widened to 64 bits; its caller narrows the result. Arithmetic wraps, and guards say if it
   would. */
#ifndef FLANG_WORD_H
#define FLANG_WORD_H

#include "number.h"

#define FL_WORD_ROUTINE(result, name, formula)                                                     \
  FL_INLINE result fl_word_##name(int type, uint64_t a, uint64_t b) {                              \
    (void)type;                                                                                    \
    return formula;                                                                                \
  }

FL_INLINE unsigned fl_word_bits(int type) { return (unsigned)(type < 0 ? -type : type); }
FL_INLINE uint64_t fl_word_mask(int type) { return UINT64_MAX >> (64 - fl_word_bits(type)); }
FL_INLINE bool fl_is_negative(int type, uint64_t a) { return type < 0 && a >> 63; }
FL_INLINE uint64_t fl_magnitude(int type, uint64_t a) { return fl_is_negative(type, a) ? -a : a; }

FL_WORD_ROUTINE(uint64_t, plus, a + b)
FL_WORD_ROUTINE(uint64_t, minus, a - b)
FL_WORD_ROUTINE(uint64_t, times, (a * b))
FL_WORD_ROUTINE(uint64_t, bit_and, (a & b))
FL_WORD_ROUTINE(uint64_t, bit_or, a | b)
FL_WORD_ROUTINE(uint64_t, bit_xor, a ^ b)
FL_WORD_ROUTINE(uint64_t, shift_left, b < 64 ? a << b : 0)
FL_WORD_ROUTINE(bool, less, type < 0 ? (int64_t)a < (int64_t)b : a < b)
FL_WORD_ROUTINE(bool, greater, fl_word_less(type, b, a))
FL_WORD_ROUTINE(bool, at_most, !fl_word_less(type, b, a))
FL_WORD_ROUTINE(bool, at_least, !fl_word_less(type, a, b))

FL_INLINE uint64_t fl_word_bit_not(int type, uint64_t a) { return (void)type, ~a; }

FL_INLINE uint64_t fl_word_divide(int type, uint64_t a, uint64_t b) {
  uint64_t size = fl_magnitude(type, a) / fl_magnitude(type, b);
  return fl_is_negative(type, a ^ b) ? -size : size;
}

FL_INLINE uint64_t fl_word_modulo(int type, uint64_t a, uint64_t b) {
  uint64_t size = fl_magnitude(type, a) % fl_magnitude(type, b);
  return fl_is_negative(type, a) ? -size : size;
}

FL_INLINE uint64_t fl_word_high_product(int type, uint64_t a, uint64_t b) {
  if (fl_word_bits(type) < 64) return a * b >> fl_word_bits(type);
  uint64_t a0 = a & UINT32_MAX, a1 = a >> 32, b0 = b & UINT32_MAX, b1 = b >> 32;
  uint64_t middle = a1 * b0 + (a0 * b0 >> 32);
  return a1 * b1 + (middle >> 32) + ((a0 * b1 + (middle & UINT32_MAX)) >> 32);
}

FL_INLINE uint64_t fl_word_shift_right(int type, uint64_t a, uint64_t count) {
  uint64_t sign = fl_is_negative(type, a) ? UINT64_MAX : 0;
  return count < 64 ? ((a ^ sign) >> count) ^ sign : sign;
}

FL_INLINE uint64_t fl_word_rotate_left(int type, uint64_t a, uint64_t count) {
  unsigned bits = fl_word_bits(type);
  a &= fl_word_mask(type);
  return a << (count % bits) | a >> (-count % bits);
}

FL_WORD_ROUTINE(uint64_t, rotate_right, fl_word_rotate_left(type, a, -b))

/* A whole number that some word holds. */
FL_INLINE uint64_t fl_number_bits(double x) { return x < 0 ? (uint64_t)(int64_t)x : (uint64_t)x; }

/* A count modulo 2^64. A double of that size or more is a multiple of every width. */
FL_INLINE uint64_t fl_turns(double count) { return count < 0x1p64 ? fl_number_bits(count) : 0; }

/* Whether the type has a value of this sign and size. */
bool fl_word_fits(int type, bool is_negative, uint64_t size);
fl_label fl_word_name(int type);
const char *fl_spell_word(int type, uint64_t a, fl_digits room);
fl_text fl_word_to_text(int type, uint64_t a);

bool fl_need_plus(int type, uint64_t a, uint64_t b, fl_label site);
bool fl_need_minus(int type, uint64_t a, uint64_t b, fl_label site);
bool fl_need_times(int type, uint64_t a, uint64_t b, fl_label site);
bool fl_need_divide(int type, uint64_t a, uint64_t b, fl_label site);
bool fl_need_modulo(int type, uint64_t a, uint64_t b, fl_label site);

/* A target of 0 is `number`. */
bool fl_number_need_conversion(double x, int target, fl_label site);
bool fl_word_need_conversion(int type, uint64_t a, int target, fl_label site);

bool fl_number_need_count(double count, double greatest, fl_label site);
bool fl_word_need_count(int type, uint64_t count, double greatest, fl_label site);

#endif
