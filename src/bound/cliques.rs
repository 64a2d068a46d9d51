//! Cliques of a graph. At most one vertex of each can be chosen, which says more than its edges do one by one.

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
    let mut order: Vec<_> = graph.vertices().collect();
    order.sort_by_key(|&vertex| graph.around(vertex).len());
    let (mut cliques, mut holding) = (Vec::<Vec<u32>>::new(), vec![Vec::<usize>::new(); graph.len()]);
    let (mut covered_with, mut beside) = (vec![u32::MAX; graph.len()], vec![u32::MAX; graph.len()]);
    for vertex in order {
        holding[vertex as usize]
            .iter()
            .flat_map(|&clique| &cliques[clique])
            .for_each(|&other| covered_with[other as usize] = vertex);
        let mut around = graph.around(vertex).to_vec();
        around.iter().for_each(|&other| beside[other as usize] = vertex);
        around.sort_by_key(|&other| std::cmp::Reverse(graph.around(other).len()));
        for &second in &around {
            if covered_with[second as usize] == vertex {
                continue;
            }
            let mut common: Vec<_> = match graph.around(second).len() < 8 * around.len() {
                true => {
                    graph.around(second).iter().copied().filter(|&third| beside[third as usize] == vertex).collect()
                }
                false => around.iter().copied().filter(|&third| graph.joins(second, third)).collect(),
            };
            common.sort_by_key(|&third| {
                (covered_with[third as usize] == vertex, std::cmp::Reverse(graph.around(third).len()))
            });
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
