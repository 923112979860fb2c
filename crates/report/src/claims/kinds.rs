//! The test of each kind of claim. None finds what chance would give.

use super::sample::{Gap, Sample, Values, minus};
use itertools::{Itertools, iproduct};
use records::ClaimKind;
use stats::{ALPHA, Comparison, binomial_tail};

pub struct Test {
    pub evidence: String,
    /// The two-sided p-values of the evidence for the claim and against it, or 1 if there is none.
    pub p_for: f64,
    pub p_against: f64,
    pub lead: f64,
}

/// `None` if the sample is too small for it.
pub fn test(kind: ClaimKind, sample: &Sample) -> Option<Test> {
    if sample.rivals.is_empty() || sample.datasets.is_empty() {
        return None;
    }
    match kind {
        ClaimKind::Beats => Some(Test::of(sample.lead()?, difference(sample)?)),
        ClaimKind::Similar => similar(sample),
        ClaimKind::Best => best(sample),
        ClaimKind::RanksFirst => ranks_first(sample),
        ClaimKind::SignificantlyBetter => significantly_better(sample),
        ClaimKind::WinsMost => wins_most(sample),
        ClaimKind::Peaks => peaks(sample),
    }
}

impl Test {
    /// For the claim that `gap` is a gain.
    fn of(gap: Gap, evidence: String) -> Self {
        Self { evidence, p_for: gap.p_of_gain(), p_against: gap.p_of_loss(), lead: gap.gain() }
    }

    /// For the claim to be ahead of `each` rival. Someone is always first, so that counts only with
    /// a clear lead over their `mean`.
    fn of_first_place(mean: Gap, each: &[Gap], evidence: String) -> Self {
        let gaps = || each.iter().chain([&mean]);
        let least_p = gaps().map(|gap| gap.p_of_loss()).fold(1.0, f64::min);
        Self {
            p_for: if place(each) == 1 { mean.p_of_gain() } else { 1.0 },
            p_against: least_p * gaps().count() as f64,
            ..Self::of(mean, evidence)
        }
    }
}

/// Given the gap to each rival.
fn place(each: &[Gap]) -> usize {
    1 + each.iter().filter(|gap| gap.gain() < 0.0).count()
}

fn strongest_rival(each: &[Gap]) -> usize {
    base::math::argmax(&each.iter().map(|gap| -gap.gain()).collect_vec())
}

fn difference(sample: &Sample) -> Option<String> {
    let name = |labels: &[String], role: &str| match labels {
        [only] => only.clone(),
        several => format!("the mean of {} {role}", several.len()),
    };
    let own = name(sample.claimants, "claimed");
    Some(format!("For {own}, minus {}: {}", name(&sample.rivals, "others"), sample.lead()?))
}

/// A wide interval shows neither a difference nor its absence.
fn similar(sample: &Sample) -> Option<Test> {
    let estimate = sample.lead()?.estimate;
    let excess = estimate.mean.abs() - Comparison::ROPE;
    Some(Test {
        evidence: difference(sample)?,
        p_for: estimate.p_at_distance(-excess),
        p_against: estimate.p_at_distance(excess),
        lead: -excess,
    })
}

fn best(sample: &Sample) -> Option<Test> {
    let each = sample.rivals.chunks(1).map(|rival| sample.lead_over(rival));
    let each: Vec<Gap> = each.collect::<Option<_>>()?;
    let mean = sample.lead()?;
    let rival = strongest_rival(&each);
    let evidence = format!(
        "Place {} of {}. Minus the others' mean: {mean}. Minus the best of them, {}: {}",
        place(&each),
        1 + each.len(),
        sample.rivals[rival],
        each[rival]
    );
    Some(Test::of_first_place(mean, &each, evidence))
}

fn ranks_first(sample: &Sample) -> Option<Test> {
    let ranks = sample.ranks()?;
    let column = |place: usize| ranks.iter().map(|row| row[place]).collect_vec();
    let own = column(0);
    let rivals: Vec<Values> = (1..=sample.rivals.len()).map(column).collect();
    let gap = |other: &Values| Gap::of(&minus(&own, other), false);
    let each: Vec<Gap> = rivals.iter().map(gap).collect::<Option<_>>()?;
    let mean = gap(&stats::mean_of_lists(&rivals))?;
    let rival = strongest_rival(&each);
    let evidence = format!(
        "Place {} of {}, with an average rank of {:.2} against {:.2} for {}. \
         Minus the others' mean: {mean} in rank, and {} in score",
        place(&each),
        1 + each.len(),
        stats::mean(&own),
        stats::mean(&rivals[rival]),
        sample.rivals[rival],
        sample.lead()?
    );
    Some(Test::of_first_place(mean, &each, evidence))
}

fn significantly_better(sample: &Sample) -> Option<Test> {
    let mut ahead = Vec::new();
    let mut behind = Vec::new();
    for &slice in &sample.slices {
        let labels = sample.claimants.iter().chain(&sample.rivals);
        let places: Vec<usize> =
            labels.map(|own| sample.place(slice, own)).collect::<Option<_>>()?;
        let comparison = slice.comparison_on(&sample.datasets, &places)?;
        let ranks = &comparison.friedman.mean_ranks;
        for rival in 1..places.len() {
            let side = if ranks[0] < ranks[rival] { &mut ahead } else { &mut behind };
            side.push(comparison.pair(0, rival).p_shaffer);
        }
    }
    let significant = |side: &[f64]| side.iter().filter(|&&p| p < ALPHA).count();
    let all = ahead.len() + behind.len();
    let better = significant(&ahead);
    let worse = significant(&behind);
    Some(Test {
        evidence: format!(
            "Significantly better in {better} of {all} comparisons, and worse in {worse}. {}",
            difference(sample)?
        ),
        p_for: if behind.is_empty() { ahead.into_iter().fold(0.0, f64::max) } else { 1.0 },
        p_against: behind.into_iter().fold(1.0, f64::min) * sample.slices.len() as f64,
        lead: better as f64 - worse as f64,
    })
}

fn wins_most(sample: &Sample) -> Option<Test> {
    let mut wins = 0;
    let mut losses = 0;
    let mut net = Vec::new();
    for &dataset in &sample.datasets {
        let mut gains = Vec::new();
        for (&slice, rival) in iproduct!(&sample.slices, &sample.rivals) {
            let pair = [sample.place(slice, &sample.claimants[0])?, sample.place(slice, rival)?];
            gains.extend(slice.significant_lead(dataset, pair).map(f64::signum));
        }
        wins += gains.iter().filter(|&&gain| gain > 0.0).count();
        losses += gains.iter().filter(|&&gain| gain < 0.0).count();
        net.push(gains.iter().fold(0.0, |sum, gain| sum + gain));
    }
    let gap = Gap::of(&net, true)?;
    let all = sample.datasets.len() * sample.slices.len() * sample.rivals.len();
    let evidence = format!(
        "By the {} it wins {wins} of {all} comparisons and loses {losses}. \
         Wins minus losses on a data set: {gap}",
        sample.slices[0].test_name()
    );
    Some(Test::of(gap, evidence))
}

fn peaks(sample: &Sample) -> Option<Test> {
    let claimed = sample.claimants.len();
    // Those that tie for a data set's peak share it.
    let share = |ranks: &Vec<f64>| {
        let tied = (0..ranks.len()).min_set_by(|&a, &b| ranks[a].total_cmp(&ranks[b]));
        tied.iter().filter(|&&place| place < claimed).count() as f64 / tied.len() as f64
    };
    let ranks = sample.ranks()?;
    let sets = ranks.len();
    let peaks: f64 = ranks.iter().map(share).sum();
    let others = sets as f64 - peaks;
    let chance = claimed as f64 / (claimed + sample.rivals.len()) as f64;
    let p_of = |count: f64, chance| (2.0 * binomial_tail(count as usize, sets, chance)).min(1.0);
    Some(Test {
        evidence: format!(
            "On {peaks:.1} of {sets} data sets, where chance gives {:.1}. {}",
            chance * sets as f64,
            difference(sample)?
        ),
        p_for: if peaks > others { p_of(peaks, chance) } else { 1.0 },
        p_against: p_of(others, 0.5),
        lead: peaks - others,
    })
}
