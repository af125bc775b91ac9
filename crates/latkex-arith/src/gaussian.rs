//! Discrete Gaussian samplers.
