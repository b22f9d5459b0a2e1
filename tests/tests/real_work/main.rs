//! Whole jobs, done as the manual says.

mod fighter;
mod json;
mod lcp;
mod tcp;
