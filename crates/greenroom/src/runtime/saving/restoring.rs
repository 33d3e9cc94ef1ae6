//! Builds a new runtime from a save. The first pass restores and runs nothing. The second mends.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::editions::compare_mods;
use super::makeup::Makeup;
use crate::animator::{self, Animator};
use crate::base::saving::{
    Fit, Lineage, RenamedVars, Repair, RepairKind, Restoring, SaveError, Saved, Scribe,
};
use crate::base::{ActorId, Journal, Name, Role, Standing, System, World, world_name};
use crate::brain::{self, Brain};
use crate::chart::{self, Machines};
use crate::interaction::Scene;
use crate::library::{Definitions, Library};
use crate::runtime::Runtime;
use crate::source::printable;

/// One living actor, on its way through the passes.
struct Arrival<'s> {
    id: ActorId,
    saved: &'s Saved,
    makeup: Makeup,
    machines: Vec<chart::Mending>,
    brain: Option<brain::Mending>,
    animator: Option<animator::Mending>,
}

impl Runtime {
    /// The saved game with this runtime's settings, and with its definitions unless `library` gives others.
    pub(crate) fn restored(
        &self,
        saved: &Saved,
        library: Option<Library>,
    ) -> Result<(Self, Vec<Repair>), SaveError> {
        let is_reload = library.is_some();
        let mut runtime = self.emptied(library);
        runtime.world.restore_slots(saved).map_err(SaveError::unfit)?;
        for standing in runtime.actors().map(|id| runtime.world.standing(id)) {
            let is_client = self.world.role == Role::Client;
            if standing != Standing::Own && !(self.world.is_networked() && standing.is_copy() == is_client) {
                let by = if standing.is_copy() {
                    "a client made it"
                } else {
                    "it has actors of a server's clients"
                };
                return Err(SaveError::Unsuitable(by));
            }
        }
        let mut repairs = Vec::new();
        runtime.restore_from(saved, self, &mut repairs).map_err(SaveError::unfit)?;
        runtime.world.take_history(&self.world, is_reload);
        repairs.iter_mut().for_each(|repair| repair.message = printable(&repair.message).into());
        Ok((runtime, repairs))
    }

    /// A runtime with no state, and all that a load keeps.
    fn emptied(&self, library: Option<Library>) -> Self {
        let (mut mounts, mut blueprints) =
            (self.mounts.as_ref().map(|it| it.emptied()), self.blueprints.clone());
        let mut project = None;
        let definitions = library.map_or(self.library.clone(), |Library(base)| {
            let mods = mounts.as_mut().map(|mounts| mounts.rebase(base.clone()));
            project = Some(mods.as_ref().map_or(base.experiences.clone(), |mods| mods.experiences()));
            let definitions = mods.map_or(base, |mods| mods.definitions.clone());
            blueprints.describe_again(&definitions);
            definitions
        });
        let experiences = self.experiences.emptied(project);
        let mut runtime = Self { mounts, blueprints, experiences, ..Self::empty(Library(definitions), 0) };
        (runtime.is_wrapped, runtime.checks) = (self.is_wrapped, self.checks.emptied());
        let (world, old) = (&mut runtime.world, &self.world);
        (world.role, world.journal) = (old.role, old.is_networked().then(Journal::default));
        (world.tracing, world.omits_states, world.reached) =
            (old.tracing, old.omits_states, old.reached.clone());
        runtime.set_validation(self.interaction.shared.validation.clone());
        runtime
    }

    fn restore_from(&mut self, saved: &Saved, present: &Self, repairs: &mut Vec<Repair>) -> Fit<()> {
        let library = self.library.clone();
        let is_edited = saved.get::<u64>("fingerprint")? != self.fingerprint();
        let lineages = if is_edited { self.lineages(saved)? } else { FxHashMap::default() };
        let renamed_vars = RenamedVars::default();
        let mut pass = Pass { library: &library, is_edited, lineages: &lineages, renamed_vars, repairs };

        let mods = self.mods().to_vec();
        let mut cx = pass.cx(&mut self.world, None);
        compare_mods(saved, &mods, &mut cx)?;
        let experience =
            saved.with("experience", |it| self.experiences.restore(it, &present.experiences, &mut cx))?;
        let cues = self.experiences.begun_cues().map(|(id, origin, cue)| (id, (origin, cue))).collect();
        let lost = self.staging.restore(saved, &cues, &library)?;
        if !self.world.is_networked() || self.world.role == Role::Client {
            // Only a server has clients. Elsewhere, stages would spawn actors for players who can never come.
            self.staging.seats.clear();
            self.staging.unclaimed.clear();
        }

        let (slots, mut arrivals) = (saved.with("actors", Saved::items)?, Vec::new());
        for id in Vec::from_iter(self.actors()) {
            let saved = &slots[id.index()];
            let makeup = self.restore_makeup(id, saved, &mut pass).map_err(|it| it.under(id))?;
            arrivals.push(Arrival { id, saved, makeup, machines: Vec::new(), brain: None, animator: None });
        }
        // Objects warn as they are added, and have done so once already.
        let effects = self.world.effects.len();
        arrivals.iter().for_each(|it| self.rejoin_scene(it));
        self.world.effects.edit().truncate(effects);
        for arrival in &mut arrivals {
            self.restore_systems(arrival, &mut pass).map_err(|it| it.under(arrival.id))?;
        }
        for &Arrival { id, saved, .. } in arrivals.iter().filter(|it| !it.saved.at("character").is_nothing())
        {
            let mut cx = pass.cx(&mut self.world, Some(id));
            let restore = |it| self.interaction.restore_character(id, it, &library.objects, &mut cx);
            saved.with("character", restore).map_err(|it| it.under(id))?;
        }
        self.world.pass_over_effects();
        arrivals.iter().for_each(|it| self.scene().settle_restored(it.id));
        let sensing = arrivals.iter().filter(|it| !self.world.standing(it.id).is_copy());
        let observers =
            sensing.filter_map(|it| Some((it.id, self.brains.get(it.id)?.definition, it.saved.at("senses"))));
        let observers = Vec::from_iter(observers);
        self.sensing().restore(&observers)?;
        self.world.restore_traffic(saved, &pass.renamed_vars)?;
        self.world.restore_sleep(saved.at("actors"))?;

        self.world.cancel_tasks_but(&Scribe::awaited_tasks(|out| self.describe(out)));
        arrivals.into_iter().for_each(|arrival| self.mend(arrival, &mut pass));
        self.mend_staging(lost, is_edited, repairs);
        self.experiences.mend(experience, &mut self.world);
        if is_edited || !repairs.is_empty() {
            self.look_at_everything(!saved.get::<bool>("has_world")?, repairs);
        }
        Ok(())
    }

    fn rejoin_scene(&mut self, Arrival { id, makeup, .. }: &Arrival<'_>) {
        let mut scene: Scene<'_> = self.scene();
        makeup.blueprint.parts.object.inspect(|&object| scene.add_object(*id, object));
        makeup.blueprint.interactor.as_ref().inspect(|interactor| scene.add_character(*id, interactor));
    }

    /// A system that the save does not have for this actor starts in the second pass.
    fn restore_systems(&mut self, arrival: &mut Arrival<'_>, pass: &mut Pass<'_>) -> Fit<()> {
        let (id, saved, parts, library) =
            (arrival.id, arrival.saved, &arrival.makeup.blueprint.parts, pass.library);
        let mut cx = pass.cx(&mut self.world, Some(id));
        saved.maybe("object", |it| self.interaction.restore_object(id, it, &library.objects, &mut cx))?;
        if let Some((machines, mending)) =
            saved.maybe("machines", |it| Machines::restore(it, &library.charts, &mut cx))?
        {
            machines.recount(&library.charts, cx.world, id);
            self.machines.get_or_insert_with(id, || machines);
            arrival.machines = mending;
        }
        if let Some(index) = parts.brain {
            let today = |chart| Some(library.charts.names()[library.find_chart(chart)? as usize]);
            let restore = |it| Brain::restore(it, (index, &library.brains[index]), id, today, &mut cx);
            if let Some((brain, mending)) = saved.maybe("brain", restore)? {
                self.brains.get_or_insert_with(id, || brain);
                arrival.brain = mending;
            }
        }
        if let Some(index) = parts.animator {
            let restore = |it| Animator::restore(it, (index, &library.animators[index]), id, &mut cx);
            if let Some((animator, mending)) = saved.maybe("animator", restore)? {
                cx.world.enlist(id, System::Animator);
                self.animators.get_or_insert_with(id, || animator);
                arrival.animator = Some(mending);
            }
        }
        if self.brains.get(id).is_some() && !cx.world.standing(id).is_copy() {
            cx.world.enlist(id, System::Brain);
        }
        Ok(())
    }

    fn mend(
        &mut self,
        Arrival { id, makeup, machines, brain, animator, .. }: Arrival<'_>,
        pass: &mut Pass<'_>,
    ) {
        let (library, Makeup { blueprint, new_vars, started, stopped }) = (pass.library, makeup);
        for (var, to) in blueprint.references.iter().filter(|(var, _)| new_vars.contains(var)) {
            self.world.wire(id, *var, to.name);
        }
        if let Some(index) = blueprint.parts.animator {
            match self.animators.get_mut(id).zip(animator) {
                Some((animator, mending)) => {
                    animator.mend(mending, &library.animators[index], &mut self.world, id)
                }
                None => self.attach_animator(id, index),
            }
        }
        if let Some(running) = self.machines.get_mut(id) {
            running.mend(machines, &library.charts, &mut pass.cx(&mut self.world, Some(id)));
            stopped
                .into_iter()
                .for_each(|chart| _ = running.stop(&library.charts, &mut self.world, id, chart));
        }
        if let Some(index) = blueprint.parts.brain.filter(|_| self.brains.get(id).is_none()) {
            self.attach_brain(id, index);
        } else if let Some((mut mind, mending)) = self.mind(id).ok().zip(brain) {
            mind.mend(mending);
        }
        if !started.is_empty() {
            self.place_charts(id, &started, |_| true);
        }
    }

    /// Any guard, deadline or range may have been edited, so nobody sleeps through the next tick.
    fn look_at_everything(&mut self, had_no_world: bool, repairs: &mut Vec<Repair>) {
        for id in Vec::from_iter(self.actors()) {
            self.world.wake_all(id);
            self.world.urgent.push_back(id);
            self.sensing().look_again(id);
        }
        self.apply_outbox();
        self.follow_cues();
        if had_no_world && self.world_actor().is_none() && self.world.role != Role::Client {
            self.spawn_world();
            let (name, kind) = (Some(world_name()), RepairKind::Added);
            repairs.extend(self.world_actor().map(|it| Repair {
                actor: Some(it),
                name,
                kind,
                message: "it is new".into(),
            }));
        }
    }
}

/// What a [`Restoring`] holds besides the world, which the runtime cannot lend for long.
pub(super) struct Pass<'a> {
    pub(super) library: &'a Arc<Definitions>,
    is_edited: bool,
    lineages: &'a FxHashMap<(&'static str, Name), Lineage>,
    renamed_vars: RenamedVars,
    repairs: &'a mut Vec<Repair>,
}

impl Pass<'_> {
    pub(super) fn cx<'s>(&'s mut self, world: &'s mut World, actor: Option<ActorId>) -> Restoring<'s> {
        let Self { library, is_edited, lineages, renamed_vars, repairs } = self;
        let (is_edited, renamed) = (*is_edited, &library.renamed);
        Restoring { world, actor, is_edited, renamed, lineages, renamed_vars, repairs }
    }
}

impl Definitions {
    pub(crate) fn find_chart(&self, name: Name) -> Option<u32> {
        self.charts.index_of(name).or_else(|| self.charts.index_of(*self.renamed.get(&("chart", name))?))
    }
}
