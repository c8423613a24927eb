//! The runner: a reply on standard output for each request on standard input.

use std::collections::BTreeMap;
use std::io::{self, BufRead, Write};
use std::process::ExitCode;

use crate::failure::{attempt, fail};
use crate::json::{self, write_text, Json};
use crate::limits::MAX_DEPTH;
use crate::stack::on_large_stack;
use crate::wire::{new_wire_record, text_from_wire, wire_with, Wire};
use crate::{tagged, Limits, List, Meter, Native, Text};

/// Decodes and checks its arguments, calls a function and encodes the result.
pub type Entry = fn(List<Wire>, Meter) -> Wire;

/// What a runner answers from.
pub struct Program {
    pub limits: Limits,
    pub functions: &'static [(&'static str, Entry)],
    pub services: &'static [(&'static str, Entry)],
    pub examples: &'static [Entry],
}

type Request = BTreeMap<String, Json>;

/// Answers each line that is not blank, until the input ends.
pub fn serve(program: &Program) -> ExitCode {
    let mut served = Ok(());
    let started = on_large_stack(&mut || served = program.converse());
    match (started, served) {
        (Ok(()), Ok(())) => return ExitCode::SUCCESS,
        (Err(failure), _) => eprintln!("{failure}"),
        (_, Err(error)) => eprintln!("{error}"),
    }
    ExitCode::FAILURE
}

fn misshapen() -> ! {
    let message = "a request is an object: \"fn\" is a string, \"args\" an array, \
        \"steps\" and \"depth\" digits in strings";
    fail("CLI", "", message)
}

fn find(table: &[(&str, Entry)], wanted: &str) -> Option<Entry> {
    table.iter().find(|row| row.0 == wanted).map(|row| row.1)
}

impl Program {
    fn converse(&self) -> io::Result<()> {
        let mut out = io::stdout().lock();
        for line in io::stdin().lock().split(b'\n') {
            let line = line?;
            let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line);
            let line = line.trim_ascii();
            if !line.is_empty() {
                writeln!(out, "{}", self.reply(line))?;
                out.flush()?;
            }
        }
        Ok(())
    }

    fn reply(&self, line: &[u8]) -> String {
        let text = || std::str::from_utf8(line).unwrap_or_else(|_| json::not_unicode());
        let answered = attempt(|| match json::parse(text()) {
            Ok(Json::Object(request)) if request.contains_key("run") => self.run(&request),
            Ok(Json::Object(request)) => self.call(&request),
            Ok(Json::Null) => self.call(&Request::new()),
            Ok(_) => misshapen(),
            Err(at) => fail(
                "CLI",
                "",
                &format!("the request is not JSON: see byte {}", at + 1),
            ),
        });
        answered.unwrap_or_else(|failure| {
            let mut out = String::new();
            write_text(&mut out, "{\"ok\":false,\"code\":", failure.code);
            write_text(&mut out, ",\"message\":", &failure.message);
            out + "}"
        })
    }

    fn call(&self, request: &Request) -> String {
        let (mut name, mut example, mut arguments, mut limits) = (None, None, &[][..], self.limits);
        let whole = |digits: &str| match digits.parse::<i64>() {
            Ok(value) if !digits.starts_with('+') => value,
            _ => misshapen(),
        };
        for (key, value) in request {
            match (key.as_str(), value) {
                (_, Json::Null) => {}
                ("fn", Json::Text(text)) => name = Some(text),
                ("example", Json::Number(digits)) => example = usize::try_from(whole(digits)).ok(),
                ("args", Json::Array(items)) => arguments = items,
                ("steps", Json::Text(digits)) => limits.steps = whole(digits),
                ("depth", Json::Text(digits)) => limits.depth = whole(digits),
                ("fn" | "example" | "args" | "steps" | "depth", _) => misshapen(),
                _ => {}
            }
        }
        let entry = match (example.and_then(|offset| self.examples.get(offset)), name) {
            (Some(entry), _) => *entry,
            (None, None) => fail("CLI", "", "the request has no \"fn\""),
            (None, Some(name)) => find(self.functions, name).unwrap_or_else(|| {
                fail(
                    "FLANG_UNKNOWN_NAME",
                    "",
                    &format!("there is no function «{name}»"),
                )
            }),
        };
        let value = entry(tagged::read_all(arguments), Meter::first(limits));
        let mut out = String::from("{\"ok\":true,\"value\":");
        tagged::write(&mut out, &value);
        out + "}"
    }

    /// The scheduler words the whole reply, and limits each turn itself.
    fn run(&self, request: &Request) -> String {
        let setting = |(key, value): (&String, &Json)| {
            let value = match value {
                Json::Text(text) => text,
                _ => fail("CLI", "", "every value in a request for a run is a string"),
            };
            let keyed = wire_with(new_wire_record(), "key", Wire::Text(Text::new(key)));
            wire_with(keyed, "value", Wire::Text(Text::new(value)))
        };
        let settings = Wire::List(request.iter().map(setting).collect());
        let Some(service) = find(self.services, "run") else {
            fail("FLANG_PROCESS", "", "the program has no processes")
        };
        let meter = Meter::first(Limits {
            steps: i64::MAX,
            depth: MAX_DEPTH,
        });
        let reply = service(List::of(vec![settings]), meter);
        text_from_wire(&reply, "the reply").outward()
    }
}
