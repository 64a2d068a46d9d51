//! A graph with weighted vertices.

#[derive(Clone, Default)]
pub struct Graph {
    pub weights: Vec<i64>,
    /// Each vertex's neighbours, in order.
    pub neighbours: Vec<Vec<u32>>,
}

impl Graph {
    /// Each edge must come once.
    pub fn new(weights: Vec<i64>, edges: impl IntoIterator<Item = [u32; 2]>) -> Self {
        let mut neighbours = vec![Vec::new(); weights.len()];
        for [a, b] in edges {
            neighbours[a as usize].push(b);
            neighbours[b as usize].push(a);
        }
        neighbours.iter_mut().for_each(|own| own.sort_unstable());
        Self { weights, neighbours }
    }

    pub fn len(&self) -> usize {
        self.weights.len()
    }

    pub fn vertices(&self) -> std::ops::Range<u32> {
        0..self.len() as u32
    }

    pub fn heaviest_first(&self) -> impl Iterator<Item = u32> + use<> {
        let mut order: Vec<_> = self.vertices().collect();
        order.sort_by_key(|&vertex| -self.weight(vertex));
        order.into_iter()
    }

    pub fn loneliest_first(&self) -> Vec<u32> {
        let mut order: Vec<_> = self.vertices().collect();
        order.sort_by_key(|&vertex| self.degree(vertex));
        order
    }

    pub fn edges(&self) -> usize {
        self.neighbours.iter().map(Vec::len).sum::<usize>() / 2
    }

    #[inline]
    pub fn weight(&self, vertex: u32) -> i64 {
        self.weights[vertex as usize]
    }

    #[inline]
    pub fn around(&self, vertex: u32) -> &[u32] {
        &self.neighbours[vertex as usize]
    }

    #[inline]
    pub fn degree(&self, vertex: u32) -> usize {
        self.around(vertex).len()
    }

    #[inline]
    pub fn joins(&self, a: u32, b: u32) -> bool {
        let (a, b) = if self.degree(a) < self.degree(b) { (a, b) } else { (b, a) };
        self.around(a).binary_search(&b).is_ok()
    }

    pub fn total(&self, chosen: &[bool]) -> i64 {
        self.weights.iter().zip(chosen).filter(|(_, chosen)| **chosen).map(|(weight, _)| weight).sum()
    }

    /// The connected parts among the vertices that weigh something, smallest first, each with its vertices here.
    pub fn components(&self) -> Vec<(Vec<u32>, Self)> {
        let (mut seen, mut parts) = (vec![false; self.len()], Vec::new());
        for first in self.vertices() {
            let (mut vertices, mut pending) = (Vec::new(), vec![first]);
            while let Some(vertex) = pending.pop() {
                if self.weight(vertex) > 0 && !std::mem::replace(&mut seen[vertex as usize], true) {
                    vertices.push(vertex);
                    pending.extend(self.around(vertex));
                }
            }
            if !vertices.is_empty() {
                vertices.sort_unstable();
                parts.push(vertices);
            }
        }
        parts.sort_by_key(Vec::len);
        // The number of each vertex within its part.
        let mut numbers = vec![None; self.len()];
        for (number, &vertex) in parts.iter().flat_map(|vertices| (0..).zip(vertices)) {
            numbers[vertex as usize] = Some(number);
        }
        let around = |&vertex: &u32| self.around(vertex).iter().filter_map(|&other| numbers[other as usize]).collect();
        let part = |vertices: Vec<u32>| {
            let weights = vertices.iter().map(|&vertex| self.weight(vertex)).collect();
            let neighbours = vertices.iter().map(around).collect();
            (vertices, Self { weights, neighbours })
        };
        parts.into_iter().map(part).collect()
    }
}
