//! `[[claims]]`.

use super::layers::Place;
use super::views::Resolver;
use base::{Result, unknown};
use records::{Claim, Lineup, Measure};

impl Resolver<'_> {
    /// Checks that each claim is about something in the experiment.
    pub fn claims(&self, claims: Vec<Claim>) -> Result<Vec<Claim>> {
        let mut kept = Vec::new();
        for (number, mut claim) in claims.into_iter().enumerate() {
            let place = self.layers.place("claims").inside(number);
            let mut view = claim.view();
            self.check_selection(&view, &place)?;
            view.reference = claim.of.first().cloned();
            self.choose_classifiers(&mut view);
            claim.classifiers = view.classifiers;
            self.check_claimants(&claim, &place)?;
            self.check_measure(&claim, &place.inside("measure"))?;

            let known = || self.experiment.datasets.iter().map(|info| &info.name);
            let is_run = |name: &String| known().any(|own| own == name);
            if let Some(name) = claim.datasets.iter().find(|name| !is_run(name)) {
                if !self.is_narrowed {
                    let error = unknown("data set of this experiment", name, known());
                    return Err(place.inside("datasets").locate(error));
                }
                claim.datasets.retain(is_run);
                if claim.datasets.is_empty() {
                    continue;
                }
            }
            kept.push(claim);
        }
        Ok(kept)
    }

    fn check_claimants(&self, claim: &Claim, place: &Place) -> Result<()> {
        let fits = claim.of.len() == 1 || (claim.of.len() > 1 && claim.kind.takes_several());
        place.inside("of").require(fits, || {
            "`of` takes one label, or for \"beats\", \"similar\" and \"peaks\" one or more"
                .to_owned()
        })?;
        place
            .inside("against")
            .require(claim.of.iter().all(|own| !claim.against.contains(own)), || {
                "a label cannot be in both `of` and `against`".to_owned()
            })?;
        for lineup in Lineup::of_view(self.experiment, &claim.view()) {
            for (key, labels) in [("of", &claim.of), ("against", &claim.against)] {
                let is_unknown = |label: &&String| lineup.find(self.experiment, label).is_none();
                if let Some(label) = labels.iter().find(is_unknown) {
                    let error = unknown("pipeline or sampler label", label, &lineup.labels);
                    return Err(place.inside(key).locate(error));
                }
            }
        }
        Ok(())
    }

    fn check_measure(&self, claim: &Claim, place: &Place) -> Result<()> {
        let noise = &self.experiment.noise;
        let levels = if claim.noise.is_empty() { &noise.levels } else { &claim.noise };
        let steps = if noise.classes.len() > 1 { noise.classes.len() } else { levels.len() };
        let needed = match claim.measure {
            Measure::Score => return Ok(()),
            Measure::Change => 2,
            Measure::Bend => 3,
        };
        place.require(!claim.kind.needs_scores(), || {
            "this kind of claim tests the scores themselves, so it takes no `measure`".to_owned()
        })?;
        place.require(steps >= needed, || format!("this measure needs {needed} amounts of noise"))
    }
}
