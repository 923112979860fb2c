//! Composes an illustration's panels from what a sampler did.

use base::{Error, Result, refuse};
use records::scene::{Panel, Point, Role};
use serde::Deserialize;

/// What became of the rows under one sampler.
pub struct Trace {
    pub fates: Vec<Fate>,
    /// For a sampler that works class by class and records it.
    pub turns: Vec<Turn>,
}

/// A new row has no `before`, and a removed one no `after`.
pub struct Fate {
    pub class: usize,
    pub before: Option<Point>,
    pub after: Option<Point>,
}

/// One class's turn.
pub struct Turn {
    pub class: usize,
    /// The classes that come before it.
    pub ahead: Vec<usize>,
    pub fates: Vec<Fate>,
    /// Sorted positions in `fates`.
    pub opposing: Vec<usize>,
    pub spheres: Vec<Ball>,
    /// The p of the spheres' norm.
    pub norm: f64,
}

pub struct Ball {
    pub centre: Point,
    pub radius: f64,
}

/// An entry of `[[panels]]`.
#[derive(Deserialize, Default)]
#[serde(deny_unknown_fields)]
pub struct PanelSpec {
    title: Option<String>,
    /// A label; without it the panel shows the data.
    pub sampler: Option<String>,
    /// One class's turn, from 1.
    step: Option<usize>,
    show: Option<Vec<Layer>>,
    focus: Option<Focus>,
}

#[derive(Deserialize, Clone, Copy, PartialEq)]
#[serde(rename_all = "kebab-case")]
enum Layer {
    Spheres,
    Orbits,
    /// Rows where they ended, with arrows.
    Moves,
    /// The same without arrows.
    Moved,
    New,
    Removed,
}

/// Whom a turn concerns. The other rows fade.
#[derive(Deserialize, Clone, Copy, PartialEq)]
#[serde(rename_all = "kebab-case")]
enum Focus {
    Larger,
    Opposing,
    /// The opposing rows, as one class.
    Merged,
}

/// The length of a vector in the p-norm.
pub(crate) fn length([x, y]: Point, p: f64) -> f64 {
    libm::pow(libm::pow(x.abs(), p) + libm::pow(y.abs(), p), 1.0 / p)
}

impl PanelSpec {
    pub fn of(sampler: Option<String>) -> Self {
        Self { sampler, ..Self::default() }
    }

    fn shows(&self, layer: Layer) -> bool {
        self.show.as_ref().map_or(layer != Layer::Orbits, |layers| layers.contains(&layer))
    }

    pub fn compose(&self, trace: &Trace) -> Result<Panel> {
        let numbered = |number: usize| {
            let recorded = trace.turns.len();
            trace.turns.get(number.wrapping_sub(1)).ok_or_else(|| {
                Error::Input(format!("there is no step {number}: this sampler records {recorded}"))
            })
        };
        let turn = self.step.map(numbered).transpose()?;
        if self.focus.is_some() && turn.is_none() {
            refuse!("`focus` needs a `step`");
        }
        let title = self.title.as_deref().or(self.sampler.as_deref()).unwrap_or("Original data");
        let mut panel = Panel { title: title.to_owned(), norm: 2.0, ..Panel::default() };
        for (row, fate) in turn.map_or(&trace.fates, |turn| &turn.fates).iter().enumerate() {
            let role = turn.map_or(Role::Plain, |turn| self.role(turn, row, fate.class));
            self.add_row(fate, role, &mut panel);
        }
        for turn in turn.map_or(&trace.turns[..], std::slice::from_ref) {
            self.add_spheres(turn, &mut panel);
        }
        Ok(panel)
    }

    fn add_row(&self, fate: &Fate, role: Role, panel: &mut Panel) {
        let shows_moved = self.shows(Layer::Moves) || self.shows(Layer::Moved);
        let (point, role) = match (fate.before, fate.after) {
            (None, Some(after)) if self.shows(Layer::New) => (after, Role::New),
            (Some(before), Some(after)) if shows_moved => {
                if before != after && self.shows(Layer::Moves) {
                    panel.moves.push([before, after]);
                }
                (after, role)
            }
            (Some(before), None) if self.shows(Layer::Removed) => (before, Role::Removed),
            (Some(before), _) => (before, role),
            (None, _) => return,
        };
        panel.dots.push((point, fate.class, role));
    }

    fn role(&self, turn: &Turn, row: usize, class: usize) -> Role {
        let opposes = turn.opposing.binary_search(&row).is_ok();
        match self.focus {
            _ if class == turn.class => Role::Plain,
            None => Role::Plain,
            Some(Focus::Larger) if turn.ahead.contains(&class) => Role::Plain,
            Some(Focus::Opposing) if opposes => Role::Plain,
            Some(Focus::Merged) if opposes => Role::Opposing,
            Some(_) => Role::Idle,
        }
    }

    fn add_spheres(&self, turn: &Turn, panel: &mut Panel) {
        panel.norm = turn.norm;
        for &Ball { centre, radius } in &turn.spheres {
            if self.shows(Layer::Spheres) {
                panel.spheres.push((centre, radius, turn.class));
            }
            if self.shows(Layer::Orbits) {
                let opposing = turn.opposing.iter().filter_map(|&row| turn.fates[row].before);
                let distances =
                    opposing.map(|[x, y]| length([x - centre[0], y - centre[1]], turn.norm));
                let inside = distances.filter(|&distance| distance < radius);
                panel.orbits.extend(inside.map(|distance| (centre, distance, turn.class)));
            }
        }
    }
}
