//! The compiled half of the Python package. It converts arguments, calls the library, and converts
//! errors. The comments on classes and functions are their docstrings.

mod ake;
mod bytes;
mod estimate;
mod exchange;
mod failure;
mod hpke;
mod kem;
mod keyfile;
mod schemes;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::ake::{Handshake, Identity, PublicIdentity, load_identity, load_public_identity};
    #[pymodule_export]
    use crate::estimate::{estimate_instance, estimate_scheme, schemes};
    #[pymodule_export]
    use crate::exchange::{Initiator, initiate, respond};
    #[pymodule_export]
    use crate::hpke::{Receiver, Sender, open, seal};
    #[pymodule_export]
    use crate::kem::{PrivateKey, PublicKey, load_private_key, load_public_key};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
