//! Streamed Markdown as blocks of styled spans.
