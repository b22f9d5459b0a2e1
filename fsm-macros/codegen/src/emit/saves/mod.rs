//! `Serialize` and `Deserialize` for the machine.

use proc_macro2::TokenStream;

use super::plan::Plan;

pub fn impls(_: &Plan) -> TokenStream {
    TokenStream::new()
}
