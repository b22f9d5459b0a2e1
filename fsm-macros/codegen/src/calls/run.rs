//! The impl of `Run`.
//!
//! An `impl` header refuses a type that hides a lifetime, as `&mut Site` may. So the header has a
//! parameter in the place of each type that it need not name, and a bound says what that is.

use fsm_emit::plan::{Chosen, Plan, angled};
use fsm_emit::when;
use fsm_syntax::{Events, mentioned_names};
use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident};
use syn::{GenericArgument, PathArguments, Type};

/// Types that are known to hide no lifetime.
const KNOWN: [&str; 30] = [
    "Arc", "BTreeMap", "BTreeSet", "Box", "Cell", "HashMap", "HashSet", "Mutex", "Option", "Rc",
    "RefCell", "Result", "RwLock", "String", "Vec", "VecDeque", "bool", "char", "f32", "f64",
    "i32", "i64", "str", "u8", "u16", "u32", "u64", "usize", "i8", "i16",
];

/// The generic parameters and bounds of the impl.
struct Header<'p> {
    plan: &'p Plan<'p>,
    /// The parameters of the methods which the trait's arguments must name.
    needed: Chosen,
    named: Chosen,
    params: Vec<TokenStream>,
    bounds: Vec<TokenStream>,
}

/// There is none for an async machine, or one whose generic parameters the header cannot name.
pub fn run_impl<'p>(plan: &'p Plan<'p>) -> Option<TokenStream> {
    let machine = plan.machine;
    let generics = &plan.generics;
    if machine.is_async {
        return None;
    }
    let all = generics.event_call.with(&generics.machine);
    // The impl's error type can name only the lifetimes that its header does.
    let in_error = generics.named_by(&machine.output);
    let is_needed = |param| !generics.is_lifetime(param) || in_error.contains(param);
    let mut header = Header {
        plan,
        needed: generics.event_call.only(&is_needed),
        named: Chosen::default(),
        params: generics.declarations(&all).collect(),
        bounds: generics.predicates(&all).collect(),
    };
    let mut context = Vec::new();
    let mut written = Vec::new();
    for param in &machine.params {
        let (named, as_written) = header.argument(&param.ty, "Context")?;
        context.push(named);
        written.push(as_written);
    }
    let event = match &machine.events {
        Events::Outside { ty, .. } => header.argument(ty, "Event")?.0,
        Events::Declared(_) if plan.chart.events.is_empty() => quote!(_),
        Events::Declared(_) => {
            header.named.add(&generics.event);
            plan.event_type()
        }
    };
    if !header.needed.is_subset(&header.named) {
        return None;
    }

    let tuple =
        |types: &[TokenStream]| if let [one] = types { one.clone() } else { quote!((#(#types),*)) };
    let context = if context.is_empty() { quote!(_) } else { tuple(&context) };
    let written = tuple(&written);
    let time = when(plan.tick().is_some(), || quote!(, u32));
    let ty = plan.machine_type();
    let written_event = plan.event_type();
    let output = machine.output.iter();
    let Header { params, bounds, .. } = header;
    let turbofish = generics.turbofish(&generics.event_call);
    let rest = when(
        !bounds.is_empty() || !turbofish.is_empty(),
        || quote!(; with [#turbofish] where #(#bounds,)*),
    );
    Some(quote! {
        __fsm::impl_run!(impl[#(#params,)*] Run[#context, #event #time] for #ty as fn(#written, #written_event) #(-> #output)* #rest);
    })
}

impl Header<'_> {
    /// A type for the header, and the same as a `fn` type names it.
    fn argument(&mut self, ty: &Type, purpose: &str) -> Option<(TokenStream, TokenStream)> {
        let is_generic = !self.plan.generics.named_by([ty]).is_disjoint(&self.needed);
        if is_generic || mentioned_names(ty.to_token_stream()).contains("impl") {
            let generics = &self.plan.generics;
            self.named.add(&generics.named_by([ty]).only(&|param| generics.is_lifetime(param)));
            return self.spell(ty).map(|ty| (ty.clone(), ty));
        }
        Some((self.fresh_param(purpose), ty.to_token_stream()))
    }

    fn fresh_param(&mut self, purpose: &str) -> TokenStream {
        let param = format_ident!("__{purpose}{}", self.params.len()).into_token_stream();
        self.params.push(param.clone());
        param
    }

    /// The type with a parameter for each `impl Trait`, unless it may hide a lifetime.
    fn spell(&mut self, ty: &Type) -> Option<TokenStream> {
        Some(match ty {
            Type::Reference(syn::TypeReference { lifetime, mutability, elem, .. }) => {
                let elem = self.spell(elem)?;
                quote!(&#lifetime #mutability #elem)
            }
            Type::Paren(syn::TypeParen { elem, .. }) | Type::Group(syn::TypeGroup { elem, .. }) => {
                self.spell(elem)?
            }
            Type::Slice(slice) => {
                let elem = self.spell(&slice.elem)?;
                quote!([#elem])
            }
            Type::Array(syn::TypeArray { elem, len, .. }) => {
                let elem = self.spell(elem)?;
                self.named.add(&self.plan.generics.named_by([len]));
                quote!([#elem; #len])
            }
            Type::Tuple(tuple) => {
                let elems =
                    tuple.elems.iter().map(|elem| self.spell(elem)).collect::<Option<Vec<_>>>()?;
                quote!((#(#elems,)*))
            }
            Type::ImplTrait(syn::TypeImplTrait { bounds, .. }) => {
                let param = self.fresh_param("Impl");
                self.bounds.push(quote!(#param: #bounds));
                param
            }
            Type::Path(path) if path.qself.is_none() => self.spell_path(&path.path)?,
            _ => return None,
        })
    }

    fn spell_path(&mut self, path: &syn::Path) -> Option<TokenStream> {
        let first =
            path.segments.first().map(|first| self.plan.generics.named_by([&first.ident]))?;
        if !first.is_empty() {
            // `T::Item` does not tell what `T` is.
            self.named.add(&first.only(&|_| path.segments.len() == 1));
            return Some(path.to_token_stream());
        }
        let last = path.segments.last()?;
        let mut hides_none = KNOWN.iter().any(|known| last.ident == known);
        let mut arguments = Vec::new();
        if let PathArguments::AngleBracketed(list) = &last.arguments {
            for argument in &list.args {
                hides_none |= matches!(argument, GenericArgument::Lifetime(_));
                arguments.push(if let GenericArgument::Type(ty) = argument {
                    self.spell(ty)?
                } else {
                    argument.to_token_stream()
                });
            }
        }
        let colon = &path.leading_colon;
        let names = path.segments.iter().map(|segment| &segment.ident);
        let arguments = angled(arguments.into_iter());
        hides_none.then(|| quote!(#colon #(#names)::* #arguments))
    }
}
