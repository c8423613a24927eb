//! The tagged JSON of the runner protocol.

use crate::failure::fail;
use crate::json::{write_text, Json};
use crate::number::{read_numeral, spell};
use crate::wire::{self, Fields, Wire};
use crate::{need_stack, number_same, List, Text};

fn malformed() -> ! {
    fail("CLI", "", "an argument is not in tagged JSON")
}

fn text(json: &Json) -> &str {
    let Json::Text(text) = json else { malformed() };
    text
}

fn array(json: &Json) -> &[Json] {
    let Json::Array(items) = json else {
        malformed()
    };
    items
}

pub(crate) fn read_all(items: &[Json]) -> List<Wire> {
    items.iter().map(read).collect()
}

fn read(json: &Json) -> Wire {
    let members: Vec<_> = match json {
        Json::Null => return wire::null_to_wire(()),
        Json::Boolean(value) => return wire::boolean_to_wire(*value),
        Json::Object(members) => members.iter().map(|(key, value)| (&**key, value)).collect(),
        _ => malformed(),
    };
    match members[..] {
        [("n", digits)] => wire::number_to_wire(read_number(text(digits))),
        [("s", value)] => wire::text_to_wire(&Text::new(text(value))),
        [("l", items)] => Wire::List(read_all(array(items))),
        [("r", fields)] => read_fields(wire::new_wire_record(), array(fields)),
        [("v", name)] | [("f", Json::Null), ("v", name)] => wire::new_wire_variant(text(name)),
        [("f", fields), ("v", name)] => {
            read_fields(wire::new_wire_variant(text(name)), array(fields))
        }
        [("v", digits), ("w", word)] => wire::write_word(text(word), text(digits)),
        _ => malformed(),
    }
}

fn read_number(digits: &str) -> f64 {
    match digits {
        "NaN" => f64::NAN,
        "Infinity" => f64::INFINITY,
        "-Infinity" => f64::NEG_INFINITY,
        _ => read_numeral(digits)
            .filter(|number| number.is_finite())
            .unwrap_or_else(|| malformed()),
    }
}

fn read_fields(start: Wire, fields: &[Json]) -> Wire {
    let mut seen = std::collections::BTreeSet::new();
    fields.iter().fold(start, |so_far, field| {
        let [name, value] = array(field) else {
            malformed()
        };
        let name = text(name);
        if !seen.insert(name) {
            wire::mistyped(&format!("the field {name} is given twice"))
        }
        wire::wire_with(so_far, name, read(value))
    })
}

pub fn to_tagged(value: &Wire) -> Text {
    let mut out = String::new();
    write(&mut out, value);
    Text::new(&out)
}

pub(crate) fn write(out: &mut String, value: &Wire) {
    need_stack();
    match value {
        Wire::Null => return out.push_str("null"),
        Wire::Boolean(value) => return out.push_str(if *value { "true" } else { "false" }),
        Wire::Number(value) if number_same(*value, -0.0) => write_text(out, "{\"n\":", "-0"),
        Wire::Number(value) => write_text(out, "{\"n\":", &spell(*value)),
        Wire::Text(value) => write_text(out, "{\"s\":", &value.look()),
        Wire::Word(parts) => {
            write_text(out, "{\"w\":", &parts.0.look());
            write_text(out, ",\"v\":", &parts.1.look());
        }
        Wire::List(items) => {
            out.push_str("{\"l\":[");
            for (offset, item) in items.view().items().enumerate() {
                out.push_str(if offset > 0 { "," } else { "" });
                write(out, item);
            }
            out.push(']');
        }
        Wire::Record(fields) => write_fields(out, "{\"r\":[", fields),
        Wire::Variant(fields) => {
            write_text(out, "{\"v\":", &fields.variant.look());
            write_fields(out, ",\"f\":[", fields);
        }
    }
    out.push('}');
}

fn write_fields(out: &mut String, before: &str, fields: &Fields) {
    out.push_str(before);
    for (offset, (name, field)) in fields.pairs().enumerate() {
        write_text(out, if offset > 0 { ",[" } else { "[" }, &name.look());
        out.push(',');
        write(out, field);
        out.push(']');
    }
    out.push(']');
}
