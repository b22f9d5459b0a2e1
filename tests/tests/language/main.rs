//! The rules of the language, one module for each topic.

mod fields;
mod regions;
mod saves;
