//! The rules of the language, one module for each topic.

mod calls;
mod cfg;
mod choices;
mod conditions;
mod expansion;
mod failures;
mod fields;
mod fragments;
mod generated;
mod generics;
mod glue;
mod inner;
mod large;
mod properties;
mod queues;
mod regions;
mod rows;
mod saves;
mod saves_edits;
mod saves_features;
mod saves_fields;
mod saves_released;
mod stacks;
mod time;
mod timers;
mod unusual;
