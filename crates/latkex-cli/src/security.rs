//! A catalog entry on the common security scale.
