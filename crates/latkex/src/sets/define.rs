//! The one way to define a parameter set.

use crate::model::ake::{AkeCore, Protocol};
use crate::model::entry::{Entry, Form, Kind, Named, Tier};
use crate::model::exchange::{AnyExchange, ExchangeCore};
use crate::model::kem::{KemCore, KemFunctions};
use crate::model::signature::{AnySignature, SEED_BYTES, SignatureCore};

/// The nameless scheme of a set, as a part of another.
pub(crate) type Of<S> = <S as Named>::Core;

/// Defines a type for each set, and `ENTRIES`, which lists them for the catalog.
///
/// ```text
/// /// Its documentation.
/// pub Type: sort {
///     scheme: Scheme<Self> = Set { its numbers },
///     name: "name",
///     any other field of Entry: value,
/// }
/// ```
///
/// `sort` is a constructor of [`Entry`] below, which fills in whatever the scheme itself knows. The
/// numbers are optional, and reach the scheme as [`Given`](crate::model::Given).
macro_rules! parameter_sets {
    ($(
        $(#[$doc:meta])*
        $vis:vis $type:ident: $sort:ident {
            scheme: $scheme:ty $(= $set:ident $(<$size:literal>)? { $($numbers:tt)* })?,
            $($field:ident: $value:expr,)*
        }
    )*) => {
        $(
            $(#[$doc])*
            #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
            $vis struct $type;

            $(impl $crate::model::Given<$set $(<$size>)?> for $type {
                const SET: &'static $set $(<$size>)? = &$set { $($numbers)* };
            })?

            impl $crate::model::entry::Named for $type {
                type Core = $scheme;
                // A static, so that the scheme is compiled here and not again in each caller's crate.
                const ENTRY: &'static $crate::model::entry::Entry = {
                    use $crate::model::entry::Entry;
                    static ENTRY: Entry = Entry {
                        $($field: $value,)*
                        ..Entry::$sort::<$crate::sets::Of<$type>>(&ENTRY)
                    }
                    .limited_by_parts();
                    &ENTRY
                };
            }

            $crate::sets::parameter_sets!(@traits $sort $type);
        )*

        pub(crate) const ENTRIES: &[&$crate::model::entry::Entry] =
            &[$(<$type as $crate::model::entry::Named>::ENTRY),*];
    };
    (@traits reusable $type:ident) => {
        $crate::sets::parameter_sets!(@traits one_time $type);
        impl $crate::Kem for $type {}

        impl $type {
            /// The size of the shared secret.
            pub const SHARED_SECRET_BYTES: usize = <Self as $crate::Exchange>::SHARED_SECRET_BYTES;
        }
    };
    (@traits ephemeral $type:ident) => { $crate::sets::parameter_sets!(@traits one_time $type); };
    (@traits one_time $type:ident) => {
        impl $crate::Exchange for $type {
            type Shared = $crate::SharedSecret;
        }
    };
    (@traits joined $type:ident) => {
        impl $crate::Exchange for $type {
            type Shared = $crate::model::secret::JoinedSecrets;
        }
    };
    (@traits authenticated $type:ident) => { impl $crate::model::ake::Ake for $type {} };
    (@traits baseline $type:ident) => {};
    (@traits signature $type:ident) => {};
}
pub(crate) use parameter_sets;

impl Entry {
    /// An exchange whose keys serve once.
    pub(crate) const fn one_time<E: ExchangeCore>(home: &'static Self) -> Self {
        Self {
            message_bytes: &E::MESSAGE_BYTES,
            key_bits: Some(8 * E::SHARED_BYTES),
            parameters: E::PARAMETERS,
            ..Self::blank(home, Kind::Exchange, Form::Exchange(AnyExchange::of::<E>()))
        }
    }

    /// A KEM whose keys must serve once.
    pub(crate) const fn ephemeral<K: KemCore>(home: &'static Self) -> Self {
        Self {
            form: Form::Kem(AnyExchange::of::<K>(), const { &KemFunctions::of::<K>() }),
            ..Self::one_time::<K>(home)
        }
    }

    pub(crate) const fn reusable<K: KemCore>(home: &'static Self) -> Self {
        Self {
            kind: Kind::Kem,
            key_sizes: Some([K::PUBLIC_BYTES, K::SECRET_BYTES]),
            ..Self::ephemeral::<K>(home)
        }
    }

    /// A hybrid of TLS.
    pub(crate) const fn joined<E: ExchangeCore>(home: &'static Self) -> Self {
        Self {
            warning: Some(
                "For TLS only, which hashes its two joined secrets. Elsewhere, take x-wing.",
            ),
            ..Self::one_time::<E>(home)
        }
    }

    pub(crate) const fn baseline<E: ExchangeCore>(home: &'static Self) -> Self {
        Self {
            kind: Kind::Baseline,
            warning: Some("Not post-quantum; listed for comparison."),
            ..Self::one_time::<E>(home)
        }
    }

    pub(crate) const fn authenticated<A: AkeCore>(home: &'static Self) -> Self {
        Self {
            message_bytes: A::MESSAGE_BYTES,
            key_sizes: Some([A::PUBLIC_BYTES, SEED_BYTES]),
            key_bits: Some(256),
            parameters: A::PARAMETERS,
            ..Self::blank(home, Kind::Ake, Form::Ake(const { &Protocol::of::<A>() }))
        }
    }

    pub(crate) const fn signature<S: SignatureCore>(home: &'static Self) -> Self {
        Self {
            message_bytes: const { &[S::SIGNATURE_BYTES] },
            key_sizes: Some([S::PUBLIC_BYTES, SEED_BYTES]),
            parameters: Some(S::PARAMETERS),
            retries: true,
            ..Self::blank(
                home,
                Kind::Signature,
                Form::Signature(AnySignature::of::<S>()),
            )
        }
    }

    /// A scheme is no better than the worst of its parts.
    pub(crate) const fn limited_by_parts(mut self) -> Self {
        let mut parts = self.parts;
        if let [first, ..] = parts {
            self.category = first.category;
        }
        while let [part, rest @ ..] = parts {
            self.category = match (self.category, part.category) {
                (Some(a), Some(b)) => Some(if a < b { a } else { b }),
                _ => None,
            };
            if matches!(part.tier, Tier::Study) {
                self.tier = Tier::Study;
            }
            self.broken |= part.broken;
            self.retries |= part.retries;
            self.constant_time &= part.constant_time;
            parts = rest;
        }
        self
    }

    const fn blank(home: &'static Self, kind: Kind, form: Form) -> Self {
        Self {
            name: "",
            aliases: &[],
            kind,
            tier: Tier::Standard,
            warning: None,
            broken: false,
            message_bytes: &[],
            key_sizes: None,
            key_bits: None,
            constant_time: true,
            retries: false,
            category: None,
            parameters: None,
            parts: &[],
            authentication: None,
            form,
            home,
        }
    }
}
