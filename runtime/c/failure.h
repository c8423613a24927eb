/* Failures and limits. A failure sets a flag; each function then frees what it owns, and returns.
 */
#ifndef FLANG_FAILURE_H
#define FLANG_FAILURE_H

#include "memory.h"

/* A string that lasts as long as the program. One that holds a NUL starts with its size in decimal,
   between two bytes of 1; fl_label_text reads both kinds. */
typedef const char *fl_label;

extern FL_PER_THREAD bool fl_failed;
#define FL_FAILED FL_RARELY(fl_failed)

/* In the format, %s is an fl_label, %t an fl_text and %n a double. The first failure stands. */
FL_COLD void fl_fail(fl_label code, fl_label site, const char *format, ...);

/* Ends the failure, if there is one that a supervisor may see, and gives its code. */
bool fl_catch(fl_text *code);

/* Ends the failure, if there is one, and gives its code and its message. */
bool fl_take_failure(fl_label *code, fl_buffer *message);

/* Stops the program if the caller of an API has broken a rule of it. */
void fl_expect(bool holds, const char *fault);

typedef struct fl_meter {
  int64_t left, steps;
  int depth;
} * fl_meter;

enum { FL_MAX_DEPTH = 1000000 };

/* The stack, which grows down, is too deep below this address. */
extern FL_PER_THREAD uintptr_t fl_stack_floor;

/* Whether the last call from outside has met that floor. */
extern FL_PER_THREAD bool fl_stack_ran_out;

/* These stand around a call from outside, which may use `stack` more bytes of this thread's. */
fl_meter fl_begin(fl_meter meter, fl_limits defaults, const fl_limits *wanted, size_t stack);
fl_failure *fl_end(void);

FL_INLINE bool fl_need(bool holds, fl_label code, fl_label message, fl_label site) {
  if (FL_RARELY(!holds)) fl_fail(code, site, "%s", message);
  return !holds;
}

FL_INLINE bool fl_stack_is_full(void) {
#if defined(__GNUC__)
  return (uintptr_t)__builtin_frame_address(0) < fl_stack_floor;
#else
  char here;
  return (uintptr_t)&here < fl_stack_floor;
#endif
}

/* A walk over a value has no function's name. */
FL_COLD void fl_fail_depth(int depth, fl_label function);
FL_COLD void fl_fail_steps(fl_meter meter, fl_label function);

FL_INLINE bool fl_deeper(int depth, fl_label function) {
  if (!FL_RARELY(depth <= 1 || fl_stack_is_full())) return false;
  fl_fail_depth(depth, function);
  return true;
}

/* The guard of a recursion that counts no depth. */
FL_INLINE bool fl_need_stack(void) { return fl_deeper(FL_MAX_DEPTH, ""); }

FL_INLINE bool fl_step(fl_meter meter, fl_label function) {
  if (!FL_RARELY(--meter->left < 0)) return false;
  fl_fail_steps(meter, function);
  return true;
}

FL_INLINE fl_meter fl_fresh_meter(fl_meter old, fl_meter fresh) {
  *fresh = (struct fl_meter){old->steps, old->steps, old->depth};
  return fresh;
}

FL_INLINE fl_meter fl_turn_meter(double steps, fl_meter fresh) {
  *fresh = (struct fl_meter){steps < 0x1p53 ? (int64_t)steps : INT64_C(1) << 53, 1000000, 10000};
  return fresh;
}

FL_INLINE int fl_full_depth(fl_meter meter) { return meter->depth; }
FL_INLINE bool fl_is_spent(fl_meter meter) { return meter->left < 0; }

#endif
