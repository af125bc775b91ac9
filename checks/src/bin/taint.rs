//! Runs schemes under Valgrind with every random byte marked undefined. Memcheck then reports each
//! branch or address that depends on a secret, and this program each secret left in freed memory.
//!
//! With no arguments it takes every scheme that the catalog calls constant time. `planted-branch`,
//! `planted-index` and `planted-leftover` are faults that must be caught.

use std::alloc::{GlobalAlloc, Layout, System};
use std::convert::Infallible;
use std::hint::black_box;
use std::process::ExitCode;

use chacha20::ChaCha20Rng;
use crabgrind::memcheck::{self, MemState};
use crabgrind::valgrind::count_errors;
use latkex::catalog::{self, Entry};
use latkex::rand_core::{Rng, SeedableRng, TryCryptoRng, TryRng, utils};

fn main() -> ExitCode {
    let hook = latkex_arith::secret::ON_DECLASSIFY.set(|at, len| mark(at, len, MemState::Defined));
    hook.expect("it is set once");
    let entries = catalog::standard().chain(catalog::study());
    let mut names: Vec<String> = std::env::args().skip(1).collect();
    if names.is_empty() {
        names.extend(
            entries
                .clone()
                .filter(|entry| entry.is_constant_time())
                .map(|entry| entry.name().into()),
        );
    }

    let (mut rng, mut faulty) = (Tainted(ChaCha20Rng::from_seed([1; 32])), Vec::new());
    for name in &names {
        let before = count_errors();
        match name.strip_prefix("planted-") {
            Some(fault) => plant(fault, &mut rng),
            None => run(
                catalog::find(entries.clone(), name).expect("the scheme exists"),
                &mut rng,
            ),
        }
        if count_errors() > before {
            faulty.push(name);
        }
    }
    let backend = latkex_arith::backend::Backend::active().name();
    println!(
        "{backend}: {} of {} are clean; faulty: {faulty:?}",
        names.len() - faulty.len(),
        names.len()
    );
    ExitCode::from(u8::from(!faulty.is_empty()))
}

fn run(entry: &Entry, rng: &mut Tainted) {
    let mut report = entry
        .trial(rng)
        .and_then(|mut trial| trial.run(rng, || ()))
        .expect("the scheme runs");
    latkex_arith::secret::declassify(&mut report.agreed, "the check's own verdict");
    assert!(report.agreed || entry.name() == "ding12-p14");

    // The other way in: keys that stay parsed, and live on the heap between the steps.
    if let Some(exchange) = entry.exchange() {
        let (first, initiator) = exchange.initiate(rng).expect("the generator works");
        let (reply, _) = exchange.respond(&first, rng).expect("the message is valid");
        let key = initiator.finish(&reply).expect("the reply is valid");
        let mut validity = [0];
        memcheck::vbits(key.as_bytes().as_ptr().cast(), &mut validity)
            .expect("the key is readable");
        assert!(
            validity != [0],
            "the taint did not reach the key of {entry:?}"
        );
    }
}

fn plant(fault: &str, rng: &mut Tainted) {
    let mut secret = [0; 32];
    rng.fill_bytes(&mut secret);
    match fault {
        "branch" => drop(black_box(
            secret.iter().position(|&byte| black_box(byte) == 7),
        )),
        "index" => drop(black_box(black_box(&[1u8; 256])[usize::from(secret[0])])),
        "leftover" => drop(black_box(secret.to_vec())),
        _ => panic!("no such fault: {fault}"),
    }
}

struct Tainted(ChaCha20Rng);

impl TryRng for Tainted {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        utils::next_word_via_fill(self)
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        utils::next_word_via_fill(self)
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        self.0.fill_bytes(bytes);
        mark(bytes.as_mut_ptr(), bytes.len(), MemState::Undefined);
        Ok(())
    }
}

impl TryCryptoRng for Tainted {}

fn mark(at: *mut u8, len: usize, state: MemState) {
    memcheck::mark_memory(at.cast_const().cast(), len, state).expect("this runs under Valgrind");
}

/// Whether sixteen bytes in a row are tainted. Fewer may be the padding of a struct.
fn holds_secret(at: *const u8, len: usize) -> bool {
    let (mut validity, mut run) = ([0; 1024], 0);
    (0..len).step_by(validity.len()).any(|offset| {
        let validity = &mut validity[..(len - offset).min(1024)];
        memcheck::vbits(at.wrapping_add(offset).cast(), validity).is_ok()
            && validity.iter().any(|&bits| {
                run = if bits == 0 { 0 } else { run + 1 };
                run == 16
            })
    })
}

/// Hands out zeros, so that whatever is undefined when a block is freed came from a secret.
struct Inspector;

#[global_allocator]
static ALLOCATOR: Inspector = Inspector;

// SAFETY: every call goes on to the system allocator with the same arguments.
unsafe impl GlobalAlloc for Inspector {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller upholds the same contract.
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        if holds_secret(block, layout.size()) {
            // Raises a Memcheck error, with the stack of whoever freed it.
            let _ = memcheck::check_mem_defined(block.cast_const().cast(), layout.size());
        }
        // SAFETY: the caller upholds the same contract.
        unsafe { System.dealloc(block, layout) }
    }
}
