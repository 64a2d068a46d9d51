//! Cliques of a graph. At most one vertex of each can be chosen, which says more than its edges do one by one.

use std::cmp::Reverse;

use super::graph::Graph;

/// Grows a clique greedily, each time by the common neighbour that comes first in `candidates`, which must
/// all be neighbours of the clique so far.
pub fn grow(graph: &Graph, clique: &mut Vec<u32>, candidates: impl IntoIterator<Item = u32>) {
    let known = clique.len();
    for candidate in candidates {
        if clique[known..].iter().all(|&member| graph.joins(member, candidate)) {
            clique.push(candidate);
        }
    }
}

/// Cliques that hold every edge between them.
pub fn cover(graph: &Graph) -> Vec<Vec<u32>> {
    // The cliques, and those that hold each vertex.
    let (mut cliques, mut holding) = (Vec::<Vec<u32>>::new(), vec![Vec::<usize>::new(); graph.len()]);
    // For each vertex, the last one visited that shares a clique with it, and the last that is its neighbour.
    let (mut covered_with, mut beside) = (vec![u32::MAX; graph.len()], vec![u32::MAX; graph.len()]);
    for vertex in graph.loneliest_first() {
        for &other in holding[vertex as usize].iter().flat_map(|&clique| &cliques[clique]) {
            covered_with[other as usize] = vertex;
        }
        let mut around = graph.around(vertex).to_vec();
        around.iter().for_each(|&other| beside[other as usize] = vertex);
        around.sort_by_key(|&other| Reverse(graph.degree(other)));
        for &second in &around {
            if covered_with[second as usize] == vertex {
                continue;
            }
            // Either way gives the common neighbours, from whichever list is quicker.
            let mut common: Vec<_> = if graph.degree(second) < 8 * around.len() {
                graph.around(second).iter().copied().filter(|&third| beside[third as usize] == vertex).collect()
            } else {
                around.iter().copied().filter(|&third| graph.joins(second, third)).collect()
            };
            common.sort_by_key(|&third| (covered_with[third as usize] == vertex, Reverse(graph.degree(third))));
            let mut clique = vec![vertex, second];
            grow(graph, &mut clique, common);
            for &member in &clique {
                covered_with[member as usize] = vertex;
                holding[member as usize].push(cliques.len());
            }
            cliques.push(clique);
        }
    }
    cliques
}
