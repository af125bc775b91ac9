//! Runs a test on every back end that this CPU has.

use core::cell::Cell;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::cpu::Cpu;

std::thread_local!(static FORCED: Cell<Option<Cpu>> = const { Cell::new(None) });

pub(crate) fn forced_cpu() -> Option<Cpu> {
    FORCED.get()
}

/// Also runs each back end without each of its optional features.
pub(crate) fn on_each_backend(mut test: impl FnMut()) {
    for cpu in Cpu::variants() {
        FORCED.set(Some(cpu));
        test();
    }
    FORCED.set(None);
}

/// A seeded property test.
pub(crate) fn for_all<S: Strategy<Value: Clone>>(cases: u32, strategy: S, test: impl Fn(S::Value)) {
    let config = Config {
        cases: if cfg!(miri) { 1 } else { cases },
        rng_seed: RngSeed::Fixed(2016),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..Config::default()
    };
    let outcome = TestRunner::new(config).run(&strategy, |value| {
        on_each_backend(|| test(value.clone()));
        Ok(())
    });
    outcome.unwrap();
}

pub(crate) fn bytes(len: usize) -> impl Strategy<Value = alloc::vec::Vec<u8>> {
    proptest::collection::vec(any::<u8>(), len)
}

pub(crate) fn words(len: usize) -> impl Strategy<Value = alloc::vec::Vec<i16>> {
    proptest::collection::vec(any::<i16>(), len)
}
