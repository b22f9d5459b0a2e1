//! The emitter's `quote!`, which has the notation and the result of the `quote` crate's.
//!
//! That crate's macro becomes one call for each token, which every project would have to compile
//! before its first machine. This one becomes a single call, with the template as text.
//!
//! A template's own literals are strings and whole numbers; interpolate any other kind.

use proc_macro2::{Delimiter, Group, Ident, Literal, Punct, Spacing, Span, TokenStream, TokenTree};
use quote::{ToTokens, TokenStreamExt};

/// The tokens, with the value of `name` for each `#name`, and with each `#(…)*` repeated.
#[macro_export]
macro_rules! quote {
    () => { proc_macro2::TokenStream::new() };
    ($(# $name:ident)*) => { $crate::template::join(&[$(&$name),*]) };
    ($($token:tt)*) => {
        $crate::template::fill(stringify!($($token)*), $crate::values!([] $($token)*))
    };
}

/// A slice of what a template interpolates, in order. A whole repetition is one value.
#[macro_export]
macro_rules! values {
    ([$($found:tt)*]) => { &[$($found)*] };
    ([$($found:tt)*] # $name:ident $($rest:tt)*) => { $crate::values!([$($found)* &$name,] $($rest)*) };
    ([$($found:tt)*] # ($($body:tt)*) * $($rest:tt)*) => {
        $crate::values!([$($found)* &::quote::quote!(#($($body)*)*),] $($rest)*)
    };
    ([$($found:tt)*] # ($($body:tt)*) $separator:tt * $($rest:tt)*) => {
        $crate::values!([$($found)* &::quote::quote!(#($($body)*) $separator *),] $($rest)*)
    };
    ($found:tt ($($inner:tt)*) $($rest:tt)*) => { $crate::values!($found $($inner)* $($rest)*) };
    ($found:tt {$($inner:tt)*} $($rest:tt)*) => { $crate::values!($found $($inner)* $($rest)*) };
    ($found:tt [$($inner:tt)*] $($rest:tt)*) => { $crate::values!($found $($inner)* $($rest)*) };
    ($found:tt $constant:tt $($rest:tt)*) => { $crate::values!($found $($rest)*) };
}

/// The tokens of a template that has only values.
pub fn join(mut values: &[&dyn ToTokens]) -> TokenStream {
    let mut tokens = TokenStream::new();
    while let [value, rest @ ..] = values {
        value.to_tokens(&mut tokens);
        values = rest;
    }
    tokens
}

/// Turns a template into tokens. `values` has one value for each interpolation in it.
pub fn fill(template: &'static str, values: &[&dyn ToTokens]) -> TokenStream {
    Reader { text: template, rest: template.as_bytes(), values, span: Span::call_site() }.stream()
}

/// Reads a template. It only uses slice patterns, which are fast even without optimisation.
struct Reader<'v> {
    text: &'static str,
    /// The end of `text` that has not been read.
    rest: &'static [u8],
    /// The values that have not been used.
    values: &'v [&'v dyn ToTokens],
    span: Span,
}

impl Reader<'_> {
    /// Reads past the end of the group at hand.
    fn stream(&mut self) -> TokenStream {
        let mut tokens = TokenStream::new();
        while let [first, rest @ ..] = self.rest {
            let start = self.text.len() - self.rest.len();
            self.rest = rest;
            let token = match (*first, rest) {
                (b' ' | b'\n', _) => continue,
                (b')' | b'}' | b']', _) => break,
                (b'(', _) => self.group(Delimiter::Parenthesis),
                (b'{', _) => self.group(Delimiter::Brace),
                (b'[', _) => self.group(Delimiter::Bracket),
                (b'#', _) if self.skip_interpolation() => {
                    self.values[0].to_tokens(&mut tokens);
                    self.values = &self.values[1..];
                    continue;
                }
                (b'"', _) | (b'r', [b'"' | b'#', ..]) => self.string(start),
                (b'0'..=b'9', _) => literal(self.word(start)),
                (b'a'..=b'z' | b'A'..=b'Z' | b'_', _) => {
                    TokenTree::Ident(Ident::new(self.word(start), self.span))
                }
                (symbol, _) => TokenTree::Punct(Punct::new(symbol as char, spacing(symbol, rest))),
            };
            tokens.append(token);
        }
        tokens
    }

    fn group(&mut self, delimiter: Delimiter) -> TokenTree {
        TokenTree::Group(Group::new(delimiter, self.stream()))
    }

    fn skip_word(&mut self) {
        while let [b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_', rest @ ..] = self.rest {
            self.rest = rest;
        }
    }

    /// Reads the rest of a name or a whole number.
    fn word(&mut self, start: usize) -> &'static str {
        self.skip_word();
        &self.text[start..self.text.len() - self.rest.len()]
    }

    /// Reads the rest of a string. A doc comment arrives as a raw one.
    fn string(&mut self, start: usize) -> TokenTree {
        let text = &self.text[start..];
        let opening = text.find('"').expect("a template has no raw names") + 1;
        let closing = format!("\"{}", text[..opening].trim_matches(['r', '"']));
        let mut length = opening;
        while !text.as_bytes()[length..].starts_with(closing.as_bytes()) {
            let is_escape = opening == 1 && text.as_bytes()[length] == b'\\';
            length += if is_escape { 2 } else { 1 };
        }
        length += closing.len();
        self.rest = &text.as_bytes()[length..];
        literal(&text[..length])
    }

    /// Reads the name or the repetition after a `#`, and says whether there is one.
    fn skip_interpolation(&mut self) -> bool {
        match self.rest {
            [b'[' | b'!', ..] => return false,
            [b' ' | b'\n', rest @ ..] => {
                self.rest = rest;
                return self.skip_interpolation();
            }
            [b'(', ..] => self.skip_repetition(),
            _ => self.skip_word(),
        }
        true
    }

    fn skip_repetition(&mut self) {
        let mut depth = 0;
        while let [next, rest @ ..] = self.rest {
            self.rest = rest;
            match next {
                b'(' => depth += 1,
                b')' => depth -= 1,
                b'*' if depth == 0 => return,
                _ => {}
            }
        }
    }
}

fn literal(text: &str) -> TokenTree {
    TokenTree::Literal(text.parse::<Literal>().expect("a template's literals are plain"))
}

/// Whether a symbol is one token with what follows it, as in `->` or `'a`.
fn spacing(symbol: u8, rest: &[u8]) -> Spacing {
    match (symbol, rest) {
        (b'\'', _)
        | (b':', [b':', ..])
        | (b'.', [b'.' | b'=', ..])
        | (b'&', [b'&', ..])
        | (b'|', [b'|', ..])
        | (b'<', [b'<', ..])
        | (b'-' | b'=' | b'>', [b'>', ..])
        | (
            b'=' | b'!' | b'<' | b'>' | b'+' | b'-' | b'*' | b'/' | b'%' | b'^' | b'&' | b'|',
            [b'=', ..],
        ) => Spacing::Joint,
        _ => Spacing::Alone,
    }
}

#[cfg(test)]
mod tests {
    /// The text of a stream shows which symbols are joined.
    #[macro_export]
    macro_rules! assert_as_in_quote {
        ($($token:tt)*) => {
            assert_eq!(quote!($($token)*).to_string(), quote::quote!($($token)*).to_string())
        };
    }

    #[test]
    fn constant_tokens_are_those_of_the_quote_crate() {
        assert_as_in_quote!();
        assert_as_in_quote! {
            #![no_std]
            /// A "quoted" word, a \ and a #name.
            #[doc = "a \"(\" #name \\"]
            fn run<'a>(rest: &&'a ::core::Vec<Vec<u8>>) -> ! {
                match &*rest.0 { 0..=1_usize | _ if a != -b || c <= d << 2 => x += 0x1f, [..] => y? }
            }
        }
    }

    #[test]
    fn values_are_interpolated_in_order() {
        let (one, none, list) = (quote!(a::b), None::<u8>, ["x", "y"]);
        assert_as_in_quote!(#one (#none [#one]) {&#one::#one} #[attribute(# one)]);
        assert_as_in_quote!(f(#(#list),*) * #(#one(*#list);)* #one #((#list))&&* #(#list)::*);
        let moved = list.iter().map(|item| item.repeat(2));
        assert_eq!(quote!(#(#moved)|*).to_string(), r#""xx" | "yy""#);
    }
}
