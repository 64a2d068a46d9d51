//! Saves and loads a [`Trained`]. Loading checks every index and size before using it.

use super::derivation::Rule;
use super::latent::{Latent, Layout};
use super::lexicon::{ANY_WORD, Entry, Lexicon};
use super::skeleton::Skeleton;
use super::symbol::{Alphabet, MAX_NAMES, Symbol};
use super::trained::{Reranker, Trained};
use crate::base::error::Result;
use crate::classify::network::{Network, Shape};
use crate::format::container::{Sections, Writer, impossible, require};
use crate::numeric::tensor::MAX_STATES;

const KIND: &str = "grammar";
/// Stands for the right child of a unary rule.
const NONE: u32 = u32::MAX;

impl Trained {
    /// The bytes of the model file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut file = Writer::new(KIND);
        file.pairs("options", &self.options);
        write_skeleton(&self.skeleton, &mut file);
        write_lexicon(&self.lexicon, &mut file);
        for (latent, network) in self.latents.iter().zip(&self.networks) {
            write_latent(latent, &self.skeleton, &mut file);
            network.write(&mut file);
        }
        if let Some(reranker) = &self.reranker {
            write_reranker(reranker, &mut file);
        }
        file.finish()
    }

    pub(crate) fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Self::from_sections(Sections::open(bytes, KIND)?)
    }

    fn from_sections(mut file: Sections) -> Result<Self> {
        let options = file.pairs("options")?;
        let skeleton = load_skeleton(&file)?;
        let lexicon = load_lexicon(&file, skeleton.alphabet.tags.len())?;
        let reranker = (file.count("reranker.trust") > 0).then(|| load_reranker(&mut file)).transpose()?;
        let (mut latents, mut networks) = (Vec::new(), Vec::new());
        for member in 0..file.count("latent.states").max(1) {
            file.member = member;
            latents.push(load_latent(&file, &skeleton, &lexicon)?);
            let network = Network::load(&file)?;
            let Shape { tags, classes, .. } = network.shape;
            require(tags == skeleton.alphabet.tags.len() && classes == skeleton.class_count(), "network.shape")?;
            networks.push(network);
        }
        Ok(Self { skeleton, lexicon, latents, networks, reranker, options })
    }

    #[cfg(feature = "english")]
    pub fn english() -> Result<Self> {
        // Not cached: loading takes milliseconds, and a cache would outlive the last handle.
        let mut grammar = Trained::from_bytes(include_bytes!("../../models/english.tw"))?;
        grammar.options.push(("input".into(), "text".into()));
        Ok(grammar)
    }

    #[cfg(not(feature = "english"))]
    pub fn english() -> Result<Self> {
        Err(crate::base::error::Error::new(
            crate::base::error::ErrorKind::Unsupported,
            "this build has no built-in model; name a model file, or build with the `english` feature",
        ))
    }
}

/// Writes lists of numbers, each after its length.
fn write_lists(file: &mut Writer, name: &str, lists: impl Iterator<Item = Vec<u32>>) {
    file.numbers(name, &lists.flat_map(|list| [list.len() as u32].into_iter().chain(list)).collect::<Vec<_>>());
}

fn load_lists<T>(file: &Sections, name: &str, item: impl Fn(&[u32]) -> Option<T>) -> Result<Vec<T>> {
    let (numbers, mut items) = (file.numbers::<u32>(name)?, Vec::new());
    let mut rest = &numbers[..];
    while let Some(&length) = rest.split_off_first() {
        items.push(rest.split_off(..length as usize).and_then(&item).ok_or_else(|| impossible(name))?);
    }
    Ok(items)
}

fn write_reranker(reranker: &Reranker, file: &mut Writer) {
    file.numbers("reranker.trust", &[reranker.trust_in_score, reranker.trust_in_votes]);
    reranker.voters.iter().for_each(|voter| file.numbers("reranker.voter", &voter.to_bytes()));
    file.halves("reranker.weights", reranker.weights.iter().copied());
}

fn load_reranker(file: &mut Sections) -> Result<Reranker> {
    let [trust_in_score, trust_in_votes] = file.floats("reranker.trust")?[..] else {
        return Err(impossible("reranker.trust"));
    };
    let (weights, mut voters) = (file.halves("reranker.weights")?, Vec::new());
    require(weights.len() > 1 && weights.len().is_power_of_two(), "reranker.weights")?;
    for member in 0..file.count("reranker.voter") {
        file.member = member;
        let bytes = file.numbers("reranker.voter")?;
        let voter = Sections::open(&bytes, KIND)?;
        require(voter.count("reranker.trust") == 0, "reranker.voter")?;
        voters.push(Trained::from_sections(voter)?.into());
    }
    Ok(Reranker { trust_in_score, trust_in_votes, voters, weights })
}

fn write_skeleton(skeleton: &Skeleton, file: &mut Writer) {
    file.lines("tags", skeleton.alphabet.tags.iter());
    file.lines("labels", skeleton.alphabet.labels.iter());
    let list = |rule: &Rule| {
        let sides = [rule.parent, rule.left, rule.right.unwrap_or(Symbol(NONE))];
        sides.iter().chain(&rule.between).map(|symbol| symbol.0).collect()
    };
    write_lists(file, "rules", skeleton.rules.iter().map(list));
    file.numbers("rules.counts", &skeleton.counts);
    write_lists(file, "classes", skeleton.classes.iter().map(|chain| chain.iter().map(|symbol| symbol.0).collect()));
}

fn load_skeleton(file: &Sections) -> Result<Skeleton> {
    let alphabet = Alphabet { tags: file.symbols("tags")?, labels: file.symbols("labels")? };
    require((1..=MAX_NAMES).contains(&alphabet.tags.len()), "tags")?;
    require((1..=MAX_NAMES).contains(&alphabet.labels.len()), "labels")?;
    let symbol = |id: u32| ((id as usize) < alphabet.len()).then_some(Symbol(id));
    let phrase = |id: u32| symbol(id).filter(|&symbol| !alphabet.is_tag(symbol));
    let phrases = |ids: &[u32]| ids.iter().map(|&id| phrase(id)).collect::<Option<Vec<_>>>();
    let rules = load_lists(file, "rules", |list| {
        let (&[parent, left, right], between) = list.split_first_chunk()?;
        let right = if right == NONE { None } else { Some(symbol(right)?) };
        Some(Rule { parent: phrase(parent)?, left: symbol(left)?, right, between: phrases(between)? })
    })?;
    let counts = file.floats("rules.counts")?;
    require(counts.len() == rules.len() && counts.iter().all(|&count| count > 0.0), "rules.counts")?;
    let classes = load_lists(file, "classes", phrases)?;
    Ok(Skeleton::new(alphabet, rules, counts, classes))
}

fn write_lexicon(lexicon: &Lexicon, file: &mut Writer) {
    file.lines("lexicon.keys", lexicon.keys.iter());
    file.numbers("lexicon.first", &lexicon.first);
    file.numbers("lexicon.emissions", &lexicon.entries.iter().map(|entry| entry.emission).collect::<Vec<_>>());
    file.numbers("lexicon.counts", &lexicon.entries.iter().map(|entry| entry.count).collect::<Vec<_>>());
    file.numbers("lexicon.tags", &lexicon.emission_tags.iter().map(|tag| tag.0).collect::<Vec<_>>());
    file.numbers("tags.counts", &lexicon.tag_counts);
}

fn load_lexicon(file: &Sections, tags: usize) -> Result<Lexicon> {
    let emission_tags: Vec<_> = file.numbers("lexicon.tags")?.into_iter().map(Symbol).collect();
    require(emission_tags.iter().all(|tag| tag.index() < tags), "lexicon.tags")?;
    let tag_counts = file.floats("tags.counts")?;
    require(tag_counts.len() == tags && tag_counts.iter().all(|&count| count > 0.0), "tags.counts")?;
    let entry = |(emission, count): (u32, f32)| {
        Some(Entry { tag: *emission_tags.get(emission as usize)?, count, emission }).filter(|_| count > 0.0)
    };
    let (emissions, counts) = (file.numbers("lexicon.emissions")?, file.floats("lexicon.counts")?);
    let entries: Option<Vec<_>> = emissions.into_iter().zip(counts).map(entry).collect();
    let entries = entries.ok_or_else(|| impossible("lexicon.emissions"))?;
    let (keys, first) = (file.symbols("lexicon.keys")?, file.numbers::<u32>("lexicon.first")?);
    require(
        first.len() == keys.len() + 1 && first.is_sorted() && first[keys.len()] as usize == entries.len(),
        "lexicon.first",
    )?;
    let lexicon = Lexicon { keys, first, entries, emission_tags, tag_counts };
    require(lexicon.entries(ANY_WORD).iter().map(|entry| entry.tag.index()).eq(0..tags), "lexicon.keys")?;
    Ok(lexicon)
}

fn write_latent(latent: &Latent, skeleton: &Skeleton, file: &mut Writer) {
    let (mut columns, mut pairs, mut values) = (Vec::new(), Vec::new(), Vec::<f32>::new());
    for (rule, _) in skeleton.numbered_rules() {
        let tensor = latent.tensor(rule);
        columns.push(tensor.columns as u32);
        pairs.extend(tensor.pairs().flatten());
        values.extend(tensor.rows().flatten());
    }
    values.extend(&latent.values[latent.layout.all_emissions()]);
    file.numbers("latent.states", latent.layout.all_states());
    file.numbers("latent.columns", &columns);
    file.numbers("latent.pairs", &pairs);
    file.numbers("latent.values", &values);
}

/// The layout, and how many numbers the file must hold for it.
fn load_layout(file: &Sections, skeleton: &Skeleton, lexicon: &Lexicon) -> Result<(Layout, usize)> {
    let states = file.numbers::<u16>("latent.states")?;
    let in_range = states.iter().all(|&count| (1..=MAX_STATES).contains(&count.into()));
    let is_complete = states.len() == skeleton.alphabet.len();
    require(in_range && is_complete && states[skeleton.alphabet.root().index()] == 1, "latent.states")?;
    let (columns, pairs) = (file.numbers::<u32>("latent.columns")?, file.numbers::<u8>("latent.pairs")?);
    require(columns.len() == skeleton.rules.len(), "latent.columns")?;
    let (mut layout, mut rest, mut needed) = (Layout::new(states), pairs.as_chunks::<2>().0, 0);
    for (rule, &columns) in skeleton.rules.iter().zip(&columns) {
        let own = rest.split_off(..columns as usize).ok_or_else(|| impossible("latent.columns"))?;
        let [xs, ys, zs] = rule.sizes(|symbol| layout.states(symbol));
        let in_range = own.iter().all(|&[y, z]| usize::from(y) < ys && usize::from(z) < zs);
        require(in_range && !own.is_empty(), "latent.pairs")?;
        needed += own.len() * xs;
        layout.push_rule(rule.parent, own.iter().copied());
    }
    layout.push_emissions(&lexicon.emission_tags);
    needed += layout.all_emissions().len();
    Ok((layout, needed))
}

/// The file holds rows without their padding.
fn load_latent(file: &Sections, skeleton: &Skeleton, lexicon: &Lexicon) -> Result<Latent> {
    let (layout, needed) = load_layout(file, skeleton, lexicon)?;
    let values = file.floats("latent.values")?;
    require(values.len() == needed, "latent.values")?;
    let (mut latent, mut rest) = (Latent::zeros(layout), &values[..]);
    for (rule, _) in skeleton.numbered_rules() {
        let (columns, width) = (latent.tensor(rule).columns, latent.layout.width(rule));
        for row in latent.values[latent.layout.rule(rule)].chunks_exact_mut(width) {
            row[..columns].copy_from_slice(&rest[..columns]);
            rest = &rest[columns..];
        }
    }
    latent.values[latent.layout.all_emissions()].copy_from_slice(rest);
    Ok(latent)
}
