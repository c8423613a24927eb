/* The runner protocol. It needs POSIX, for getline and a large stack. */
#define _POSIX_C_SOURCE 200809L

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "runtime.h"

typedef struct {
  const fl_program *program;
  size_t stack;
  int status;
} server;

static const char request_form[] = "a request is an object: \"fn\" is a string, \"args\" an array, "
                                   "\"steps\" and \"depth\" digits in strings";

static bool is(fl_value json, int kind) { return json && json->head.tag == kind; }

/* Lends a member of the request. A null one counts as absent. */
static fl_value member(fl_value request, fl_label key, int kind) {
  fl_value found = fl_wire_find(request, fl_label_text(key));
  if (found && !is(found, FL_NULL) && !is(found, kind))
    return fl_fail("CLI", "", "%s", request_form), NULL;
  return is(found, kind) ? found : NULL;
}

static int64_t limit(fl_value request, fl_label key, int64_t otherwise) {
  fl_value given = member(request, key, FL_STRING);
  if (!given) return otherwise;
  fl_digits digits = {0};
  char *end = digits;
  if (given->text.size > 0 && (size_t)given->text.size < sizeof digits) {
    memcpy(digits, given->text.bytes, (size_t)given->text.size);
  }
  errno = 0;
  int64_t value =
      *digits == '-' || (*digits >= '0' && *digits <= '9') ? strtoll(digits, &end, 10) : 0;
  fl_need(errno == 0 && end > digits && end - digits == given->text.size, "CLI", request_form, "");
  /* To fl_begin, 0 would mean the default. */
  return value == 0 ? -1 : value;
}

static const fl_entry *named(const fl_entry *entry, fl_text name) {
  while (entry->call && !fl_text_same(fl_label_text(entry->name), name)) entry++;
  return entry->call ? entry : NULL;
}

static const fl_entry *entry_for(const fl_program *program, fl_value name, fl_value example) {
  for (int i = 0; example && program->examples[i].call; i++) {
    if (i == example->number) return &program->examples[i];
  }
  if (fl_need(name, "CLI", "the request has no \"fn\"", "")) return NULL;
  const fl_entry *entry = named(program->functions, name->text);
  if (!entry) fl_fail("FLANG_UNKNOWN_NAME", "", "there is no function «%t»", name->text);
  return entry;
}

/* Takes the arguments, and calls the entry unless the request has failed already. */
static fl_value invoke(const server *s, const fl_entry *entry, fl_list arguments,
                       fl_limits limits) {
  fl_meter meter = fl_begin(&(struct fl_meter){0}, *s->program->limits, &limits, s->stack);
  fl_value result = fl_failed ? NULL : entry->call(arguments, meter);
  fl_drop(arguments.array);
  return result;
}

static void call(const server *s, fl_value request, fl_buffer *reply) {
  fl_need(is(request, FL_RECORD) || is(request, FL_NULL), "CLI", request_form, "");
  fl_value name = member(request, "fn", FL_STRING), example = member(request, "example", FL_NUMBER);
  fl_value given = member(request, "args", FL_LIST);
  fl_limits limits = *s->program->limits;
  limits.steps = limit(request, "steps", limits.steps);
  limits.depth = limit(request, "depth", limits.depth);
  fl_need(!example || fl_is_whole(example->number), "CLI", request_form, "");
  const fl_entry *entry = entry_for(s->program, name, example);
  fl_list arguments = fl_reserve(given ? fl_length(given->items) : 0, &fl_pointer_layout);
  for (int32_t i = 0; i < arguments.hi; i++) {
    FL_SLOT(fl_value, arguments, i) = fl_from_tagged(FL_ITEM(fl_value, given->items, i));
  }
  fl_value result = invoke(s, entry, arguments, limits);
  if (fl_failed) return;
  fl_write_string(reply, "{\"ok\":true,\"value\":");
  fl_write_tagged(reply, result);
  fl_write_string(reply, "}");
  fl_drop(result);
}

static int by_key(const void *a, const void *b) {
  fl_value left = *(const fl_value *)a, right = *(const fl_value *)b;
  return (int)fl_compare(FL_HEAD(fl_value, left->items)->text,
                         FL_HEAD(fl_value, right->items)->text);
}

/* The scheduler takes the request as a list of keys and values, and gives the whole reply. */
static void run(const server *s, fl_value request, fl_buffer *reply) {
  fl_value settings = fl_new_wire(FL_LIST, (fl_text){0});
  int32_t count = fl_length(request->names);
  settings->items = fl_reserve(count, &fl_pointer_layout);
  for (int32_t i = 0; i < count; i++) {
    fl_value value = FL_ITEM(fl_value, request->items, i), setting = fl_new_wire_record();
    fl_need(is(value, FL_STRING), "CLI", "every value in a request for a run is a string", "");
    fl_wire_with(setting, "key", fl_text_to_wire(FL_ITEM(fl_text, request->names, i)));
    FL_SLOT(fl_value, settings->items, i) =
        fl_wire_with(setting, "value", fl_text_to_wire(value->text));
  }
  qsort(fl_first(settings->items, sizeof settings), (size_t)count, sizeof settings, by_key);
  const fl_entry *service = named(s->program->services, fl_label_text("run"));
  fl_need(service, "FLANG_PROCESS", "the program has no processes", "");
  fl_list arguments = fl_reserve(1, &fl_pointer_layout);
  FL_HEAD(fl_value, arguments) = settings;
  fl_value result = invoke(s, service, arguments, (fl_limits){INT64_MAX, FL_MAX_DEPTH, 0});
  if (fl_failed) return;
  fl_write(reply, result->text.bytes, (size_t)result->text.size);
  fl_drop(result);
}

static void answer(const server *s, const char *line, size_t size) {
  fl_buffer reply = {0}, message;
  fl_label code;
  fl_begin(&(struct fl_meter){0}, *s->program->limits, NULL, s->stack);
  fl_value request = fl_parse_json(line, size);
  if (!fl_need(request, "CLI", "the request is not JSON", "")) {
    (fl_wire_has(request, "run") ? run : call)(s, request, &reply);
  }
  fl_drop(request);
  if (fl_take_failure(&code, &message)) {
    fl_write_string(&reply, "{\"ok\":false,\"code\":");
    fl_write_json_string(&reply, code, strlen(code));
    fl_write_string(&reply, ",\"message\":");
    fl_write_json_string(&reply, message.bytes, message.size);
    fl_write_string(&reply, "}");
    free(message.bytes);
  }
  fl_write_string(&reply, "\n");
  fwrite(reply.bytes, 1, reply.size, stdout);
  free(reply.bytes);
}

static void serve(void *argument, size_t stack) {
  server *s = argument;
  s->stack = stack;
  char *line = NULL;
  size_t capacity = 0;
  for (ssize_t size; fflush(stdout) == 0 && (size = getline(&line, &capacity, stdin)) > 0;) {
    size_t start = strncmp(line, "\357\273\277", 3) == 0 ? 3 : 0;
    start += strspn(line + start, " \t\n\v\f\r");
    if (start < (size_t)size) answer(s, line + start, (size_t)size - start);
  }
  s->status = !feof(stdin) || ferror(stdout);
  if (s->status) perror("flang");
  free(line);
  fl_release_thread();
}

int fl_serve(const fl_program *program) {
  server s = {program, 0, 0};
  if (!fl_on_large_stack(serve, &s)) fl_out_of_memory();
  return s.status;
}
