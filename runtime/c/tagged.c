/* The tagged JSON of the runner protocol. A reader that fails gives what it has, or NULL. */
#include <stdlib.h>

#include "runtime.h"

static fl_value malformed(void) {
  fl_fail("CLI", "", "an argument is not in tagged JSON");
  return NULL;
}

static bool is(fl_value json, int kind) { return json && json->head.tag == kind; }
static fl_value member(fl_value json, fl_label key) {
  return fl_wire_find(json, fl_label_text(key));
}

static fl_value read_number(fl_text digits) {
  double x;
  if (fl_text_same(digits, fl_label_text("NaN"))) return fl_number_to_wire(NAN);
  if (fl_text_same(digits, fl_label_text("Infinity"))) return fl_number_to_wire(HUGE_VAL);
  if (fl_text_same(digits, fl_label_text("-Infinity"))) return fl_number_to_wire(-HUGE_VAL);
  return fl_read_numeral(digits, &x) && !isinf(x) ? fl_number_to_wire(x) : malformed();
}

static fl_value read_fields(fl_value wire, fl_value fields) {
  if (!fields || is(fields, FL_NULL)) return wire;
  if (!is(fields, FL_LIST)) malformed();
  for (int32_t i = 0; !fl_failed && i < fl_length(fields->items); i++) {
    fl_value pair = FL_ITEM(fl_value, fields->items, i);
    bool is_pair = is(pair, FL_LIST) && fl_length(pair->items) == 2;
    fl_value name = is_pair ? FL_HEAD(fl_value, pair->items) : NULL;
    if (!is(name, FL_STRING)) {
      malformed();
    } else if (fl_wire_find(wire, name->text)) {
      fl_fail("FLANG_TYPE", "", "the field %t is given twice", name->text);
    } else {
      fl_wire_put(wire, fl_text_share(name->text), fl_from_tagged(FL_LAST(fl_value, pair->items)));
    }
  }
  return wire;
}

static fl_value read_list(fl_list items) {
  fl_value wire = fl_new_wire(FL_LIST, (fl_text){0});
  wire->items = fl_reserve(fl_length(items), &fl_pointer_layout);
  for (int32_t i = 0; i < fl_length(items); i++) {
    FL_SLOT(fl_value, wire->items, i) = fl_from_tagged(FL_ITEM(fl_value, items, i));
  }
  return wire;
}

fl_value fl_from_tagged(fl_value json) {
  if (is(json, FL_NULL) || is(json, FL_BOOLEAN)) return fl_value_share(json);
  if (!is(json, FL_RECORD) || fl_need_stack()) return malformed();
  int32_t count = fl_length(json->names);
  fl_value v = member(json, "v"), w = member(json, "w"), f = member(json, "f");
  if (count == 2 && is(w, FL_STRING) && is(v, FL_STRING)) {
    fl_value wire = fl_new_wire(FL_WORD, fl_text_share(v->text));
    wire->word = fl_text_share(w->text);
    return wire;
  }
  if (count == (f ? 2 : 1) && is(v, FL_STRING)) {
    return read_fields(fl_new_wire(FL_VARIANT, fl_text_share(v->text)), f);
  }
  if (count != 1) return malformed();
  fl_value only = FL_HEAD(fl_value, json->items);
  if (is(member(json, "n"), FL_STRING)) return read_number(only->text);
  if (is(member(json, "s"), FL_STRING)) return fl_value_share(only);
  if (is(member(json, "l"), FL_LIST)) return read_list(only->items);
  if (is(member(json, "r"), FL_LIST)) return read_fields(fl_new_wire_record(), only);
  return malformed();
}

static void write_text(fl_buffer *out, const char *before, fl_text text) {
  fl_write_string(out, before);
  fl_write_json_string(out, text.bytes, (size_t)text.size);
}

/* All of a scalar, or what comes before the items of another wire. */
static void write_start(fl_buffer *out, fl_value wire) {
  double x = wire->number;
  switch (wire->head.tag) {
  case FL_NULL: fl_write_string(out, "null"); return;
  case FL_BOOLEAN: fl_write_string(out, x != 0 ? "true" : "false"); return;
  case FL_LIST: fl_write_string(out, "{\"l\":["); return;
  case FL_RECORD: fl_write_string(out, "{\"r\":["); return;
  case FL_VARIANT:
    write_text(out, "{\"v\":", wire->text);
    fl_write_string(out, ",\"f\":[");
    return;
  case FL_NUMBER:
    fl_write_string(out, "{\"n\":\"");
    fl_write_string(out, x == 0 && signbit(x) ? "-0" : fl_spell_number(x, (fl_digits){0}));
    fl_write_string(out, "\"");
    break;
  case FL_WORD:
    write_text(out, "{\"w\":", wire->word);
    write_text(out, ",\"v\":", wire->text);
    break;
  default: write_text(out, "{\"s\":", wire->text);
  }
  fl_write_string(out, "}");
}

/* Unfinished wires wait on the heap, since they may nest deeply. */
void fl_write_tagged(fl_buffer *out, fl_value wire) {
  struct {
    fl_value wire;
    intptr_t done;
  } top = {wire, 0};
  fl_buffer waiting = {0};
  write_start(out, wire);
  for (;;) {
    bool has_names = top.wire->head.tag > FL_LIST;
    if (has_names && top.done > 0) fl_write_string(out, "]");
    if (top.done < fl_length(top.wire->items)) {
      if (top.done > 0) fl_write_string(out, ",");
      if (has_names) {
        write_text(out, "[", FL_ITEM(fl_text, top.wire->names, top.done));
        fl_write_string(out, ",");
      }
      fl_value item = FL_ITEM(fl_value, top.wire->items, top.done++);
      fl_write(&waiting, &top, sizeof top);
      top.wire = item;
      top.done = 0;
      write_start(out, item);
      continue;
    }
    if (!fl_wire_is_scalar(top.wire)) fl_write_string(out, "]}");
    if (waiting.size == 0) break;
    memcpy(&top, waiting.bytes + (waiting.size -= sizeof top), sizeof top);
  }
  free(waiting.bytes);
}

fl_text fl_to_tagged(fl_value wire) {
  fl_buffer out = {0};
  fl_write_tagged(&out, wire);
  return fl_take_buffer(out);
}

static void parse(void **places, fl_meter meter) {
  (void)meter;
  fl_value plain = fl_parse_json(*(const char **)places[1], *(size_t *)places[2]);
  fl_value value = fl_from_tagged(plain);
  fl_drop(plain);
  if (fl_failed) {
    fl_drop(value);
  } else {
    *(fl_value *)places[0] = value;
  }
}

fl_failure *fl_value_parse(const char *json, size_t size, fl_value *result) {
  return fl_enter(parse, (void *[]){result, &json, &size}, (fl_limits){0, 0, 0}, NULL);
}
