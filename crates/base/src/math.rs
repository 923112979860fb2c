//! Small numeric routines that give the same bits on every CPU.

/// Adding this to a number below 2⁵¹ in size rounds it to an integer, and leaves that in the low
/// bits. Unlike a cast, it vectorises on every CPU.
pub const ROUNDER: f64 = (3_u64 << 51) as f64;

/// Index of the largest value; the first one in a tie.
#[inline]
pub fn argmax<T: PartialOrd + Copy>(values: &[T]) -> usize {
    (1..values.len()).fold(0, |best, i| if values[i] > values[best] { i } else { best })
}

/// Turns log-scores into probabilities, in place.
pub fn softmax(scores: &mut [f64]) {
    let top = scores[argmax(scores)];
    for score in scores.iter_mut() {
        *score = libm::exp(*score - top);
    }
    normalise(scores);
}

/// Running totals of weights, as [`Rng::weighted`](crate::Rng::weighted) takes them.
pub fn running_totals(weights: impl IntoIterator<Item = f64>) -> Vec<f64> {
    let mut total = 0.0;
    let add = |weight| {
        total += weight;
        total
    };
    weights.into_iter().map(add).collect()
}

/// Scales values to sum to one.
#[inline]
pub fn normalise(values: &mut [f64]) {
    let total: f64 = values.iter().sum();
    for value in values {
        *value /= total;
    }
}

/// The median of a non-empty slice, which is reordered.
pub fn median(values: &mut [f64]) -> f64 {
    let odd = values.len() % 2 == 1;
    let (below, &mut middle, _) = values.select_nth_unstable_by(values.len() / 2, f64::total_cmp);
    if odd { middle } else { middle.midpoint(below.iter().copied().fold(f64::MIN, f64::max)) }
}

/// `e^x` in double precision and without branches, so that loops vectorise. Past ±70, where a
/// probability no longer shows in any sum, it stays level.
#[inline(always)]
pub fn exp(x: f64) -> f64 {
    /// What `LN_2` lacks of the logarithm.
    const LN_2_REST: f64 = 2.319_046_813_846_299_6e-17;
    const TAYLOR: [f64; 14] = {
        let mut coefficients = [1.0; 14];
        let mut power = 1;
        while power < coefficients.len() {
            coefficients[power] = coefficients[power - 1] / power as f64;
            power += 1;
        }
        coefficients
    };
    let x = x.clamp(-70.0, 70.0);
    let shifted = x.mul_add(std::f64::consts::LOG2_E, ROUNDER);
    let halvings = ROUNDER - shifted;
    let rest = halvings.mul_add(LN_2_REST, halvings.mul_add(std::f64::consts::LN_2, x));
    let mut series = 0.0_f64;
    for coefficient in TAYLOR.into_iter().rev() {
        series = series.mul_add(rest, coefficient);
    }
    series * f64::from_bits(shifted.to_bits().wrapping_add(1023) << 52)
}

/// The logarithm of a positive, normal number, without branches.
#[inline(always)]
pub fn ln(x: f64) -> f64 {
    const MANTISSA: u64 = (1 << 52) - 1;
    const LEAST: u64 = std::f64::consts::FRAC_1_SQRT_2.to_bits();
    // x is a power of two times a number from √½ to √2, where the series of atanh is short.
    let offset = x.to_bits().wrapping_sub(LEAST);
    let doublings = f64::from((offset as i64 >> 52) as i32);
    let rest = f64::from_bits((offset & MANTISSA) + LEAST);
    let ratio = (rest - 1.0) / (rest + 1.0);
    let mut series = 0.0_f64;
    for term in (0..11).rev() {
        series = series.mul_add(ratio * ratio, 2.0 / f64::from(2 * term + 1));
    }
    doublings.mul_add(std::f64::consts::LN_2, ratio * series)
}

/// `e^x` for `x` in [-87, 87], to single precision and without branches, so that loops vectorise.
#[inline(always)]
pub fn exp_f32(x: f32) -> f32 {
    // Adding 1.5·2²³ rounds to an integer and leaves it in the low bits.
    const ROUNDER: f32 = 12_582_912.0;
    const LN_2_HIGH: f32 = 355.0 / 512.0;
    const LN_2_LOW: f32 = (std::f64::consts::LN_2 - 355.0 / 512.0) as f32;
    let shifted = x.mul_add(std::f32::consts::LOG2_E, ROUNDER);
    let halvings = ROUNDER - shifted;
    let rest = halvings.mul_add(LN_2_LOW, halvings.mul_add(LN_2_HIGH, x));
    let mut series = 1.0 / 720.0_f32;
    for coefficient in [1.0 / 120.0, 1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0] {
        series = series.mul_add(rest, coefficient);
    }
    series * f32::from_bits(shifted.to_bits().wrapping_add(127) << 23)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn single_precision_exp_follows_libm() {
        for x in (-8700..=8700).map(|i| i as f32 / 100.0) {
            assert!((f64::from(exp_f32(x)) / libm::exp(x.into()) - 1.0).abs() < 4e-7, "{x}");
        }
    }

    #[test]
    fn exp_and_ln_follow_libm() {
        for x in (-7000..=7000).map(|i| f64::from(i) / 100.0) {
            let power = libm::exp(x);
            assert!((exp(x) / power - 1.0).abs() < 5e-16, "{x}");
            assert!((ln(power) - libm::log(power)).abs() <= 5e-16 * x.abs(), "{x}");
        }
    }

    #[test]
    fn median_of_odd_and_even_counts() {
        assert_eq!(median(&mut [9.0, 1.0, 4.0]), 4.0);
        assert_eq!(median(&mut [9.0, 1.0, 4.0, 2.0]), 3.0);
    }
}
