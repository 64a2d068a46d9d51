//! The training options, read and checked before any work is done.

use std::path::Path;
use std::time::Duration;

use super::moments::Kind;
use super::search::Limits;
use super::states::StateCounts;
use crate::base::error::{Error, Result};
use crate::base::options::{Options, Setting};
use crate::base::settings::*;
use crate::format::files::check_writable;
use crate::format::treebank::head_table;
use crate::syntax::heads::HeadTable;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    SplitMerge,
    Plain,
    Em,
    Moments(Kind),
}

impl Method {
    /// The estimator, if it is one of those that work from moments.
    pub fn moments(self) -> Option<Kind> {
        if let Self::Moments(kind) = self { Some(kind) } else { None }
    }

    fn named(name: &str) -> Result<Self> {
        METHOD.check(name)?;
        Ok(match name {
            "plain" => Self::Plain,
            "em" => Self::Em,
            "spectral" => Self::Moments(Kind::Spectral),
            "clustering" => Self::Moments(Kind::Clustering),
            "anchor" => Self::Moments(Kind::Anchor),
            _ => Self::SplitMerge,
        })
    }
}

/// How to make one grammar of a product.
#[derive(Clone, Copy)]
pub struct Member {
    pub method: Method,
    pub seed: u64,
    pub noise: f32,
    pub states: u16,
    pub em_iterations: usize,
}

pub struct Recipe {
    pub members: Vec<Member>,
    pub heads: Option<HeadTable>,
    pub state_counts: StateCounts,
    pub search: Option<Limits>,
}

impl Recipe {
    pub fn new(options: &Options) -> Result<Self> {
        let names = options.text(&PRODUCT_METHODS).or(options.text(&METHOD)).unwrap_or_default();
        let methods = names.split(',').map(|name| Method::named(name.trim())).collect::<Result<Vec<_>>>()?;
        let size = options.chosen(&PRODUCT).unwrap_or(methods.len());
        PRODUCT.check(&size.to_string())?;
        if size < methods.len() {
            return Err(Error::usage(format!(
                "`product-methods` names {} methods for a product of {size}",
                methods.len()
            )));
        }
        check_relevance(options, &methods)?;
        let member = |(index, &method): (usize, &Method)| Member {
            method,
            seed: options.get::<u64>(&SEED).wrapping_add((index as u64) << 32),
            noise: options.chosen(&FEATURE_NOISE).unwrap_or(if index < methods.len() { 0.0 } else { 0.1 }),
            states: options.get(&STATES),
            em_iterations: options.chosen(&EM_ITERATIONS).unwrap_or(match method {
                Method::Em => 40,
                Method::Moments(Kind::Anchor) => 5,
                _ => 0,
            }),
        };
        let path = |setting: &Setting| options.text(setting).map(Path::new);
        path(&SAVE_STATE_COUNTS).map(check_writable).transpose()?;
        let heads = options.text(&HEADS).map(|_| head_table(options)).transpose()?;
        let state_counts = path(&STATE_COUNTS).map(|path| StateCounts::load(path, options)).transpose()?;
        let time = options.chosen(&SEARCH_SECONDS).map(Duration::from_secs_f64);
        Ok(Self {
            members: methods.iter().cycle().take(size).enumerate().map(member).collect(),
            heads,
            state_counts: state_counts.unwrap_or_default(),
            search: options.get::<bool>(&SEARCH_STATES).then(|| Limits { trials: options.get(&SEARCH_TRIALS), time }),
        })
    }
}

/// Refuses an option that no chosen method would heed, since whoever set it expects an effect.
fn check_relevance(options: &Options, methods: &[Method]) -> Result<()> {
    type Heeds = fn(&Method) -> bool;
    let scopes: [(&[Setting], Heeds, &str); 4] = [
        (&[ROUNDS], |method| *method == Method::SplitMerge, "split-merge"),
        (
            &[STATES, STATE_COUNTS],
            |method| matches!(method, Method::Em | Method::Moments(_)),
            "spectral, clustering, anchor or em",
        ),
        (&[FEATURE_NOISE, SEARCH_STATES], |method| method.moments().is_some(), "spectral, clustering or anchor"),
        (
            &[EM_ITERATIONS],
            |method| matches!(method, Method::Em | Method::Moments(Kind::Clustering | Kind::Anchor)),
            "clustering, anchor or em",
        ),
    ];
    for (settings, heeds, needed) in scopes {
        let changed =
            settings.iter().find(|setting| options.text(setting).is_some_and(|value| value != setting.default));
        if let Some(setting) = changed.filter(|_| !methods.iter().any(heeds)) {
            return Err(Error::usage(format!("option `{}` needs the method {needed}", setting.name)));
        }
    }
    Ok(())
}
