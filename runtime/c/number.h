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

/* The sum that doubles would give. */
FL_INLINE int64_t fl_rounded(int64_t sum) {
  return FL_RARELY(sum > FL_LARGEST_EXACT || sum < -FL_LARGEST_EXACT) ? (int64_t)(double)sum : sum;
}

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
