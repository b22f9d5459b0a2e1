//! Reads each kind of item. The compiler's parser has judged them already, so this only finds
//! where their parts begin and end.

use proc_macro2::{Group, Ident, TokenTree};
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::parse::ParseStream;
use syn::{Expr, Generics, Result, Token, Type, Visibility, token};

use super::lists::{Reader, range, rust, rust_until};
use super::tree::{Content, List, Node, Row, Syntax, text};

type Read = Result<(Content, &'static str)>;

impl Reader<'_> {
    /// What stands in the brackets of `fsm!`.
    pub fn invocation(&self, group: &Group) -> Result<List> {
        Ok(List { is_tall: true, ..self.list_in(group, Self::machine)? })
    }

    fn machine(&self, input: ParseStream) -> Read {
        let start = input.span().byte_range().start;
        input.parse::<Visibility>()?;
        input.parse::<Option<Token![async]>>()?;
        let keyword = range(input, Ident::parse_any)?.start - start;
        let name_end = range(input, Ident::parse_any)?.end - start;
        input.parse::<Generics>()?;
        let end = |input: ParseStream| input.cursor().prev_span().byte_range().end;
        let no_parameters = (!input.peek(token::Paren)).then(|| end(input) - start);
        while !input.peek(token::Brace) || input.peek2(Token![>]) || input.peek2(Token![,]) {
            input.parse::<TokenTree>()?;
        }
        let head = Node::Rust(Syntax::Head { keyword, name_end, no_parameters }, start..end(input));
        let sections = List { is_tall: true, ..self.list(input, Self::section)? };
        Ok((Content::Line(vec![head, Node::List(sections)]), ""))
    }

    fn section(&self, input: ParseStream) -> Read {
        let word = input.fork().call(Ident::parse_any)?.to_string();
        let ends = |input: ParseStream| input.peek(token::Brace) || input.peek(Token![=]);
        let name = rust_until(input, Syntax::Type, ends)?;
        if input.parse::<Option<Token![=]>>()?.is_some() {
            let line = vec![name, text(" = "), rust::<Type>(input, Syntax::Type)?];
            return Ok((Content::Line(line), ";"));
        }
        let mut list = match word.as_str() {
            "events" => self.list(input, Self::event)?,
            "transitions" => self.list(input, Self::row)?,
            "checks" => self.list(input, Self::claim)?,
            _ => self.list(input, Self::member)?,
        };
        list.is_tall |= word == "transitions" && list.items.len() > 1;
        Ok((Content::Line(vec![name, text(" "), Node::List(list)]), ""))
    }

    fn event(&self, input: ParseStream) -> Read {
        Ok((Content::Line(vec![rust::<syn::Variant>(input, Syntax::Variant)?]), ","))
    }

    fn claim(&self, input: ParseStream) -> Read {
        let claim = rust_until(input, Syntax::Cell, |input| input.peek(Token![;]))?;
        Ok((Content::Line(vec![claim]), ";"))
    }

    /// A state, a field, an inner machine, a hook or an observer.
    fn member(&self, input: ParseStream) -> Read {
        let visibility = input.parse::<Visibility>()?.to_token_stream().to_string();
        let mut words = vec![visibility.replace(' ', "").replace("(in", "(in ")];
        words.retain(|word| !word.is_empty());
        words.push(input.call(Ident::parse_any)?.to_string());
        let marks = ["initial", "accept", "parallel", "final", "async", "machine"];
        while input.peek(Ident::peek_any) && marks.contains(&words[words.len() - 1].as_str()) {
            words.push(input.call(Ident::parse_any)?.to_string());
        }
        let mut line = vec![text(words.join(" "))];
        if input.parse::<Option<Token![:]>>()?.is_some() {
            line.push(text(": "));
            if words.iter().rev().nth(1).is_some_and(|word| word == "machine") {
                self.inner_machine(input, &mut line)?;
            } else {
                field(input, &mut line)?;
            }
            return Ok((Content::Line(line), ","));
        }
        let hooks = ["enter", "exit", "pause", "resume"];
        if input.peek(token::Paren) || input.peek(token::Brace) && hooks.contains(&&*words[0]) {
            if input.peek(token::Paren) {
                line.push(Node::List(self.list(input, Self::argument)?));
            }
            line.extend([text(" "), rust::<Group>(input, Syntax::Block)?]);
            return Ok((Content::Line(line), ""));
        }
        if input.peek(token::Brace) {
            line.extend([text(" "), Node::List(self.list(input, Self::member)?)]);
        }
        Ok((Content::Line(line), ","))
    }

    /// `Type(arguments)`
    fn inner_machine(&self, input: ParseStream, line: &mut Vec<Node>) -> Result<()> {
        let mut depth = 0;
        line.push(rust_until(input, Syntax::Type, |input| {
            depth += i32::from(input.peek(Token![<]) || input.peek(Token![->]));
            depth -= i32::from(input.peek(Token![>]));
            depth == 0 && (input.peek(token::Paren) || input.peek(Token![,]))
        })?);
        if input.peek(token::Paren) {
            line.push(Node::List(self.list(input, Self::argument)?));
        }
        Ok(())
    }

    fn argument(&self, input: ParseStream) -> Read {
        Ok((Content::Line(vec![rust::<Expr>(input, Syntax::Cell)?]), ","))
    }

    fn row(&self, input: ParseStream) -> Read {
        let ends_guard = |input: ParseStream| {
            input.peek(Token![=>]) || input.peek(Token![do]) || input.peek(Token![;])
        };
        let ends_trigger = |input: ParseStream| input.peek(Token![if]) || ends_guard(input);
        let ends_source = |input: ParseStream| input.peek(Token![+]) || ends_trigger(input);

        let mut row = Row::default();
        row.source.push(match input.parse::<Option<Token![else]>>()? {
            Some(_) => text("else"),
            None => rust_until(input, Syntax::Pattern, ends_source)?,
        });
        if input.parse::<Option<Token![+]>>()?.is_some() {
            let is_timer = peek_word(input, "after") || peek_word(input, "every");
            let syntax = if is_timer { Syntax::Cell } else { Syntax::Pattern };
            row.trigger = vec![text("+ "), rust_until(input, syntax, ends_trigger)?];
        }
        if input.peek(Token![if]) {
            row.guard = Some(rust_until(input, Syntax::Guard, ends_guard)?);
        }
        if input.peek(Token![=>]) {
            self.target(input, &mut row.effect)?;
        }
        if input.parse::<Option<Token![do]>>()?.is_some() {
            let keyword = if row.effect.is_empty() { "do " } else { " do " };
            row.effect.extend([text(keyword), rust::<Group>(input, Syntax::Block)?]);
        }
        Ok((Content::Row(row), ";"))
    }

    /// `=>` and what follows it.
    fn target(&self, input: ParseStream, line: &mut Vec<Node>) -> Result<()> {
        input.parse::<Token![=>]>()?;
        line.push(text("=> "));
        if peek_word(input, "best") || peek_word(input, "weighted") {
            line.push(rust_until(input, Syntax::Cell, |input| input.peek(token::Brace))?);
            line.extend([text(" "), Node::List(self.list(input, Self::option)?)]);
            return Ok(());
        }
        if peek_word(input, "push") && (input.peek2(syn::Ident) || input.peek2(token::Paren)) {
            input.parse::<TokenTree>()?;
            line.push(text("push "));
        }
        self.place(input, line)
    }

    fn option(&self, input: ParseStream) -> Read {
        let score = rust_until(input, Syntax::Cell, |input| input.peek(Token![=>]))?;
        let mut row = Row { source: vec![score], ..Row::default() };
        self.target(input, &mut row.effect)?;
        Ok((Content::Row(row), ","))
    }

    /// A state with its values, or a fork.
    fn place(&self, input: ParseStream, line: &mut Vec<Node>) -> Result<()> {
        if input.peek(token::Paren) {
            line.push(Node::List(self.list(input, Self::branch)?));
            return Ok(());
        }
        let name = input.call(Ident::parse_any)?.to_string();
        line.push(text(match input.peek(token::Paren) {
            true => format!("{name}({})", input.parse::<Group>()?.stream()),
            false => name,
        }));
        if input.peek(token::Brace) {
            line.extend([text(" "), Node::List(self.list(input, Self::value)?)]);
        }
        Ok(())
    }

    fn branch(&self, input: ParseStream) -> Read {
        let mut line = Vec::new();
        self.place(input, &mut line)?;
        Ok((Content::Line(line), ","))
    }

    fn value(&self, input: ParseStream) -> Read {
        let mut line = vec![text(input.call(Ident::parse_any)?.to_string())];
        if input.parse::<Option<Token![:]>>()?.is_some() {
            line.extend([text(": "), rust::<Expr>(input, Syntax::Cell)?]);
        }
        Ok((Content::Line(line), ","))
    }
}

/// `Type = default`
fn field(input: ParseStream, line: &mut Vec<Node>) -> Result<()> {
    line.push(rust::<Type>(input, Syntax::Type)?);
    if input.parse::<Option<Token![=]>>()?.is_some() {
        line.extend([text(" = "), rust::<Expr>(input, Syntax::Expression)?]);
    }
    Ok(())
}

fn peek_word(input: ParseStream, word: &str) -> bool {
    input.cursor().ident().is_some_and(|(next, _)| next == word)
}
