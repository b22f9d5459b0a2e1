//! Every file under `ui/` must fail to compile, with exactly the messages in its `.stderr`.
//!
//! After changing a message, run `TRYBUILD=overwrite cargo test -p fsm-tests --test ui` and read
//! the difference.

#[test]
fn messages() {
    trybuild::TestCases::new().compile_fail("tests/ui/**/*.rs");
}
