//! One redactor for every outlet.
