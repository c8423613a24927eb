#include <pthread.h>
#include <stdio.h>

#include "depth.h"

static void *use(void *unused) {
  double wide = 0, links = 0;
  depth_Chain chain;
  if (depth_Wide(199999, NULL, &wide) || depth_Build(199999, NULL, &chain)) return unused;
  if (depth_Links(chain, NULL, &links)) return unused;
  depth_Chain_release(chain);
  fl_failure *failure = depth_Count(200000, NULL, &wide);
  printf("%.0f %.0f %s\n", wide, links, failure->message);
  fl_failure_free(failure);
  fl_release_thread();
  return unused;
}

/* The caller has as little stack as a thread of macOS. */
int main(void) {
  pthread_attr_t small;
  pthread_t thread;
  return pthread_attr_init(&small) || pthread_attr_setstacksize(&small, 512 << 10) ||
         pthread_create(&thread, &small, use, NULL) || pthread_join(thread, NULL);
}
