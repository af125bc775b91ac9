//! The rating of a scheme in `latkex`'s catalog.

mod estimate;
mod gate_count;
mod json;
mod level;
mod parameters;
mod part;

pub use estimate::Estimate;
pub use gate_count::{GateCount, GatePart};
pub use json::entry_to_json;
pub use level::Rating;
pub use part::Part;
