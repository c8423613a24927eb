/* Threads are POSIX's. Where there are none, a call has only its caller's stack. */
#define _POSIX_C_SOURCE 200809L

#include "stack.h"

#if defined(__unix__) || defined(__APPLE__)
#include <pthread.h>

enum { CALLERS_STACK = 256 << 10 };

/* Stack that is never touched costs nothing, except under a memory checker. */
#ifdef FLANG_MALLOC
static const size_t largest_stack = (size_t)1 << 28;
#else
static const size_t largest_stack = (size_t)1 << (sizeof(size_t) > 4 ? 33 : 28);
#endif

typedef struct {
  void (*work)(void *data, size_t stack);
  void *data;
  size_t size;
} job;

static void *start(void *argument) {
  job *j = argument;
  /* The rest of the stack is for what runs between two tests of it. */
  j->work(j->data, j->size - j->size / 8);
  return NULL;
}

bool fl_on_large_stack(void (*work)(void *data, size_t stack), void *data) {
  for (job j = {work, data, largest_stack}; j.size >= 1 << 23; j.size /= 2) {
    pthread_attr_t attributes;
    pthread_t thread;
    if (pthread_attr_init(&attributes) != 0) break;
    bool started = pthread_attr_setstacksize(&attributes, j.size) == 0 &&
                   pthread_create(&thread, &attributes, start, &j) == 0;
    pthread_attr_destroy(&attributes);
    if (started) return pthread_join(thread, NULL) == 0;
  }
  return false;
}
#else
enum { CALLERS_STACK = 768 << 10 };

bool fl_on_large_stack(void (*work)(void *data, size_t stack), void *data) {
  (void)work, (void)data;
  return false;
}
#endif

typedef struct {
  fl_call *call;
  void **places;
  fl_limits defaults;
  const fl_limits *wanted;
  fl_heap heap;
  fl_failure *failure;
} retry;

/* The caller's heap comes along, so the result belongs to the caller's thread. */
static void call_again(void *data, size_t stack) {
  retry *r = data;
  fl_swap_heap(&r->heap);
  r->call(r->places, fl_begin(&(struct fl_meter){0}, r->defaults, r->wanted, stack));
  fl_failure_free(r->failure);
  r->failure = fl_end();
  fl_release_constants();
  fl_swap_heap(&r->heap);
}

/* Most calls are shallow, and a thread costs far more than one of those. A call has no effects, so
   one that proves deep can start again. */
fl_failure *fl_enter(fl_call *call, void **places, fl_limits defaults, const fl_limits *wanted) {
  size_t granted = wanted ? wanted->stack : 0;
  call(places,
       fl_begin(&(struct fl_meter){0}, defaults, wanted, granted ? granted : CALLERS_STACK));
  if (granted || !fl_stack_ran_out) return fl_end();
  retry r = {call, places, defaults, wanted, {NULL, {0}}, fl_end()};
  fl_swap_heap(&r.heap);
  fl_on_large_stack(call_again, &r);
  fl_swap_heap(&r.heap);
  return r.failure;
}
