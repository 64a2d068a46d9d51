//! Non-negative numbers with a far wider range than `f64`, for the probabilities and counts of long sentences.

/// 2 to the power of 128.
const UNIT: f64 = (1_u128 << 127) as f64 * 2.0;
const FARTHEST: i64 = 1 << 40;

/// The mantissa times `UNIT` to the power of the exponent. Exponents seldom differ, so sums seldom rescale.
#[derive(Clone, Copy, Debug)]
pub struct Wide {
    mantissa: f64,
    exponent: i64,
}

fn shifted(mantissa: f64, units: i64) -> f64 {
    if units == 0 { mantissa } else { mantissa * UNIT.powi(units.clamp(-9, 7) as i32) }
}

impl Wide {
    pub const ZERO: Self = Self { mantissa: 0.0, exponent: -4 * FARTHEST };
    pub const ONE: Self = Self { mantissa: 1.0, exponent: 0 };

    #[inline]
    pub fn product(factor: f64, a: Self, b: Self) -> Self {
        Self { mantissa: factor * a.mantissa * b.mantissa, exponent: a.exponent + b.exponent }
    }

    #[inline]
    pub fn add(&mut self, other: Self) {
        if other.exponent == self.exponent {
            self.mantissa += other.mantissa;
        } else if self.mantissa == 0.0 {
            *self = other;
        } else {
            let exponent = self.exponent.max(other.exponent);
            let mantissa =
                shifted(self.mantissa, self.exponent - exponent) + shifted(other.mantissa, other.exponent - exponent);
            *self = Self { mantissa, exponent };
        }
    }

    /// The same number with its mantissa near one, ready to be multiplied.
    #[inline]
    pub fn settled(mut self) -> Self {
        if self.mantissa == 0.0 {
            return Self::ZERO;
        }
        while self.mantissa < 1.0 / UNIT {
            self = Self { mantissa: self.mantissa * UNIT, exponent: self.exponent - 1 };
        }
        while self.mantissa > UNIT {
            self = Self { mantissa: self.mantissa / UNIT, exponent: self.exponent + 1 };
        }
        Self { exponent: self.exponent.clamp(-FARTHEST, FARTHEST), ..self }
    }

    #[inline]
    pub fn over(self, other: Self) -> f64 {
        if self.mantissa == 0.0 { 0.0 } else { shifted(self.mantissa / other.mantissa, self.exponent - other.exponent) }
    }

    pub fn ln(self) -> f64 {
        self.mantissa.ln() + self.exponent as f64 * UNIT.ln()
    }
}
