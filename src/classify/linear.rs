//! A linear model over hashed features, trained by Adagrad.

/// Joins two parts of a feature.
#[inline]
pub fn mix(a: u64, b: u64) -> u64 {
    (a.rotate_left(23) ^ b).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

/// The feature made of a template's number and its parts.
#[inline]
pub fn feature<const N: usize>(template: u64, parts: [u64; N]) -> u64 {
    parts.into_iter().fold(mix(template, 1), mix)
}

#[derive(Clone)]
pub struct Linear {
    /// Each weight, and the sum of its squared gradients.
    table: Vec<[f32; 2]>,
    shift: u32,
}

impl Linear {
    /// Zeros, in a table of 2 to the power of `bits`.
    pub fn new(bits: u32) -> Self {
        Self { table: vec![[0.0, 1.0]; 1 << bits], shift: 64 - bits }
    }

    #[inline]
    pub fn weight(&self, feature: u64) -> f32 {
        self.table[(feature >> self.shift) as usize][0]
    }

    /// Moves a weight against its gradient.
    #[inline]
    pub fn step(&mut self, feature: u64, gradient: f32, rate: f32) {
        let [weight, squares] = &mut self.table[(feature >> self.shift) as usize];
        *squares += gradient * gradient;
        *weight -= rate * gradient / squares.sqrt();
    }
}
