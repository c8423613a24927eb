#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "number.h"
#include "text.h"

FL_PER_THREAD bool fl_failed;
FL_PER_THREAD uintptr_t fl_stack_floor;
FL_PER_THREAD bool fl_stack_ran_out;
/* For the message: a call knows only the depth that is left. */
static FL_PER_THREAD int depth_limit;
static FL_PER_THREAD fl_label failed_code;
static FL_PER_THREAD fl_buffer failed_message;

void fl_fail(fl_label code, fl_label site, const char *format, ...) {
  if (fl_failed) return;
  fl_buffer message = {0};
  va_list operands;
  va_start(operands, format);
  for (; *format; format++) {
    if (*format != '%') {
      fl_write(&message, format, 1);
    } else if (*++format == 's' || *format == 't') {
      fl_text text =
          *format == 's' ? fl_label_text(va_arg(operands, fl_label)) : va_arg(operands, fl_text);
      fl_write(&message, text.bytes, (size_t)text.size);
    } else {
      fl_write_string(&message, fl_spell_number(va_arg(operands, double), (fl_digits){0}));
    }
  }
  va_end(operands);
  /* A file's name cannot start with a slash, so that marks the audit of a proved site. */
  if (*site == '/') {
    code = "FLANG_UNSOUND";
    site++;
  }
  if (*site) {
    fl_write_string(&message, " (at ");
    fl_write_string(&message, site);
    fl_write_string(&message, ")");
  }
  fl_failed = true;
  failed_code = code;
  failed_message = message;
}

void fl_fail_depth(int depth, fl_label function) {
  if (depth > 1) {
    fl_stack_ran_out = true;
    fl_fail("FLANG_RECURSION_LIMIT", "", "calls nest deeper than the stack allows");
  } else if (!*function) {
    fl_fail("FLANG_RECURSION_LIMIT", "", "a value nests deeper than %n", (double)FL_MAX_DEPTH);
  } else {
    fl_fail("FLANG_RECURSION_LIMIT", "",
            "calls nest deeper than the limit of %n, in «%s»; --max-depth sets it, up to %n",
            (double)depth_limit, function, (double)FL_MAX_DEPTH);
  }
}

void fl_fail_steps(fl_meter meter, fl_label function) {
  fl_fail("FLANG_RECURSION_LIMIT", "",
          "the evaluation takes more steps than the limit of %n, in «%s»; --max-steps sets it",
          (double)meter->steps, function);
}

bool fl_take_failure(fl_label *code, fl_buffer *message) {
  if (!fl_failed) return false;
  fl_failed = false;
  *code = failed_code;
  *message = failed_message;
  failed_message = (fl_buffer){0};
  return true;
}

bool fl_catch(fl_text *code) {
  fl_label label;
  fl_buffer message;
  if (fl_failed && strcmp(failed_code, "FLANG_UNSOUND") == 0) return false;
  if (!fl_take_failure(&label, &message)) return false;
  free(message.bytes);
  *code = fl_label_text(label);
  return true;
}

void fl_expect(bool holds, const char *fault) {
  if (holds) return;
  fprintf(stderr, "flang: the caller asked for %s\n", fault);
  abort();
}

fl_meter fl_begin(fl_meter meter, fl_limits defaults, const fl_limits *wanted, size_t stack) {
  fl_limits limits = wanted ? *wanted : defaults;
  int64_t steps = limits.steps ? limits.steps : defaults.steps;
  int64_t depth = limits.depth ? limits.depth : defaults.depth;
  uintptr_t here = (uintptr_t)&limits;
  fl_stack_floor = here > stack ? here - stack : 0;
  fl_stack_ran_out = false;
  steps = steps < 0 ? 0 : steps;
  depth = depth < 0 ? 0 : depth > FL_MAX_DEPTH ? FL_MAX_DEPTH : depth;
  depth_limit = (int)depth;
  *meter = (struct fl_meter){steps, steps, depth_limit};
  return meter;
}

fl_failure *fl_end(void) {
  fl_label code;
  fl_buffer message;
  if (!fl_take_failure(&code, &message)) return NULL;
  fl_write(&message, "", 1);
  fl_failure *failure = fl_resize(NULL, sizeof *failure + message.size);
  *failure = (fl_failure){code, memcpy(failure + 1, message.bytes, message.size)};
  free(message.bytes);
  return failure;
}

void fl_failure_free(fl_failure *failure) { free(failure); }
