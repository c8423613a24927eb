/* Uses the library of shop.flang. The arguments are "api" or "loops", and the size of the long cases. */
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "shop.h"

static fl_text text(const char *string) {
  fl_text result;
  assert(!fl_text_new(string, strlen(string), &result));
  return result;
}

static void fails(fl_failure *failure, const char *code) {
  assert(failure && strcmp(failure->code, code) == 0 && *failure->message);
  fl_failure_free(failure);
}

static void records(void) {
  static const char joined[] = "?\?/\342\200\256\0tea, чай";
  shop_ListLine lines = shop_ListLine_new();
  lines = shop_ListLine_add(lines, shop_Line_new(text("tea, "), 2));
  lines = shop_ListLine_add(lines, shop_Line_new(text("чай"), 3.5));
  shop_Line total;
  assert(!shop_Total(lines, NULL, &total));
  fl_text name = shop_Line_get_int(total);
  assert(name.size == sizeof joined - 1 && memcmp(name.bytes, joined, sizeof joined - 1) == 0);
  assert(shop_Line_get_errno(total) == 5.5);
  shop_Line_release(total);
  shop_ListLine_release(lines);
}

static void variants(double size) {
  shop_Tree tree;
  assert(!shop_Nest(20, shop_ListTree_new(), NULL, &tree));
  assert(shop_Tree_variant(tree) == shop_Tree_Node);
  assert(shop_ListTree_length(shop_Tree_Node_get_children(tree)) == 40);
  shop_Tree_release(tree);
  shop_Chain chain;
  assert(!shop_Links(size, shop_Chain_End_new(), NULL, &chain));
  assert(shop_Chain_Link_get_value(chain) == 1);
  shop_Chain_release(chain);
}

static void failures(void) {
  fl_text result;
  shop_ListString none = shop_ListString_new();
  fails(fl_text_new("\300\200", 2, &result), "FLANG_TYPE");
  fails(shop_Turns(-1, none, NULL, &none), "FLANG_TYPE");
  fails(shop_FailDeep(100, none, NULL, &result), "FLANG_BUILTIN_ARGS");
  fails(shop_FailDeep(100, none, &(fl_limits){.depth = 50}, &result), "FLANG_RECURSION_LIMIT");
  fails(shop_FailDeep(100, none, &(fl_limits){.steps = 50}, &result), "FLANG_RECURSION_LIMIT");
  /* This one starts again on a large stack, with this thread's memory. */
  fails(shop_FailDeep(9000, none, NULL, &result), "FLANG_BUILTIN_ARGS");
  fails(shop_FailDeep(9000, none, &(fl_limits){.stack = 9000}, &result), "FLANG_RECURSION_LIMIT");
}

static void sort(int factor) {
  shop_ListNumber numbers = shop_ListNumber_new(), sorted;
  for (int i = 0; i < 4000; i++) numbers = shop_ListNumber_add(numbers, i * factor % 4000);
  assert(!shop_Sort(numbers, NULL, &sorted));
  for (size_t i = 0; i < 4000; i++) assert(shop_ListNumber_at(sorted, i) == i);
  shop_ListNumber_release(sorted);
  shop_ListNumber_release(numbers);
}

static void turns(double size) {
  shop_ListString queue;
  assert(!shop_Turns(size, shop_ListString_new(), NULL, &queue));
  assert(shop_ListString_length(queue) == 3);
  shop_ListString_release(queue);
}

int main(int count, char **arguments) {
  assert(count == 3);
  double size = atof(arguments[2]);
  if (strcmp(arguments[1], "api") == 0) {
    records();
    variants(size);
    failures();
  } else {
    sort(1237);
    turns(size);
  }
  fl_release_thread();
  return 0;
}
