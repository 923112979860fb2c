/// How distance is measured.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Norm {
    Manhattan,
    Euclidean,
    /// Any other p ≥ 1.
    Power(f64),
}

impl Norm {
    pub fn new(p: f64) -> Self {
        match p {
            1.0 => Self::Manhattan,
            2.0 => Self::Euclidean,
            _ => Self::Power(p),
        }
    }

    #[inline(always)]
    pub fn distance(self, a: &[f64], b: &[f64]) -> f64 {
        match self {
            Self::Manhattan => sum_pairs(a, b, |a, b| (a - b).abs()),
            Self::Euclidean => squared_distance(a, b).sqrt(),
            Self::Power(p) => power_distance(a, b, p),
        }
    }
}

fn power_distance(a: &[f64], b: &[f64], p: f64) -> f64 {
    // Dividing by the largest gap keeps a high power from underflowing.
    let largest = a.iter().zip(b).map(|(a, b)| (a - b).abs()).fold(f64::MIN_POSITIVE, f64::max);
    largest * libm::pow(sum_pairs(a, b, |a, b| libm::pow((a - b).abs() / largest, p)), 1.0 / p)
}

#[inline(always)]
pub fn squared_distance(a: &[f64], b: &[f64]) -> f64 {
    sum_pairs(a, b, |a, b| (a - b) * (a - b))
}

#[inline(always)]
pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    sum_pairs(a, b, |a, b| a * b)
}

/// Four running sums: an order of addition that is fixed and still vectorises.
#[inline(always)]
fn sum_pairs(a: &[f64], b: &[f64], term: impl Fn(f64, f64) -> f64) -> f64 {
    let (a_quads, a_rest) = a.as_chunks::<4>();
    let (b_quads, b_rest) = b[..a.len()].as_chunks::<4>();
    let mut sums = [0.0; 4];
    for (a, b) in a_quads.iter().zip(b_quads) {
        for lane in 0..4 {
            sums[lane] += term(a[lane], b[lane]);
        }
    }
    let quads = (sums[0] + sums[2]) + (sums[1] + sums[3]);
    a_rest.iter().zip(b_rest).fold(quads, |sum, (&a, &b)| sum + term(a, b))
}
