//! Sight.

use super::definition::SensesDef;
use super::sensing::{Sensing, is_gone, number};
use crate::base::{ActorId, Queries, Time, Trace, Verdict, known};

impl Sensing<'_> {
    /// Finds who is in sight, and forgets whom it should. The findings hold since `from`.
    pub(super) fn look(&mut self, actor: ActorId, def: &SensesDef, from: Time, queries: &dyn Queries) {
        let Self { defs, senses, world } = self;
        let Some(observer) = senses.observers.get_mut(actor) else { return };
        let (rules, found) = (&def.suspicion, &mut senses.found);

        found.clear();
        if let Some((sight, eye)) = def.sight.zip(world.actor(actor).place) {
            senses.placed_targets.within(eye.at, sight.outer.range, |target, at| {
                let cone = if observer.sees(target) { sight.outer } else { sight.inner };
                if target != actor && def.is_target(world, target) && cone.holds(eye, at) {
                    found.push((target, at));
                }
            });
            found.sort_unstable_by_key(|&(target, _)| target);
        }
        // A wall or a shadow can go without notice, so whoever is in the cone must be watched.
        let is_anyone_in_cone = !found.is_empty();

        found.retain(|&(target, at)| {
            let visibility = number(world, target, known!("visibility")).unwrap_or(1.0);
            let hindrance = match () {
                () if is_gone(world, target) => "is dead",
                () if visibility <= 0.0 => "has no `visibility`",
                () if !queries.line_of_sight(actor, target) => "is out of the line of sight",
                () => {
                    let gain = def.sight.map_or(0.0, |sight| sight.gain) * f64::from(visibility);
                    let memory = observer.remember(Some(target), rules, from);
                    memory.set_rate(rules, gain, from);
                    (memory.place, memory.is_in_sight, memory.is_news) = (Some(at), true, true);
                    return true;
                }
            };
            world.trace(actor, |world| {
                let reason = format!("{} {hindrance}", world.show(target.into()));
                Trace::new(defs[observer.definition].name, known!("sight"), Verdict::Skipped, reason)
                    .at(def.location)
            });
            false
        });

        observer.memories.retain_mut(|memory| {
            if found.binary_search_by_key(&memory.who, |&(target, _)| Some(target)).is_err() {
                memory.is_in_sight = false;
                memory.set_rate(rules, -rules.decay, from);
            }
            !memory.has_faded(from) && !memory.who.is_some_and(|target| is_gone(world, target))
        });
        observer.is_stirred = true;
        // So must whoever is remembered, because they may die anywhere.
        if is_anyone_in_cone || observer.memories.iter().any(|memory| memory.who.is_some()) {
            observer.rouse(def, world, actor);
        }
    }
}
