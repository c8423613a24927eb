#include <stdlib.h>

#include "runtime.h"

static const fl_layout wire_layout = {
    sizeof(struct fl_wire), 4,
    (const size_t[]){offsetof(struct fl_wire, text.store), offsetof(struct fl_wire, word.store),
                     offsetof(struct fl_wire, items.array), offsetof(struct fl_wire, names.array)}};

fl_value fl_new_wire(int kind, fl_text text) {
  fl_value wire = fl_new(&wire_layout, sizeof *wire, kind);
  *wire = (struct fl_wire){.head = wire->head, .text = text};
  return wire;
}

fl_value fl_value_share(fl_value value) {
  fl_share(value);
  return value;
}

void fl_value_release(fl_value value) { fl_drop(value); }

fl_value fl_wire_put(fl_value wire, fl_text name, fl_value value) {
  wire->names = fl_add(wire->names, &fl_text_layout, 0);
  FL_LAST(fl_text, wire->names) = name;
  wire->items = fl_add(wire->items, &fl_pointer_layout, 0);
  FL_LAST(fl_value, wire->items) = value;
  return wire;
}

fl_value fl_wire_with(fl_value wire, fl_label name, fl_value value) {
  return fl_wire_put(wire, fl_label_text(name), value);
}

fl_value fl_wire_find(fl_value wire, fl_text name) {
  for (int32_t i = 0; i < fl_length(wire->names); i++) {
    if (fl_text_same(FL_ITEM(fl_text, wire->names, i), name)) {
      return FL_ITEM(fl_value, wire->items, i);
    }
  }
  return NULL;
}

static fl_value scalar(int kind, double number) {
  fl_value wire = fl_new_wire(kind, (fl_text){0});
  wire->number = number;
  return wire;
}

fl_value fl_null_to_wire(fl_null value) { return (void)value, scalar(FL_NULL, 0); }
fl_value fl_boolean_to_wire(bool value) { return scalar(FL_BOOLEAN, value); }
fl_value fl_number_to_wire(double value) { return scalar(FL_NUMBER, value); }
fl_value fl_text_to_wire(fl_text value) { return fl_new_wire(FL_STRING, fl_text_share(value)); }
fl_value fl_new_wire_record(void) { return fl_new_wire(FL_RECORD, (fl_text){0}); }
fl_value fl_new_wire_variant(fl_label name) { return fl_new_wire(FL_VARIANT, fl_label_text(name)); }

fl_value fl_word_to_wire(int type, uint64_t value) {
  fl_value wire = fl_new_wire(FL_WORD, fl_word_to_text(type, value));
  wire->word = fl_label_text(fl_word_name(type));
  return wire;
}

fl_value fl_list_to_wire(fl_list items) {
  fl_value wire = fl_new_wire(FL_LIST, (fl_text){0});
  fl_share(items.array);
  wire->items = items;
  return wire;
}

static bool need_kind(fl_value wire, int kind, fl_label place) {
  static const fl_label kinds[] = {"null",   "a boolean", "a number", "a string",
                                   "a word", "a list",    "a record", "a variant"};
  if (wire->head.tag == kind) return false;
  fl_fail("FLANG_TYPE", "", "%s: expected %s, got %s", place, kinds[kind], kinds[wire->head.tag]);
  return true;
}

fl_null fl_null_from_wire(fl_value wire, fl_label place) {
  need_kind(wire, FL_NULL, place);
  return 0;
}

bool fl_boolean_from_wire(fl_value wire, fl_label place) {
  return !need_kind(wire, FL_BOOLEAN, place) && wire->number != 0;
}

double fl_number_from_wire(fl_value wire, fl_label place) {
  return need_kind(wire, FL_NUMBER, place) ? 0 : wire->number;
}

fl_text fl_text_from_wire(fl_value wire, fl_label place) {
  return need_kind(wire, FL_STRING, place) ? (fl_text){0} : fl_text_share(wire->text);
}

fl_text fl_wire_variant(fl_value wire, fl_label place) {
  return need_kind(wire, FL_VARIANT, place) ? (fl_text){0} : fl_text_share(wire->text);
}

fl_list fl_list_from_wire(fl_value wire, fl_label place) {
  if (need_kind(wire, FL_LIST, place)) return (fl_list){0};
  fl_share(wire->items.array);
  return wire->items;
}

uint64_t fl_word_from_wire(int type, fl_value wire, fl_label place) {
  if (need_kind(wire, FL_WORD, place)) return 0;
  fl_text digits = wire->text;
  bool is_negative = fl_begins_with(digits, FL_LITERAL("-", 1));
  if (is_negative || fl_begins_with(digits, FL_LITERAL("+", 1))) digits = fl_text_tail(digits);
  bool is_word = digits.size > 0 && fl_text_same(wire->word, fl_label_text(fl_word_name(type)));
  uint64_t size = 0;
  for (int32_t i = 0; is_word && i < digits.size; i++) {
    unsigned digit = (unsigned)(digits.bytes[i] - '0');
    is_word = digit <= 9 && size <= (UINT64_MAX - digit) / 10;
    size = 10 * size + digit;
  }
  if (is_word && fl_word_fits(type, is_negative, size)) return is_negative ? -size : size;
  fl_fail("FLANG_TYPE", "", "%s: expected %s, got %t %t", place, fl_word_name(type), wire->word,
          wire->text);
  return 0;
}

fl_value fl_wire_field(fl_value wire, fl_label name, fl_label place) {
  fl_value found = fl_wire_find(wire, fl_label_text(name));
  if (!found) fl_fail("FLANG_TYPE", "", "%s is missing", place);
  return fl_value_share(found);
}

bool fl_need_record(fl_value wire, fl_label place, const fl_label *names) {
  return need_kind(wire, FL_RECORD, place) || fl_need_fields(wire, place, names);
}

bool fl_need_fields(fl_value wire, fl_label place, const fl_label *names) {
  for (int32_t i = 0; i < fl_length(wire->names); i++) {
    fl_text name = FL_ITEM(fl_text, wire->names, i);
    const fl_label *known = names;
    while (*known && !fl_text_same(name, fl_label_text(*known))) known++;
    if (!*known) {
      fl_fail("FLANG_TYPE", "", "%s: its type has no field %t", place, name);
      return true;
    }
  }
  return false;
}

bool fl_wire_has(fl_value wire, fl_label name) { return fl_wire_find(wire, fl_label_text(name)); }
bool fl_wire_is_null(fl_value wire) { return wire->head.tag == FL_NULL; }
bool fl_wire_is_scalar(fl_value wire) { return wire->head.tag < FL_LIST; }

/* The order of fields does not count. Pairs wait on the heap, since wires may nest deeply. */
bool fl_wire_same(fl_value a, fl_value b) {
  fl_buffer waiting = {0};
  bool is_same;
  for (;;) {
    is_same = b && a->head.tag == b->head.tag && fl_number_same(a->number, b->number) &&
              fl_text_same(a->text, b->text) && fl_text_same(a->word, b->word) &&
              fl_length(a->items) == fl_length(b->items);
    for (int32_t i = 0; is_same && i < fl_length(a->items); i++) {
      fl_value other = a->head.tag == FL_LIST ? FL_ITEM(fl_value, b->items, i)
                                              : fl_wire_find(b, FL_ITEM(fl_text, a->names, i));
      fl_write(&waiting, (fl_value[]){FL_ITEM(fl_value, a->items, i), other}, 2 * sizeof a);
    }
    if (!is_same || waiting.size == 0) break;
    memcpy(&b, waiting.bytes + (waiting.size -= sizeof b), sizeof b);
    memcpy(&a, waiting.bytes + (waiting.size -= sizeof a), sizeof a);
  }
  free(waiting.bytes);
  return is_same;
}

fl_text fl_wire_to_text(fl_value wire) {
  switch (wire->head.tag) {
  case FL_NULL: return fl_null_to_text(0);
  case FL_BOOLEAN: return fl_boolean_to_text(wire->number != 0);
  case FL_NUMBER: return fl_number_to_text(wire->number);
  default: return fl_text_share(wire->text);
  }
}
