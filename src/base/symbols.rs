//! Strings numbered in the order they were first seen.

use std::sync::Arc;

use rustc_hash::FxHashMap;

/// A two-way table between strings and dense ids.
#[derive(Clone, Debug, Default)]
pub struct Symbols {
    names: Vec<Arc<str>>,
    ids: FxHashMap<Arc<str>, u32>,
}

impl Symbols {
    /// The id of `name`, which is added if it is new.
    pub fn intern(&mut self, name: &str) -> u32 {
        self.get(name).unwrap_or_else(|| {
            let (id, name) = (self.names.len() as u32, Arc::<str>::from(name));
            self.ids.insert(name.clone(), id);
            self.names.push(name);
            id
        })
    }

    /// The id of `name`, if it has one.
    pub fn get(&self, name: &str) -> Option<u32> {
        self.ids.get(name).copied()
    }

    /// The string numbered `id`.
    pub fn name(&self, id: u32) -> &str {
        &self.names[id as usize]
    }

    /// How many strings there are.
    pub fn len(&self) -> usize {
        self.names.len()
    }

    /// The strings in order of id.
    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.names.iter().map(|name| &**name)
    }
}
