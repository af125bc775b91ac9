//! What TLS knows of a scheme: a name, a code point and the layout of its shares.

use core::fmt;

use crate::catalog::{self, AnyExchange, Entry, UnknownName};
use crate::classical::{P256, P384, P521, X25519};

/// The one of `groups` that has this name, in TLS or in the catalog. Case, `-` and `_` are ignored.
pub fn find(
    mut groups: impl Iterator<Item = &'static Group> + Clone,
    name: &str,
) -> Result<&'static Group, UnknownName> {
    let entry = catalog::find(groups.clone().map(Group::entry), name)?;
    let group = groups.find(|group| group.entry == entry);
    Ok(group.expect("the entry came from these groups"))
}

/// A key-exchange group of TLS 1.3. The client's share is the scheme's first message, and the
/// server's is its reply.
pub struct Group {
    name: &'static str,
    code_point: u16,
    entry: &'static Entry,
    exchange: AnyExchange,
    halves: Option<Halves>,
}

/// How a hybrid is put together, for a TLS library that has its own code for the curve.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Halves {
    /// The code point that the curve has as a group of its own.
    pub curve: u16,
    /// Whether the curve's part comes first, in both shares and in the secret.
    pub curve_first: bool,
    /// The size of the curve's part of each share.
    pub point_bytes: usize,
    /// The other half.
    pub lattice: AnyExchange,
}

impl Group {
    /// Its name in TLS, such as `X25519MLKEM768`.
    pub const fn name(&self) -> &'static str {
        self.name
    }

    /// Its number on the wire.
    pub const fn code_point(&self) -> u16 {
        self.code_point
    }

    /// Whether its code point is for private use, so that other software may give it another meaning.
    pub const fn is_private(&self) -> bool {
        matches!(self.code_point, 0xFE00..=0xFEFF)
    }

    /// Its sizes, tier and warning.
    pub const fn entry(&self) -> &'static Entry {
        self.entry
    }

    /// The whole exchange, on shares.
    pub const fn exchange(&self) -> AnyExchange {
        self.exchange
    }

    /// Its two halves, if it is a hybrid.
    pub const fn halves(&self) -> Option<Halves> {
        self.halves
    }

    pub(crate) const fn alone(code_point: u16, name: &'static str, entry: &'static Entry) -> Self {
        Self {
            name,
            code_point,
            entry,
            exchange: entry.exchange().unwrap(),
            halves: None,
        }
    }

    pub(crate) const fn hybrid<C: Curve>(
        code_point: u16,
        entry: &'static Entry,
        curve_first: bool,
    ) -> Self {
        Self {
            halves: Some(Halves {
                curve: C::CODE_POINT,
                curve_first,
                point_bytes: C::MESSAGE_BYTES[0],
                lattice: entry.parts()[0].exchange().unwrap(),
            }),
            ..Self::alone(code_point, entry.name(), entry)
        }
    }
}

impl PartialEq for Group {
    fn eq(&self, other: &Self) -> bool {
        self.code_point == other.code_point
    }
}

impl Eq for Group {}

impl fmt::Debug for Group {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Group({})", self.name)
    }
}

/// A curve that is a TLS group by itself (RFC 8446, section 4.2.7).
pub(crate) trait Curve: crate::exchange::ExchangeCore {
    const CODE_POINT: u16;
}

impl Curve for P256 {
    const CODE_POINT: u16 = 0x0017;
}

impl Curve for P384 {
    const CODE_POINT: u16 = 0x0018;
}

impl Curve for P521 {
    const CODE_POINT: u16 = 0x0019;
}

impl Curve for X25519 {
    const CODE_POINT: u16 = 0x001D;
}

/// Defines `GROUPS`, a public type for each hybrid, and `ENTRIES`, which lists those for the catalog.
macro_rules! table {
    (@core $curve:ty, before, $lattice:ty) => {
        $crate::tls::hybrid::Hybrid<$curve, <$lattice as $crate::exchange::Named>::Core>
    };
    (@core $curve:ty, after, $lattice:ty) => {
        $crate::tls::hybrid::Hybrid<<$lattice as $crate::exchange::Named>::Core, $curve>
    };
    (@first before) => { true };
    (@first after) => { false };
    (@entry $type:ty) => { <$type as $crate::exchange::Named>::ENTRY };
    (
        alone { $($alone_code:literal $alone_name:literal = $scheme:ident;)* }
        hybrid { $($code:literal $name:literal $type:ident = $curve:ident $order:ident $lattice:ident;)* }
    ) => {
        $(
            #[doc = concat!("The group `", $name, "`, ", stringify!($code), ": ", stringify!($curve), " ", stringify!($order), " [`", stringify!($lattice), "`].")]
            #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
            pub struct $type;

            impl $crate::exchange::Named for $type {
                type Core = $crate::tls::group::table!(@core $curve, $order, $lattice);
                const ENTRY: &'static $crate::catalog::Entry =
                    &Self::Core::entry($name, &[$crate::tls::group::table!(@entry $lattice)]);
            }

            impl $crate::Exchange for $type {
                type Shared = $crate::tls::JoinedSecrets;
            }
        )*

        pub(crate) const ENTRIES: &[&$crate::catalog::Entry] = &[$($crate::tls::group::table!(@entry $type)),*];

        static GROUPS: &[$crate::tls::Group] = &[
            $($crate::tls::Group::alone($alone_code, $alone_name, $crate::tls::group::table!(@entry $scheme)),)*
            $($crate::tls::Group::hybrid::<$curve>(
                $code,
                $crate::tls::group::table!(@entry $type),
                $crate::tls::group::table!(@first $order),
            ),)*
        ];
    };
}
pub(crate) use table;
