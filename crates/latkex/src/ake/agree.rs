//! The protocol of `latkex agree`, without sockets or clocks: four frames that confirm a key.
//!
//! ```
//! use latkex::ake::agree::{Host, Link};
//! use latkex::ake::{Ake, FsxyXWing};
//! # let rng = &mut getrandom::SysRng;
//!
//! let (a, b) = (FsxyXWing::generate()?, FsxyXWing::generate()?);
//! let (mut alice, mut bob) = (Host::new(a.clone().into()), Host::new(b.clone().into()));
//! alice.add_peer(b.public().into())?;
//! bob.add_peer(a.public().into())?;
//!
//! let (mut dialled, hello) = alice.dial(&b.public().fingerprint(), rng)?;
//! let mut accepted = Link::listening();
//! let reply = bob.receive(&mut accepted, &hello, rng)?;
//! let confirm = alice.receive(&mut dialled, &reply.frame, rng)?;
//! let acknowledge = bob.receive(&mut accepted, &confirm.frame, rng)?;
//! let last = alice.receive(&mut dialled, &acknowledge.frame, rng)?;
//!
//! assert!(last.key.is_some() && last.key == acknowledge.key);
//! # Ok::<(), latkex::ake::agree::Failure>(())
//! ```
//!
//! Two hosts converge on one key if the caller installs keys in the order that they come, closes a
//! link once it is not [current](Host::is_current), and dials again, after a random pause, whenever
//! a peer has no link that answers [pings](Link::ping).
//!
//! [`Host`] serves one identity key and a fixed list of peers. [`Call`] is the same protocol without
//! that memory, for a program that rotates keys or changes its peers, and so keeps the order itself.

mod call;
mod channel;
mod failure;
mod frame;
mod host;

pub use call::{Call, Response};
pub use failure::Failure;
pub use frame::{HEADER_BYTES, MAX_FRAME_BYTES};
pub use host::{Host, Link};
