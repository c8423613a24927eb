fn main() -> Result<(), depth::Failure> {
    let links = depth::links(&depth::build(199_999.0)?)?;
    let failure = depth::count(200_000.0).unwrap_err();
    println!("{} {links} {}", depth::wide(199_999.0)?, failure.message);
    Ok(())
}
