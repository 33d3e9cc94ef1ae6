//! The sync test: each tick is played again from a snapshot, and again from a save.

use super::witness::Witness;
use super::{Desync, DesyncCause, Difference};
use crate::base::saving::Saved;
use crate::base::{Effect, Queries, Time};
use crate::runtime::{Restorable, Runtime, Snapshot};

/// The sync test.
impl Runtime {
    /// While this is on, each tick is played three times: for real, after a rollback, and after a save and a
    /// load. The effects and every field must agree, and the game's [`Queries`] must give each question one answer.
    ///
    /// The first failure is reported as a warning, is kept for [`desync`](Self::desync), and ends the test.
    /// Otherwise the game runs as it would have, but each tick reads every actor several times, so this is for
    /// development. It works in a server or a client too.
    pub fn set_sync_test(&mut self, on: bool) {
        (self.checks.is_testing, self.checks.desync) = (on, None);
    }

    /// The failure of the sync test, until that is set again.
    pub fn desync(&self) -> Option<&Desync> {
        self.checks.desync.as_deref()
    }

    #[cold]
    #[inline(never)]
    pub(in crate::runtime) fn advance_under_test(&mut self, dt: Time, queries: &dyn Queries) {
        self.test_tick(dt, queries, |runtime| match runtime.round_trip() {
            Ok((_, repairs)) if !repairs.is_empty() => Err(Difference::new("repairs", "none", &repairs[0])),
            Ok((loaded, _)) => Ok(loaded),
            Err(error) => Err(Difference::new("error", "none", error)),
        });
    }

    /// Only copies are rolled back and loaded, so the test cannot change the game.
    pub(super) fn test_tick(
        &mut self,
        dt: Time,
        queries: &dyn Queries,
        save_and_load: impl FnOnce(&Self) -> Result<Self, Difference>,
    ) {
        self.checks.is_testing = false;
        self.world.close_journal_page();
        let waiting = std::mem::take(self.world.effects.edit());

        let (snapshot, checksum) = (self.take_snapshot(), self.checksum());
        let (before, loaded) = (self.every_field(), save_and_load(self));
        let witness = Witness::new(queries);
        self.advance(dt, &witness);
        let trial = Trial { real: self, dt, witness, before, after: self.every_field(), checksum };
        let outcome = trial.judge(&snapshot, loaded);

        self.world.put_back_effects(waiting);
        self.checks.is_testing = outcome.is_ok();
        if let Err((cause, difference)) = outcome {
            let desync = Desync { tick: self.ticks(), cause, difference };
            self.world.warn(None, None, desync.to_string());
            self.checks.desync = Some(Box::new(desync));
        }
    }
}

type Verdict = Result<(), (DesyncCause, Difference)>;

/// One real tick, to hold the others against.
struct Trial<'a> {
    /// As it is afterwards.
    real: &'a Runtime,
    dt: Time,
    witness: Witness<'a>,
    before: Saved,
    after: Saved,
    /// From before.
    checksum: u64,
}

impl Trial<'_> {
    fn judge(self, snapshot: &Snapshot, loaded: Result<Runtime, Difference>) -> Verdict {
        let mut rolled_back = self.real.clone();
        rolled_back.restore_snapshot(snapshot);
        self.replay(rolled_back, DesyncCause::Restore, DesyncCause::ReplayAfterRestore)?;
        let loaded = loaded.map_err(|difference| (DesyncCause::Load, difference))?;
        self.replay(loaded, DesyncCause::Load, DesyncCause::ReplayAfterLoad)
    }

    fn replay(&self, mut copy: Runtime, at_start: DesyncCause, at_end: DesyncCause) -> Verdict {
        let blame = |cause, found: Option<Difference>| found.map_or(Ok(()), |found| Err((cause, found)));
        blame(at_start, Difference::between(&self.before, &copy.every_field()))?;
        let checksum = copy.checksum();
        blame(
            at_start,
            (checksum != self.checksum).then(|| Difference::new("checksum", self.checksum, checksum)),
        )?;

        copy.advance(self.dt, &self.witness);
        blame(DesyncCause::Query, self.witness.contradiction(&self.real.world))?;
        // A field says more than the effects that it led to, and those are among the fields.
        let field = Difference::between(&self.after, &copy.every_field());
        blame(at_end, field.or_else(|| self.compare_effects(&copy.world.effects)))
    }

    fn compare_effects(&self, theirs: &[Effect]) -> Option<Difference> {
        let (world, ours) = (&self.real.world, &self.real.world.effects);
        let index = (0..ours.len().max(theirs.len())).find(|&index| ours.get(index) != theirs.get(index))?;
        let show = |effect: Option<&Effect>| match effect {
            Some(Effect { actor: Some(actor), kind, .. }) => {
                format!("{kind:?} of {}", world.show((*actor).into()))
            }
            Some(effect) => format!("{:?}", effect.kind),
            None => "none".into(),
        };
        Some(Difference::new(format!("effects[{index}]"), show(ours.get(index)), show(theirs.get(index))))
    }
}
