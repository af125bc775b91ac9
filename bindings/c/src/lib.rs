//! latkex for C. Each function checks its pointers, calls the library, and only then writes.
//!
//! The comments on public items become the header, whose top (in `cbindgen.toml`) is the contract
//! that every `unsafe` block here rests on.

mod buffer;
mod format;
mod hpke;
mod kem;
mod public_key;
mod secret_key;
mod status;
