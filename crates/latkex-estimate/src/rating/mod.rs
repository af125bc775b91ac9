//! The rating of a scheme in `latkex`'s catalog.

mod estimate;
mod json;
mod level;
mod parameters;
mod part;

pub use estimate::Estimate;
pub use level::Rating;
pub use part::Part;
