/* Numbers, and the machine integers that stand for whole ones. No operation may be fused. */
#ifndef FLANG_NUMBER_H
#define FLANG_NUMBER_H

#include <math.h>
#include <string.h>

#include "failure.h"

#if defined(__clang__) || !defined(__GNUC__)
#pragma STDC FP_CONTRACT OFF
#elif !defined(__STRICT_ANSI__)
#pragma GCC optimize("fp-contract=off")
#endif

#define FL_LARGEST_EXACT INT64_C(9007199254740991)

FL_INLINE uint64_t fl_bits(double x) {
  uint64_t bits;
  memcpy(&bits, &x, sizeof bits);
  return bits;
}

FL_INLINE bool fl_is_whole(double x) { return fabs(x) < 0x1p53 ? (int64_t)x == x : !isnan(x); }

/* A product, a quotient or a remainder is never -0. The raw ones may be. */
FL_INLINE double fl_raw_times(double a, double b) { return a * b; }
FL_INLINE double fl_raw_divide(double a, double b) { return a / b; }
FL_INLINE double fl_number_plus(double a, double b) { return a + b; }
FL_INLINE double fl_number_minus(double a, double b) { return a - b; }
FL_INLINE double fl_number_times(double a, double b) { return a * b + 0.0; }
FL_INLINE double fl_number_divide(double a, double b) { return a / b + 0.0; }
FL_INLINE double fl_percent(double rate, double amount) { return rate / 100 * amount + 0.0; }

FL_INLINE double fl_number_modulo(double a, double b) {
  if (fabs(a) < 0x1p63 && b >= 1 && b < 0x1p63 && (int64_t)a == a && (int64_t)b == b) {
    return (double)((int64_t)a % (int64_t)b);
  }
  return fmod(a, b) + 0.0;
}

FL_INLINE double fl_choose(bool condition, double a, double b) { return condition ? a : b; }

FL_INLINE bool fl_number_less(double a, double b) { return a < b; }
FL_INLINE bool fl_number_at_most(double a, double b) { return a <= b; }
FL_INLINE bool fl_number_greater(double a, double b) { return a > b; }
FL_INLINE bool fl_number_at_least(double a, double b) { return a >= b; }

/* NaN equals NaN, and 0 is not -0. */
FL_INLINE bool fl_number_same(double a, double b) {
  return fl_bits(a) == fl_bits(b) || (isnan(a) && isnan(b));
}

FL_INLINE bool fl_in_range(double x, double low, double high) {
  return x >= low && x <= high && fl_is_whole(x);
}

FL_INLINE int64_t fl_whole_plus(int64_t a, int64_t b) { return a + b; }
FL_INLINE int64_t fl_whole_minus(int64_t a, int64_t b) { return a - b; }
FL_INLINE int64_t fl_whole_times(int64_t a, int64_t b) { return a * b; }
FL_INLINE int64_t fl_whole_divide(int64_t a, int64_t b) { return a / b; }
FL_INLINE int64_t fl_whole_modulo(int64_t a, int64_t b) { return a % b; }
FL_INLINE bool fl_whole_less(int64_t a, int64_t b) { return a < b; }
FL_INLINE bool fl_whole_at_most(int64_t a, int64_t b) { return a <= b; }
FL_INLINE bool fl_whole_greater(int64_t a, int64_t b) { return a > b; }
FL_INLINE bool fl_whole_at_least(int64_t a, int64_t b) { return a >= b; }

/* The equality of booleans, integers, nulls and tags. */
FL_INLINE bool fl_same_bits(uint64_t a, uint64_t b) { return a == b; }

/* The sum or the product that doubles would give. */
FL_INLINE int64_t fl_rounded(int64_t sum) {
  return FL_RARELY(sum > FL_LARGEST_EXACT || sum < -FL_LARGEST_EXACT) ? (int64_t)(double)sum : sum;
}

/* A machine integer can pack any double: see self/ir/core/number-operation.flang. Each routine is
   quick on whole numbers that are small enough, and leaves any others to doubles. */
FL_COLD int64_t fl_pack_rare(double x);
FL_COLD double fl_unpack_rare(int64_t n);

FL_INLINE int64_t fl_pack(double x) {
  bool is_plain = fabs(x) <= 0x1p53 && fl_bits((double)(int64_t)x) == fl_bits(x);
  return FL_RARELY(!is_plain) ? fl_pack_rare(x) : (int64_t)x;
}

FL_INLINE double fl_unpack(int64_t n) {
  return FL_RARELY(n > FL_LARGEST_EXACT || n < -FL_LARGEST_EXACT) ? fl_unpack_rare(n) : (double)n;
}

/* What doubles make of a counter, which passes 2^53 by 1 at most. */
FL_INLINE int64_t fl_capped(int64_t n) { return n > FL_LARGEST_EXACT ? FL_LARGEST_EXACT + 1 : n; }

/* Whether both are within 2^52 of zero. */
FL_INLINE bool fl_are_small(int64_t a, int64_t b) {
  const uint64_t half = UINT64_C(1) << 52;
  return (((uint64_t)a + half) | ((uint64_t)b + half)) >> 53 == 0;
}

FL_INLINE bool fl_can_multiply(int64_t a, int64_t b) {
  double x = (double)a, y = (double)b;
  return (x * x + 1) * (y * y + 1) < 0x1p105;
}

FL_INLINE bool fl_can_divide(int64_t a, int64_t b) {
  return ((uint64_t)a | ((uint64_t)b - 1)) >> 53 == 0;
}

#define FL_CHECKED_ARITHMETIC(name, is_quick, quick)                                               \
  FL_COLD int64_t fl_rare_##name(int64_t a, int64_t b);                                            \
  FL_INLINE int64_t fl_checked_##name(int64_t a, int64_t b) {                                      \
    return FL_RARELY(!(is_quick)) ? fl_rare_##name(a, b) : (quick);                                \
  }

FL_CHECKED_ARITHMETIC(plus, fl_are_small(a, b), a + b)
FL_CHECKED_ARITHMETIC(minus, fl_are_small(a, b), a - b)
FL_CHECKED_ARITHMETIC(times, fl_can_multiply(a, b), (a * b))
FL_CHECKED_ARITHMETIC(divide, fl_can_divide(a, b) && a % b == 0, a / b)
FL_CHECKED_ARITHMETIC(modulo, fl_can_divide(a, b), a % b)

FL_INLINE bool fl_checked_less(int64_t a, int64_t b) {
  return FL_RARELY(!fl_are_small(a, b)) ? fl_unpack_rare(a) < fl_unpack_rare(b) : a < b;
}

FL_INLINE bool fl_checked_at_most(int64_t a, int64_t b) {
  return FL_RARELY(!fl_are_small(a, b)) ? fl_unpack_rare(a) <= fl_unpack_rare(b) : a <= b;
}

FL_INLINE bool fl_checked_greater(int64_t a, int64_t b) { return fl_checked_less(b, a); }
FL_INLINE bool fl_checked_at_least(int64_t a, int64_t b) { return fl_checked_at_most(b, a); }

FL_COLD void fl_fail_measure(double current, double next, fl_label call, fl_label site);

FL_INLINE bool fl_need_fall(double current, double next, fl_label call, fl_label site) {
  bool holds = next < current;
  if (FL_RARELY(!holds)) fl_fail_measure(current, next, call, site);
  return !holds;
}

FL_INLINE bool fl_need_countdown(double current, double next, fl_label call, fl_label site) {
  bool holds = next < current && next >= 0 && fl_is_whole(next);
  if (FL_RARELY(!holds)) fl_fail_measure(current, next, call, site);
  return !holds;
}

/* Room for any number or word. */
typedef char fl_digits[48];

/* As ECMAScript does. The result may lie in `room`. */
const char *fl_spell_number(double x, fl_digits room);
fl_text fl_number_to_text(double x);

/* False if the text is no decimal numeral. One that is too large gives an infinity. */
bool fl_read_numeral(fl_text text, double *x);
double fl_to_number(fl_text text);
fl_text fl_numeral_fault(fl_text text);
bool fl_need_numeral(fl_text text, fl_label site);

#endif
