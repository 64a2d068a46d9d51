//! The best score that any unambiguous non-terminally separated (UNTS) grammar can reach on a treebank (Luque and
//! Infante-Lopez 2009). In such a grammar a string is a constituent everywhere or nowhere, so the best one is a
//! heaviest set of strings of which no two conflict.

mod class;
mod cliques;
mod clock;
mod dual;
mod graph;
mod independent;
mod local;
mod optima;
mod print;
#[cfg_attr(not(feature = "highs"), path = "no_programme.rs")]
mod programme;
mod reduce;
mod report;
mod run;
mod strings;

pub use report::Bound;
