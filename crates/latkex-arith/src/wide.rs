//! Rings with moduli of up to 51 bits.
