/* Stacks that outlast the limit of depth. */
#ifndef FLANG_STACK_H
#define FLANG_STACK_H

#include "failure.h"

/* Does the work on a new thread, tells it how many bytes of stack it may use, and waits for it.
   False if no thread can start. */
bool fl_on_large_stack(void (*work)(void *data, size_t stack), void *data);

/* Calls a function of the API, given the addresses of its arguments and of its result. */
typedef void fl_call(void **places, fl_meter meter);

/* Makes a call from outside. */
fl_failure *fl_enter(fl_call *call, void **places, fl_limits defaults, const fl_limits *wanted);

#endif
