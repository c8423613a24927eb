//! Uses two emitted crates in one program.

use hostile::{Self_2, String_2, Value};
use stress::{with_limits, Dynamic, Failure, Limits, Link, Optional, Tree, LIMITS};

fn code<T>(outcome: Result<T, Failure>) -> &'static str {
    outcome.err().map_or("", |failure| failure.code)
}

#[test]
fn results() -> Result<(), Failure> {
    assert_eq!(stress::shout(&stress::counter()?)?, "a!!!");
    assert_eq!(stress::aliases(&[1.0, 2.0])?[1], [1.0, 2.0, 7.0]);
    assert_eq!(stress::words(-7, 2)?, [-3, -1, -4, -13, -14, 6]);
    let step = stress::FunctionFromNumberToNumber::negate();
    assert_eq!(
        stress::serve(&stress::Runner {
            step,
            nested: vec![vec![]]
        })?,
        -1.0
    );
    let record = Dynamic::Record(Link::new([("x".to_owned(), Dynamic::Null)].into()));
    assert!(stress::init(
        &[Dynamic::Number(1.0), record.clone()],
        &record
    )?);
    let note = Optional::Present(2.0);
    assert_eq!(
        stress::new(&stress::Optional_2 {
            len: 1.0,
            string: true,
            note
        })?,
        3.0
    );
    Ok(())
}

#[test]
fn failures() {
    assert_eq!(code(stress::count(1.5, "")), "FLANG_TYPE");
    let bad = Tree::Node {
        left: Tree::Leaf.into(),
        size: -1.0,
    };
    assert_eq!(code(stress::lean(1.0, &bad)), "FLANG_TYPE");
    assert_eq!(code(stress::unused(0)), "FLANG_OVERFLOW");
    assert_eq!(code(stress::deep(200_000.0)), "FLANG_RECURSION_LIMIT");
    assert_eq!(
        code(stress::deep_values(1_100_000.0)),
        "FLANG_RECURSION_LIMIT"
    );
}

#[test]
fn the_limit_comes_before_the_end_of_the_stack() -> Result<(), Failure> {
    let limits = Limits {
        depth: i64::MAX,
        steps: 10 * LIMITS.steps,
    };
    assert_eq!(with_limits(limits, || stress::deep(999_999.0))??, 999_999.0);
    let failure = with_limits(limits, || stress::deep(1_000_000.0))?.unwrap_err();
    assert!(failure.message.contains("the limit of 1000000, in «Deep»"));
    Ok(())
}

#[test]
fn long_chains_drop_on_a_small_stack() {
    assert!(matches!(
        stress::lean(200_000.0, &Tree::Leaf),
        Ok(Tree::Node { .. })
    ));
    let nested = hostile::nest(
        200_000.0,
        &Value {
            children: vec![].into(),
        },
    );
    assert_eq!(nested.unwrap().children.len(), 1);
}

#[test]
fn hostile_names_and_text() -> Result<(), hostile::Failure> {
    let note = hostile::Optional::Absent.into();
    let record = String_2 {
        fn_2: 2.0,
        self_2: String::new(),
        note,
    };
    assert_eq!(hostile::match_2(1.0, &record)?, 3.0);
    assert_eq!(
        [hostile::a2()?, hostile::a()?, hostile::a_2()?],
        [1.0, 2.0, 3.0]
    );
    assert_eq!(hostile::with_limits_2(&Self_2::Self_2)?, Self_2::Self_2);
    assert_eq!(hostile::tekst()?, "\u{202e}\0\r\"{}\\u202e я");
    Ok(())
}

#[test]
fn long_sums_and_deep_types() -> Result<(), hostile::Failure> {
    assert_eq!(hostile::long_sum(2.0)?, 10_000.0);
    assert!(hostile::top()?.inner.is_empty());
    Ok(())
}

#[test]
fn a_call_takes_little_of_its_caller_s_stack() {
    let calls = || {
        assert_eq!(stress::deep(150_000.0), Ok(150_000.0));
        assert_eq!(hostile::long_sum(2.0), Ok(10_000.0));
        assert_eq!(hostile::long_list().unwrap().len(), 12_000);
        assert_eq!(hostile::links(500_000.0), Ok(true));
    };
    let small = std::thread::Builder::new().stack_size(512 << 10);
    small.spawn(calls).unwrap().join().unwrap();
}

#[test]
fn a_function_value_keeps_what_it_captured() -> Result<(), hostile::Failure> {
    let adder = hostile::adder(3.0)?;
    let elsewhere = std::thread::spawn(move || hostile::apply(&adder, 4.0));
    assert_eq!(elsewhere.join().unwrap()?, 7.0);
    Ok(())
}
