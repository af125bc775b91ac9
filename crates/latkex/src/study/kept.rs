//! What an exchange supplies so that its initiator can keep the public element.

use alloc::vec::Vec;

use latkex_arith::aes::Stream;

use crate::model::exchange::ExchangeCore;

pub(crate) trait KeepsElement: ExchangeCore {
    /// The element and its seed.
    type Kept: Send + Sync;

    /// As `initiate`, but with the element in `kept`; if there is none, it leaves its own there.
    fn initiate_keeping(
        kept: &mut Option<Self::Kept>,
        stream: &mut Stream,
    ) -> (Vec<u8>, Self::State);
}
