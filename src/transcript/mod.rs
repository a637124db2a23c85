//! Updates folded into rows that are ready to draw.

pub mod markdown;
