//! The tests run with the checks that the fast dev profile leaves out.

use std::hint::black_box;
use std::panic::catch_unwind;

#[test]
fn overflow_checks_and_debug_assertions_are_on() {
    assert!(catch_unwind(|| black_box(u8::MAX) + 1).is_err(), "overflow checks are off");
    assert!(catch_unwind(|| debug_assert!(black_box(false))).is_err(), "debug assertions are off");
}
