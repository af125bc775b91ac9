//! A frame is `LKX`, the version, the kind, the body's length in 3 big-endian bytes, the protocol's
//! name padded to 32 bytes with zeros, and then the body.

use alloc::string::ToString;
use alloc::vec::Vec;
use alloc::{format, vec};

use super::failure::Failure;
use crate::Error;
use crate::catalog::Entry;
use crate::model::ake::TAG_BYTES;
use crate::model::error::check_length;

/// How much of a frame tells its size.
pub const HEADER_BYTES: usize = 8 + NAME_BYTES;
/// No frame of any protocol is longer.
pub const MAX_FRAME_BYTES: usize = 128 << 10;
/// The listener's nonce makes a key fresh even where the exchange can be replayed.
pub(super) const NONCE_BYTES: usize = 32;

const MAGIC: [u8; 3] = *b"LKX";
const VERSION: u8 = 1;
const NAME_BYTES: usize = 32;

#[derive(Clone, Copy)]
pub(super) enum Kind {
    Hello = 1,
    Reply,
    Confirm,
    Acknowledge,
    Ping,
    Refuse,
}

pub(super) fn encode(protocol: &Entry, kind: Kind, parts: &[&[u8]]) -> Vec<u8> {
    let length = parts.iter().map(|part| part.len() as u32).sum::<u32>();
    let (start, length) = ([VERSION, kind as u8], length.to_be_bytes());
    let name = padded_name(protocol);
    let mut frame = vec![&MAGIC[..], &start, &length[1..], &name];
    frame.extend(parts);
    frame.concat()
}

/// The kind, and the length of the body.
pub(super) fn parse_header(
    protocol: &Entry,
    header: &[u8; HEADER_BYTES],
) -> Result<(Kind, usize), Failure> {
    let [l, k, x, version, kind, high, middle, low, name @ ..] = *header;
    if [l, k, x] != MAGIC {
        return Err(invalid("it is not from latkex agree"));
    }
    if version != VERSION {
        return Err(Failure::Mismatch {
            ours: format!("version {VERSION}"),
            theirs: format!("version {version}"),
        });
    }
    if name != padded_name(protocol) {
        let end = name.iter().rposition(|&byte| byte != 0);
        return Err(Failure::Mismatch {
            ours: protocol.name().into(),
            theirs: name[..=end.unwrap_or(0)].escape_ascii().to_string(),
        });
    }
    let kind = match kind {
        1 => Kind::Hello,
        2 => Kind::Reply,
        3 => Kind::Confirm,
        4 => Kind::Acknowledge,
        5 => Kind::Ping,
        6 => Kind::Refuse,
        _ => return Err(invalid("its kind is unknown")),
    };
    let length = u32::from_be_bytes([0, high, middle, low]) as usize;
    // A message gains at most a MAC and either the nonce or an introduction, which is as long.
    let longest = protocol.message_bytes().iter().max().unwrap_or(&0) + NONCE_BYTES + TAG_BYTES;
    if HEADER_BYTES + length > MAX_FRAME_BYTES {
        Err(invalid("it is over the limit of 128 KiB"))
    } else if length > longest {
        Err(invalid("it is longer than any message of its protocol"))
    } else {
        Ok((kind, length))
    }
}

/// The kind and the body.
pub(super) fn parse<'a>(protocol: &Entry, frame: &'a [u8]) -> Result<(Kind, &'a [u8]), Failure> {
    let (header, body) = frame.split_first_chunk().ok_or_else(too_short)?;
    let (kind, length) = parse_header(protocol, header)?;
    check_length("frame's body", body, length)?;
    Ok((kind, body))
}

pub(super) fn before_tag(body: &[u8]) -> Result<&[u8], Failure> {
    let (before, _) = body.split_last_chunk::<TAG_BYTES>().ok_or_else(too_short)?;
    Ok(before)
}

pub(super) fn too_short() -> Failure {
    invalid("it is too short")
}

pub(super) fn out_of_turn() -> Failure {
    invalid("it comes out of turn")
}

fn invalid(why: &'static str) -> Failure {
    Error::Invalid { what: "frame", why }.into()
}

fn padded_name(protocol: &Entry) -> [u8; NAME_BYTES] {
    let name = protocol.name().as_bytes();
    core::array::from_fn(|i| name.get(i).copied().unwrap_or(0))
}
