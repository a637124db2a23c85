//! Hunks of lines, for the transcript and for review.
