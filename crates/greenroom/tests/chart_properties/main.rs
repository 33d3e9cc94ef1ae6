//! What holds of any chart, whatever is done to it. Set `PROPTEST_CASES` to search for longer.

#[path = "../support/mod.rs"]
mod support;

mod dice;
mod found;
mod moves;
mod observer;
mod plain;
mod project;
mod sums;
mod yaml;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use greenroom::{ActorId, Basis, Effect, EffectKind, Effects, Library, Runtime, Save, Spawn, Time, Verdict};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use dice::Dice;
use moves::Move;
use observer::Observer;
use project::Project;

struct Case {
    project: Project,
    files: Vec<(String, String)>,
    moves: Vec<Move>,
}

fn cases() -> impl Strategy<Value = Case> {
    let bytes = |count| vec(any::<u8>(), count);
    (bytes(200), bytes(1600), vec(bytes(10), 0..100)).prop_map(|(shape, behaviour, moves)| {
        let project = Project::roll(&mut Dice::new(&shape));
        let files = yaml::write(&project, &mut Dice::new(&behaviour));
        let moves = moves.iter().map(|bytes| Move::roll(&mut Dice::new(bytes), &project)).collect();
        Case { project, files, moves }
    })
}

impl fmt::Debug for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.files.iter().try_for_each(|(path, text)| write!(f, "\n# {path}\n{text}\n"))?;
        self.moves.iter().try_for_each(|step| write!(f, "\n{step:?}"))
    }
}

impl Case {
    /// Spawns, makes every move and despawns. Around each move, `between` gets the effects so far.
    fn play(&self, mut between: impl FnMut(&mut Runtime, ActorId, &[Effect])) -> Effects {
        let files = Vec::from_iter(self.files.iter().map(|(path, text)| (path.as_str(), text.as_str())));
        let mut runtime = Runtime::new(support::library(&files));
        runtime.set_tracing(true);
        let top_level = self.project.roots().filter(|&root| self.project.states[root].owner.is_none());
        let actor =
            runtime.spawn(top_level.fold(Spawn::empty(), |spawn, root| spawn.chart(format!("s{root}"))));
        let (actor, mut effects) = (actor.unwrap(), Effects::new());
        runtime.flush(&mut effects);
        between(&mut runtime, actor, &effects);
        for step in &self.moves {
            step.make(&mut runtime, actor, &mut effects);
            between(&mut runtime, actor, &effects);
        }
        runtime.despawn(actor).unwrap();
        runtime.flush(&mut effects);
        assert!(runtime.tasks().is_empty(), "a task outlives its actor");
        effects
    }
}

fn assert_same_but_for_traces(first: &Effects, second: &Effects) {
    let is_seen = |effect: &&Effect| !matches!(effect.kind, EffectKind::Traced(_));
    let [mut first, mut second] = [first, second].map(|effects| effects.iter().filter(is_seen));
    while let pair @ ((Some(_), _) | (_, Some(_))) = (first.next(), second.next()) {
        assert_eq!(pair.0, pair.1);
    }
}

fn seeded() -> Config {
    Config { cases: 100, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn entries_and_exits_pair_up_in_order_and_leave_a_legal_set_of_states(case in cases()) {
        let (mut observer, mut seen) = (Observer::new(&case.project), 0);
        let effects = case.play(|runtime, actor, effects| {
            effects[seen..].iter().for_each(|effect| observer.see(&effect.kind));
            seen = effects.len();
            observer.assert_is_legal();
            let active = runtime.active_states(actor).unwrap();
            assert_eq!(BTreeSet::from_iter(active.iter().map(|it| observer::id(it.state))), observer.active);
        });
        effects[seen..].iter().for_each(|effect| observer.see(&effect.kind));
        prop_assert!(observer.active.is_empty(), "{:?} outlive their actor", observer.active);
    }

    #[test]
    fn no_event_vanishes_without_a_traced_reason(case in cases()) {
        let mut waiting = BTreeMap::<_, i32>::new();
        for effect in &case.play(|_, _, _| {}) {
            let EffectKind::Traced(trace) = &effect.kind else { continue };
            let count = waiting.entry((trace.definition, trace.subject)).or_default();
            match trace.verdict {
                Verdict::Queued => *count += 1,
                Verdict::Taken | Verdict::Expired | Verdict::Ignored | Verdict::Dropped => *count -= 1,
                _ => {}
            }
            prop_assert!(*count >= 0, "it was never queued: {}", trace);
        }
        waiting.retain(|_, count| *count > 0);
        prop_assert!(waiting.is_empty(), "these vanished: {:?}", waiting);
    }

    #[test]
    fn two_runs_give_identical_effects_even_if_one_goes_on_in_copies(case in cases()) {
        let copied = case.play(|runtime, _, _| *runtime = runtime.clone());
        prop_assert_eq!(case.play(|_, _, _| ()), copied);
    }

    #[test]
    fn neither_sleep_nor_tracing_changes_what_happens(case in cases()) {
        let kept_awake = case.play(|runtime, actor, _| {
            runtime.set_tracing(false);
            runtime.pause(actor, "nudge").unwrap();
            runtime.resume(actor, "nudge").unwrap();
        });
        assert_same_but_for_traces(&case.play(|_, _, _| {}), &kept_awake);
    }
}

proptest! {
    #![proptest_config(Config { cases: 15, ..seeded() })]

    #[test]
    fn a_save_and_a_load_between_any_two_calls_change_nothing(case in cases()) {
        let loaded = case.play(|runtime, _, _| {
            let save = Save::from_bytes(&runtime.save().to_bytes()).unwrap();
            assert_eq!(runtime.load(&save).unwrap(), []);
        });
        let loaded = loaded.iter().filter(|effect| effect.basis != Basis::Restored);
        let unbroken = case.play(|_, _, _| ());
        prop_assert_eq!(Vec::from_iter(loaded), Vec::from_iter(&unbroken));
    }

    #[test]
    fn any_charts_can_take_the_place_of_any_others(case in cases(), other in cases()) {
        let [own, other] = [&case, &other].map(|case| Library::from_files(case.files.clone()).unwrap());
        case.play(|runtime, _, _| {
            runtime.reload(other.clone());
            assert_eq!(runtime.reload(other.clone()), []);
            let mut detour = runtime.clone();
            (0..5).for_each(|_| detour.tick(Time::from_millis(100), &(), &mut Effects::new()));
            runtime.reload(own.clone());
        });
    }
}
