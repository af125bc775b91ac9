//! Which key shares a client sends without being asked.

use rustls::client::{KeyShareSelection, KeyShareSelector};
use rustls::{ClientConfig, NamedGroup};

use crate::{Error, KxGroup, Leaked};

/// Makes a client send key shares for exactly these groups in its first hello.
///
/// By default rustls sends at most two, which always fit. A server that wants another of the
/// provider's groups asks for it, at the cost of a round trip; with no `groups`, it always does.
///
/// BoringSSL servers refuse a hello of over 16,384 bytes. To reach them too, leave out the shares of
/// FrodoKEM-976 and FrodoKEM-1344.
///
/// Shares above 60 KiB in all are refused, since the whole hello must fit 64 KiB.
pub fn send_key_shares(config: &mut ClientConfig, groups: &[NamedGroup]) -> Result<(), Error> {
    static SELECTORS: Leaked<Fixed> = Leaked::new();

    let offered = &config.crypto_provider().kx_groups;
    let mut bytes = 0;
    for &name in groups {
        let group = offered.iter().find(|group| group.name() == name);
        let exchange = group.ok_or(Error::NotOffered(name))?.start();
        bytes += exchange.map_err(Error::Rustls)?.pub_key().len();
    }
    if bytes > ROOM {
        return Err(Error::SharesTooLarge { bytes, limit: ROOM });
    }
    config.kx_selector = SELECTORS.get(Fixed(groups.to_vec()));
    Ok(())
}

/// 64 KiB, less 4 KiB for the other extensions and a session ticket.
const ROOM: usize = 60 << 10;

#[derive(Debug, PartialEq)]
struct Fixed(Vec<NamedGroup>);

impl KeyShareSelector for Fixed {
    fn select_key_shares(&self, _hint: Option<usize>, offered: &[KxGroup]) -> KeyShareSelection {
        (0..offered.len())
            .filter(|&index| self.0.contains(&offered[index].name()))
            .fold(KeyShareSelection::new(), KeyShareSelection::with)
    }
}
