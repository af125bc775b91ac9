//! One of our groups behind rustls's traits.

use getrandom::SysRng;
use latkex::catalog::{AnyExchange, AnyInitiator};
use latkex::tls::{Group, Halves};
use rustls::crypto::{
    ActiveKeyExchange, CompletedKeyExchange, CryptoProvider, SharedSecret, SupportedKxGroup,
};
use rustls::ffdhe_groups::FfdheGroup;
use rustls::{Error, NamedGroup, PeerMisbehaved, ProtocolVersion};

use crate::{KxGroup, Leaked};

/// One group, for those who assemble [`CryptoProvider::kx_groups`] themselves; mind
/// [how a server chooses](crate#how-a-rustls-server-chooses).
///
/// A hybrid takes its curve from `base` if that offers it, and from latkex otherwise.
pub fn kx_group(base: &CryptoProvider, group: &'static Group) -> &'static dyn SupportedKxGroup {
    static GROUPS: Leaked<Supported> = Leaked::new();

    let borrowed = group.halves().and_then(|halves| {
        let mut offered = base.kx_groups.iter().copied();
        let curve = offered.find(|curve| u16::from(curve.name()) == halves.curve)?;
        Some(Borrowed { curve, halves })
    });
    GROUPS.get(Supported { group, borrowed })
}

#[derive(Debug, PartialEq)]
struct Supported {
    group: &'static Group,
    borrowed: Option<Borrowed>,
}

impl Supported {
    /// What latkex computes: all but a borrowed curve.
    fn own(&self) -> AnyExchange {
        match &self.borrowed {
            Some(borrowed) => borrowed.halves.lattice,
            None => self.group.exchange(),
        }
    }
}

impl SupportedKxGroup for Supported {
    fn start(&self) -> Result<Box<dyn ActiveKeyExchange>, Error> {
        let (mut share, initiator) = self.own().initiate(&mut SysRng).map_err(translate)?;
        let mut curve = None;
        if let Some(borrowed) = self.borrowed {
            let active = borrowed.curve.start()?;
            share = borrowed.join(active.pub_key(), &share);
            curve = Some((borrowed, active));
        }
        Ok(Box::new(Active {
            name: self.name(),
            share,
            initiator,
            curve,
        }))
    }

    fn start_and_complete(&self, share: &[u8]) -> Result<CompletedKeyExchange, Error> {
        let respond = |first| self.own().respond(first, &mut SysRng).map_err(translate);
        let (pub_key, secret) = match &self.borrowed {
            None => respond(share).map(|(reply, secret)| (reply, secret.as_bytes().into()))?,
            Some(borrowed) => {
                let (point, first) = borrowed.split(share)?;
                let (reply, secret) = respond(first)?;
                let curve = borrowed.curve.start_and_complete(point)?;
                let secret = borrowed.join(curve.secret.secret_bytes(), secret.as_bytes());
                (borrowed.join(&curve.pub_key, &reply), secret.into())
            }
        };
        Ok(CompletedKeyExchange {
            group: self.name(),
            pub_key,
            secret,
        })
    }

    fn name(&self) -> NamedGroup {
        self.group.code_point().into()
    }

    fn ffdhe_group(&self) -> Option<FfdheGroup<'static>> {
        None
    }

    /// In TLS 1.2 the server sends its share first, so it cannot be a reply.
    fn usable_for_version(&self, version: ProtocolVersion) -> bool {
        version == ProtocolVersion::TLSv1_3
    }
}

/// A client that awaits the server's share.
struct Active {
    name: NamedGroup,
    share: Vec<u8>,
    initiator: AnyInitiator,
    curve: Option<(Borrowed, Box<dyn ActiveKeyExchange>)>,
}

impl ActiveKeyExchange for Active {
    fn complete(self: Box<Self>, share: &[u8]) -> Result<SharedSecret, Error> {
        let Self {
            initiator, curve, ..
        } = *self;
        let finish = |reply| initiator.finish(reply).map_err(translate);
        let Some((borrowed, curve)) = curve else {
            return Ok(finish(share)?.as_bytes().into());
        };
        let (point, reply) = borrowed.split(share)?;
        let (curve, lattice) = (curve.complete(point)?, finish(reply)?);
        Ok(borrowed
            .join(curve.secret_bytes(), lattice.as_bytes())
            .into())
    }

    /// Lets a client that also offers the curve alone use one key for both shares.
    fn hybrid_component(&self) -> Option<(NamedGroup, &[u8])> {
        let (_, curve) = self.curve.as_ref()?;
        Some((curve.group(), curve.pub_key()))
    }

    fn complete_hybrid_component(self: Box<Self>, point: &[u8]) -> Result<SharedSecret, Error> {
        self.curve.ok_or(INVALID_SHARE)?.1.complete(point)
    }

    fn pub_key(&self) -> &[u8] {
        &self.share
    }

    fn ffdhe_group(&self) -> Option<FfdheGroup<'static>> {
        None
    }

    fn group(&self) -> NamedGroup {
        self.name
    }
}

/// The base provider's code for a hybrid's curve.
#[derive(Clone, Copy, Debug)]
struct Borrowed {
    curve: KxGroup,
    halves: Halves,
}

impl Borrowed {
    /// The curve's part of a share, then the lattice's.
    fn split<'a>(&self, share: &'a [u8]) -> Result<(&'a [u8], &'a [u8]), Error> {
        let point_bytes = self.halves.point_bytes;
        let rest = share.len().checked_sub(point_bytes).ok_or(INVALID_SHARE)?;
        Ok(match self.halves.curve_first {
            true => share.split_at(point_bytes),
            false => (&share[rest..], &share[..rest]),
        })
    }

    /// It allocates once, so it leaves no stray copy of a secret.
    fn join(&self, curve: &[u8], lattice: &[u8]) -> Vec<u8> {
        match self.halves.curve_first {
            true => [curve, lattice].concat(),
            false => [lattice, curve].concat(),
        }
    }
}

impl PartialEq for Borrowed {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.curve, other.curve)
    }
}

const INVALID_SHARE: Error = Error::PeerMisbehaved(PeerMisbehaved::InvalidKeyShare);

fn translate(error: latkex::Error) -> Error {
    match error {
        latkex::Error::Random { .. } => Error::FailedToGetRandomBytes,
        _ => INVALID_SHARE,
    }
}
