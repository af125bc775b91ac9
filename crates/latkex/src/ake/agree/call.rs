//! One connection: an exchange, and then its pings.

use alloc::vec::Vec;
use core::{fmt, mem};

use latkex_arith::secret::declassify;
use rand_core::TryCryptoRng;

use super::channel::{Channel, Side};
use super::failure::Failure;
use super::frame::{self, HEADER_BYTES, Kind, NONCE_BYTES};
use crate::SharedSecret;
use crate::ake::{AnyIdentity, AnyPublicIdentity, Fingerprint, Handshake};
use crate::catalog::Entry;
use crate::model::random::Random;

/// The context of every exchange. It ends in the frames' version; the exchange adds the protocol's name.
const CONTEXT: &[u8] = b"latkex agree 1";

/// One end of one connection. It knows of no other, so its owner has to keep a late exchange from
/// replacing a newer key: once a peer's key changes, drop each call with that peer that had been
/// dialled or answered before.
pub struct Call {
    protocol: &'static Entry,
    state: State,
}

/// What to do about a frame.
#[derive(Debug)]
#[non_exhaustive]
#[must_use]
pub struct Response {
    /// A confirmed key for the connection's peer. Install it before sending the frame.
    pub key: Option<SharedSecret>,
    /// The frame to send, unless it is empty.
    pub frame: Vec<u8>,
}

enum State {
    /// The dialler awaits the reply.
    Dialled(Handshake),
    /// The dialler awaits the acknowledgement.
    Confirming(Channel),
    /// The listener has the key, and awaits the confirmation.
    Replied(Channel),
    /// The listener awaits a confirmation that holds the exchange's third message.
    Proving(Handshake, [u8; NONCE_BYTES]),
    Confirmed(Channel),
    Closed,
}

impl Call {
    /// Starts an exchange, and gives its first frame, the hello.
    pub fn dial(
        own: &AnyIdentity,
        peer: &AnyPublicIdentity,
        rng: &mut (impl TryCryptoRng + ?Sized),
    ) -> Result<(Self, Vec<u8>), Failure> {
        let (protocol, handshake) = (own.entry(), own.call(peer, CONTEXT, rng)?);
        let hello = frame::encode(protocol, Kind::Hello, &[handshake.message()]);
        let state = State::Dialled(handshake);
        Ok((Self { protocol, state }, hello))
    }

    /// Takes a hello, and gives the reply. `lookup` gets the fingerprint that the caller claims:
    /// now with FSXY, and on the next frame with Peikert.
    ///
    /// A hello names no listener. With FSXY, one meant for another key claims a random
    /// fingerprint, so a listener with several keys can try each in turn.
    pub fn answer(
        own: &AnyIdentity,
        lookup: impl FnOnce(&Fingerprint) -> Option<AnyPublicIdentity> + Send + 'static,
        hello: &[u8],
        mut rng: &mut (impl TryCryptoRng + ?Sized),
    ) -> Result<(Self, Vec<u8>), Failure> {
        let protocol = own.entry();
        let (Kind::Hello, body) = frame::parse(protocol, hello)? else {
            return Err(frame::out_of_turn());
        };
        let handshake = own.answer(lookup, CONTEXT, body, rng)?;
        let random: &mut dyn Random = &mut rng;
        let mut nonce = *random.array::<NONCE_BYTES>()?;
        declassify(&mut nonce, "it is sent");
        let reply = [&nonce, handshake.message()].concat();
        let (reply, state) = if handshake.is_done() {
            let mut channel = Channel::new(handshake, &nonce, Side::Listener)?;
            (channel.seal(Kind::Reply, &reply), State::Replied(channel))
        } else {
            let reply = frame::encode(protocol, Kind::Reply, &[&reply]);
            (reply, State::Proving(handshake, nonce))
        };
        Ok((Self { protocol, state }, reply))
    }

    /// The size of the frame that starts with `header`: at most what `protocol` can need.
    pub fn frame_bytes(protocol: &Entry, header: &[u8; HEADER_BYTES]) -> Result<usize, Failure> {
        frame::parse_header(protocol, header).map(|(_, body)| HEADER_BYTES + body)
    }

    /// The frame that tells a dialler that it failed. It proves nothing, and gives no reason.
    pub fn refusal(protocol: &Entry) -> Vec<u8> {
        frame::encode(protocol, Kind::Refuse, &[])
    }

    /// Takes one whole frame. A failure ends the call.
    pub fn receive(
        &mut self,
        frame: &[u8],
        mut rng: &mut (impl TryCryptoRng + ?Sized),
    ) -> Result<Response, Failure> {
        let state = mem::replace(&mut self.state, State::Closed);
        let (kind, body) = frame::parse(self.protocol, frame)?;
        let (mut channel, frame) = match (state, kind) {
            (State::Dialled(_) | State::Confirming(_), Kind::Refuse) => {
                return Err(Failure::Refused);
            }
            (State::Dialled(handshake), Kind::Reply) => {
                let (channel, frame) = self.on_reply(handshake, body, &mut rng)?;
                self.state = State::Confirming(channel);
                return Ok(Response { key: None, frame });
            }
            (State::Replied(channel), Kind::Confirm) => acknowledge(channel, body)?,
            (State::Proving(handshake, nonce), Kind::Confirm) => {
                let third = frame::before_tag(body)?;
                let channel =
                    Channel::new(handshake.advance(third, &mut rng)?, &nonce, Side::Listener)?;
                acknowledge(channel, &body[third.len()..])?
            }
            (State::Confirming(mut channel), Kind::Acknowledge)
            | (State::Confirmed(mut channel), Kind::Ping) => {
                channel.check(kind, body)?;
                let echo = match channel.side {
                    Side::Listener => channel.seal(Kind::Ping, &[]),
                    Side::Dialler => Vec::new(),
                };
                (channel, echo)
            }
            _ => return Err(frame::out_of_turn()),
        };
        let key = channel.key.take();
        self.state = State::Confirmed(channel);
        Ok(Response { key, frame })
    }

    /// Who is at the other end, once the key is confirmed.
    pub fn peer(&self) -> Option<Fingerprint> {
        match &self.state {
            State::Confirmed(channel) => Some(channel.peer),
            _ => None,
        }
    }

    /// A frame that the listener answers for as long as it holds this call's key. Only a dialler
    /// whose key is confirmed has one.
    pub fn ping(&mut self) -> Option<Vec<u8>> {
        match &mut self.state {
            State::Confirmed(channel) if channel.side == Side::Dialler => {
                Some(channel.seal(Kind::Ping, &[]))
            }
            _ => None,
        }
    }

    fn on_reply(
        &self,
        mut handshake: Handshake,
        body: &[u8],
        random: &mut dyn Random,
    ) -> Result<(Channel, Vec<u8>), Failure> {
        let (nonce, rest) = body.split_first_chunk().ok_or_else(frame::too_short)?;
        // With three passes the listener has no key yet, and the exchange's own MAC stands in.
        let tagged = self.protocol.message_bytes().len() < 3;
        let mut second = if tagged {
            frame::before_tag(rest)?
        } else {
            rest
        };
        let mut third = Vec::new();
        if handshake.is_done() {
            // One pass: whatever follows the nonce must be the MAC.
            second = &[];
        } else {
            handshake = handshake.advance(second, random)?;
            third.extend_from_slice(handshake.message());
        }
        let mut channel = Channel::new(handshake, nonce, Side::Dialler)?;
        if tagged {
            channel.check(Kind::Reply, &rest[second.len()..])?;
        }
        let confirm = channel.seal(Kind::Confirm, &third);
        Ok((channel, confirm))
    }
}

impl fmt::Debug for Call {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Call").field(&self.peer()).finish()
    }
}

fn acknowledge(mut channel: Channel, confirmation: &[u8]) -> Result<(Channel, Vec<u8>), Failure> {
    channel.check(Kind::Confirm, confirmation)?;
    let frame = channel.seal(Kind::Acknowledge, &[]);
    Ok((channel, frame))
}
