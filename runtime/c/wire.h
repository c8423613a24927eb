/* Untyped values on their way in or out. A routine that reads one sets fl_failed, with FLANG_TYPE,
   if it is of another kind, and names the place that it was given. */
#ifndef FLANG_WIRE_H
#define FLANG_WIRE_H

#include "failure.h"

enum { FL_NULL, FL_BOOLEAN, FL_NUMBER, FL_STRING, FL_WORD, FL_LIST, FL_RECORD, FL_VARIANT };

/* Its tag is its kind. */
struct fl_wire {
  fl_object head;
  /* A boolean is 0 or 1. */
  double number;
  /* A string, a variant's name or a word's digits; and a word's type. */
  fl_text text, word;
  /* A list's items, or the values of the fields in `names`. */
  fl_list items, names;
};

/* These take their operands. Nothing else may hold the wire that gets a field. */
fl_value fl_new_wire(int kind, fl_text text);
fl_value fl_wire_put(fl_value wire, fl_text name, fl_value value);
fl_value fl_wire_with(fl_value wire, fl_label name, fl_value value);

/* Lends a field, or gives NULL. */
fl_value fl_wire_find(fl_value wire, fl_text name);

fl_value fl_null_to_wire(fl_null value);
fl_value fl_boolean_to_wire(bool value);
fl_value fl_number_to_wire(double value);
fl_value fl_text_to_wire(fl_text value);
fl_value fl_word_to_wire(int type, uint64_t value);
fl_value fl_list_to_wire(fl_list items);
fl_value fl_new_wire_record(void);
fl_value fl_new_wire_variant(fl_label name);

fl_null fl_null_from_wire(fl_value wire, fl_label place);
bool fl_boolean_from_wire(fl_value wire, fl_label place);
double fl_number_from_wire(fl_value wire, fl_label place);
fl_text fl_text_from_wire(fl_value wire, fl_label place);
uint64_t fl_word_from_wire(int type, fl_value wire, fl_label place);
fl_list fl_list_from_wire(fl_value wire, fl_label place);
fl_text fl_wire_variant(fl_value wire, fl_label place);
fl_value fl_wire_field(fl_value wire, fl_label name, fl_label place);

/* These want no field but those named, up to a NULL. */
bool fl_need_record(fl_value wire, fl_label place, const fl_label *names);
bool fl_need_fields(fl_value wire, fl_label place, const fl_label *names);

bool fl_wire_has(fl_value wire, fl_label name);
bool fl_wire_is_null(fl_value wire);
bool fl_wire_is_scalar(fl_value wire);
bool fl_wire_same(fl_value a, fl_value b);
fl_text fl_wire_to_text(fl_value wire);

/* Plain JSON, in which a later key replaces an earlier one. It gives NULL if that is not JSON. */
fl_value fl_parse_json(const char *bytes, size_t size);
void fl_write_json_string(fl_buffer *out, const char *bytes, size_t size);

/* Between a value and the tagged JSON of the runner protocol. */
fl_value fl_from_tagged(fl_value json);
void fl_write_tagged(fl_buffer *out, fl_value wire);

/* What a runner answers from. Each table ends in an entry of zeros. */
typedef struct {
  fl_label name;
  fl_value (*call)(fl_list arguments, fl_meter meter);
} fl_entry;

typedef struct fl_program {
  const fl_limits *limits;
  const fl_entry *functions, *services, *examples;
} fl_program;

#endif
