//! Ways to keep some examples apart, so that a learner is judged on what it has not seen.

/// The items to learn from, and the last tenth to judge by. A single one serves as both.
pub fn hold_out<T>(items: &[T]) -> (&[T], &[T]) {
    let (first, last) = items.split_at(items.len() * 9 / 10);
    (if first.is_empty() { last } else { first }, last)
}

/// The items outside one of so many equal folds, and those in it.
pub fn fold<T>(items: &[T], number: usize, folds: usize) -> (impl Iterator<Item = &T>, &[T]) {
    let [start, end] = [number, number + 1].map(|edge| edge * items.len() / folds);
    (items[..start].iter().chain(&items[end..]), &items[start..end])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_item_is_in_one_fold_and_outside_the_others() {
        let items: Vec<_> = (0..11).collect();
        assert_eq!((0..4).map(|number| fold(&items, number, 4).1).collect::<Vec<_>>().concat(), items);
        for (rest, own) in (0..4).map(|number| fold(&items, number, 4)) {
            assert!(rest.eq(items.iter().filter(|item| !own.contains(item))));
        }
    }
}
