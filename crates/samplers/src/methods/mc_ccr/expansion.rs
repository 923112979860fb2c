//! How far one sphere expands.

use neighbors::{Collector, Hit};

/// Finds the radius r at which r + Σ max(0, r − distance) equals the energy.
///
/// For any set of rows, (energy + their distances) / (1 + their number) is at least r, and for
/// the rows inside the sphere it is r. So the search narrows as it goes, and nothing is sorted.
pub struct Expansion {
    energy: f64,
    radius: f64,
    inside: Vec<Hit>,
    shed_at: usize,
}

impl Expansion {
    const FIRST_SHED: usize = 8;

    pub fn new(energy: f64) -> Self {
        Self {
            energy,
            radius: energy,
            inside: Vec::with_capacity(4 * Self::FIRST_SHED),
            shed_at: Self::FIRST_SHED,
        }
    }

    /// Narrows the radius and drops the rows that it no longer holds. Says whether there were any.
    #[inline(always)]
    fn shed(&mut self) -> bool {
        let before = self.inside.len();
        let total: f64 = self.inside.iter().map(|hit| hit.distance).sum();
        self.radius = self.radius.min((self.energy + total) / (1 + before) as f64);
        let inside = &mut self.inside[..];
        let mut kept = 0;
        for position in 0..before {
            let hit = inside[position];
            inside[kept] = hit;
            kept += usize::from(hit.distance < self.radius);
        }
        self.inside.truncate(kept);
        self.shed_at = kept + Self::FIRST_SHED.max(kept / 2);
        kept < before
    }

    /// The radius, and the rows inside it.
    pub fn finish(mut self, opposing: usize) -> (f64, Vec<Hit>) {
        while self.shed() {}
        if self.inside.len() == opposing {
            // Past the last row, the authors' code charges one less per unit than the formula.
            let furthest = self.inside.iter().map(|hit| hit.distance).fold(0.0, f64::max);
            self.radius =
                furthest + (self.radius - furthest) * (opposing + 1) as f64 / opposing as f64;
        }
        (self.radius, self.inside)
    }
}

impl Collector for Expansion {
    #[inline(always)]
    fn reach(&self) -> f64 {
        self.radius
    }

    #[inline(always)]
    fn offer(&mut self, hit: Hit) -> bool {
        self.inside.push(hit);
        let is_due = self.inside.len() >= self.shed_at;
        if is_due {
            self.shed();
        }
        is_due
    }
}
