//! The standard schemes and the combinators: generic over their numbers and parts, and nameless.

pub(crate) mod curve;
pub(crate) mod frodokem;
pub(crate) mod fsxy;
pub(crate) mod hybrid;
pub(crate) mod joined;
pub(crate) mod ml_dsa;
pub(crate) mod mlkem;
pub(crate) mod peikert;
