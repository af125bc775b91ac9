//! The caller's generator, behind one type so that each scheme is compiled once.

use alloc::string::ToString;

use latkex_arith::aes::Stream;
use latkex_arith::secret::Wiped;
use rand_core::TryCryptoRng;

use crate::{Error, Result, SecretBytes};

pub(crate) trait Random {
    fn fill(&mut self, bytes: &mut [u8]) -> Result<()>;
}

impl<R: TryCryptoRng> Random for R {
    fn fill(&mut self, bytes: &mut [u8]) -> Result<()> {
        self.try_fill_bytes(bytes).map_err(|cause| Error::Random {
            cause: cause.to_string(),
        })
    }
}

impl dyn Random + '_ {
    pub(crate) fn array<const N: usize>(&mut self) -> Result<Wiped<u8, N>> {
        let mut bytes = Wiped::default();
        self.fill(&mut *bytes)?;
        Ok(bytes)
    }

    pub(crate) fn bytes(&mut self, len: usize) -> Result<SecretBytes> {
        let mut bytes = SecretBytes::zeroed(len);
        self.fill(bytes.as_mut())?;
        Ok(bytes)
    }

    /// Bulk noise, at the price of one call to the generator.
    #[cfg_attr(not(feature = "study"), expect(dead_code))]
    pub(crate) fn stream(&mut self) -> Result<Stream> {
        Ok(Stream::new(&*self.array()?))
    }
}
