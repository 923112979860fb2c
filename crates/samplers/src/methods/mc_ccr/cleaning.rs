//! The first half of a class's turn: its spheres, and what they do to the opposing rows.

use super::expansion::Expansion;
use super::{Cleaning, Directions, McCcr};
use crate::Resampled;
use base::{Matrix, Rng, Seed};
use neighbors::{Hit, Norm, Rows};

/// It does not depend on how many rows the class is to gain, so a search can reuse it.
pub struct Spheres {
    pub radii: Vec<f64>,
    /// The opposing rows inside any sphere, unless they are ignored.
    pub inside: Vec<usize>,
    /// A row for each of those, if they are translated.
    translations: Matrix,
    /// The class's generator after all of this.
    pub rng: Rng,
}

impl Spheres {
    pub fn expand(
        ccr: &McCcr,
        x: &Matrix,
        centres: &[usize],
        opposing: &[usize],
        nudges: &Nudges,
        rng: Rng,
    ) -> Self {
        let mut radii = vec![0.0; centres.len()];
        let mut pushes = Pushes::new(x);
        neighbors::search(
            Rows::new(x, opposing),
            Rows::new(x, centres),
            Norm::new(ccr.p),
            |_| Expansion::new(ccr.energy),
            |_, expansion| expansion.finish(opposing.len()),
            |centre, (radius, inside)| {
                radii[centre] = radius;
                if ccr.cleaning != Cleaning::Ignore {
                    push_out(x, centres[centre], radius, &inside, &mut pushes);
                }
                if ccr.cleaning == Cleaning::Translate {
                    nudges.push_out(centres[centre], radius, &inside, &mut pushes);
                }
            },
        );
        let translations = Matrix::new(pushes.translations, x.columns());
        Self { radii, inside: pushes.rows, translations, rng }
    }

    pub fn translate(&self, output: &mut Resampled) {
        for (&row, translation) in self.inside.iter().zip(self.translations.iter()) {
            for (value, offset) in output.move_row(row).iter_mut().zip(translation) {
                *value += offset;
            }
        }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.radii[..])
            + size_of_val(&self.inside[..])
            + size_of_val(self.translations.values())
    }
}

/// What the spheres do to the rows inside them. Each such row has a slot in the lists.
struct Pushes {
    columns: usize,
    slot_of: Vec<Option<u32>>,
    rows: Vec<usize>,
    translations: Vec<f64>,
}

impl Pushes {
    fn new(x: &Matrix) -> Self {
        Self {
            columns: x.columns(),
            slot_of: vec![None; x.rows()],
            rows: Vec::new(),
            translations: Vec::new(),
        }
    }

    #[inline(always)]
    fn slot(&mut self, row: usize) -> usize {
        *self.slot_of[row].get_or_insert_with(|| {
            self.rows.push(row);
            self.translations.resize(self.rows.len() * self.columns, 0.0);
            self.rows.len() as u32 - 1
        }) as usize
    }

    #[inline(always)]
    fn translation(&mut self, slot: usize) -> &mut [f64] {
        &mut self.translations[slot * self.columns..][..self.columns]
    }
}

/// Pushes are worked out from the positions before the turn, and summed.
#[base::vectorise]
fn push_out(x: &Matrix, centre: usize, radius: f64, inside: &[Hit], pushes: &mut Pushes) {
    let centre = x.row(centre);
    for hit in inside {
        let slot = pushes.slot(hit.row);
        if let Some(stretch) = stretch(radius, hit) {
            let coordinates = x.row(hit.row).iter().zip(centre);
            for (offset, (value, centre)) in pushes.translation(slot).iter_mut().zip(coordinates) {
                *offset += stretch * (value - centre);
            }
        }
    }
}

/// The factor by which a row's offset from the centre grows. A row on the centre has none.
#[inline(always)]
fn stretch(radius: f64, hit: &Hit) -> Option<f64> {
    Some((radius - hit.distance) / hit.distance).filter(|stretch| stretch.is_finite())
}

/// Directions for the rows that lie exactly on a centre.
pub struct Nudges<'a> {
    pub directions: &'a Directions,
    pub seed: Seed,
}

impl Nudges<'_> {
    /// Sends each such row to the sphere along a random diagonal, which is this centre's own.
    fn push_out(&self, centre: usize, radius: f64, inside: &[Hit], pushes: &mut Pushes) {
        let on_centre = inside.iter().filter(|hit| stretch(radius, hit).is_none());
        let mut rows: Vec<usize> = on_centre.map(|hit| hit.row).collect();
        if rows.is_empty() {
            return;
        }
        rows.sort_unstable();
        let mut rng = self.seed.child("centre", centre).rng();
        let mut direction = vec![0.0; pushes.columns];
        for row in rows {
            let step = radius / self.directions.draw(&mut direction, || rng.sign());
            let slot = pushes.slot(row);
            for (offset, share) in pushes.translation(slot).iter_mut().zip(&direction) {
                *offset += step * share;
            }
        }
    }
}
