//! What holds of random trees, and of random things done to them.

use std::collections::{BTreeMap, BTreeSet};

use greenroom::{EffectKind, Fields, Name, Tier};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

use crate::game::Game;

const COUNT: usize = 8;
const STAGES: &[&str] = &[
    "task: work",
    "task: work, undo: rest",
    "task: work, timeout: 0.2s",
    "duration: 0.1s, undo: 0.1s",
    "feature: one",
    "feature: two",
];

#[derive(Clone, Debug)]
struct Member {
    parent: usize,
    optional: Vec<usize>,
    extends: Vec<usize>,
    stages: Vec<&'static str>,
}

/// Most parents come earlier. The rest make cycles, or are not installed.
fn trees() -> impl Strategy<Value = Vec<Member>> {
    let member = |index: usize| {
        let parent = prop_oneof![9 => 0..index.max(1), 1 => 0..=COUNT];
        (parent, vec(0..=COUNT, 0..3), vec(0..=2 * COUNT, 0..2), vec(select(STAGES), 0..3))
            .prop_map(|(parent, optional, extends, stages)| Member { parent, optional, extends, stages })
    };
    Vec::from_iter((0..COUNT).map(member))
}

fn tag(index: usize) -> String {
    format!("e{index}")
}

fn start(tree: &[Member]) -> Game {
    let tags = |indices: &[usize]| Vec::from_iter(indices.iter().map(|&index| tag(index))).join(", ");
    let files = Vec::from_iter(tree.iter().enumerate().map(|(index, member)| {
        let place = if index == 0 { "base: true".into() } else { format!("parent: e{}", member.parent) };
        let stages =
            member.stages.iter().zip(0..).map(|(keys, n)| format!("{{ name: s{index}.{n}, {keys} }}"));
        let (optional, extends) = (tags(&member.optional), tags(&member.extends));
        let stages = Vec::from_iter(stages).join(", ");
        let links = format!("optional: [{optional}]\nextends: [{extends}]");
        (tag(index), format!("{place}\n{links}\nstages: [{stages}]\ndata: {{ n: 1 }}"))
    }));
    Game::new(&Vec::from_iter(files.iter().map(|(tag, text)| (tag.as_str(), text.as_str()))))
}

#[derive(Clone, Debug)]
enum Move {
    Ask(usize),
    Tick,
    Finish,
    Fail,
    Clear,
    Wait,
    Invalidate,
}

fn moves() -> impl Strategy<Value = Vec<Move>> {
    let one = prop_oneof![
        4 => (0..=COUNT).prop_map(Move::Ask),
        10 => Just(Move::Tick),
        10 => Just(Move::Finish),
        3 => Just(Move::Wait),
        3 => select(vec![Move::Fail, Move::Clear, Move::Invalidate]),
    ];
    vec(one, 0..120)
}

fn finish_any(game: &mut Game) {
    if let Some(task) = game.tasks().first().map(|task| task.id) {
        game.finish(task, Fields::new());
    }
}

fn seeded() -> Config {
    Config { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_chain_is_complete_has_no_duplicates_and_puts_parents_first(tree in trees(), requested in 0..COUNT) {
        let mut game = start(&tree);
        if !game.set_experience(tag(requested)) {
            return Ok(());
        }
        let chain = game.experience().chain().to_vec();
        let content = game.experience_tree();
        let position = |index| chain.iter().position(|member| *member == tag(index).as_str());
        let is_available = |index| content.get(tag(index)).is_some_and(|info| info.is_available());
        prop_assert_eq!(BTreeSet::from_iter(&chain).len(), chain.len());
        prop_assert!(position(0) == Some(0) && position(requested).is_some());
        for (index, member) in tree.iter().enumerate() {
            if let Some(place) = position(index) {
                prop_assert!(is_available(index));
                prop_assert!(index == 0 || position(member.parent).is_some_and(|parent| parent < place));
                for &optional in &member.optional {
                    prop_assert_eq!(position(optional).is_some(), is_available(optional));
                }
            } else if is_available(index) {
                prop_assert!(member.extends.iter().all(|&other| position(other).is_none()));
            }
        }
    }

    #[test]
    fn each_stage_that_began_is_undone_once_and_no_waiter_is_left_waiting(tree in trees(), moves in moves()) {
        let mut game = start(&tree);
        let mut waiting = BTreeSet::new();
        for step in moves {
            match step {
                Move::Ask(index) => _ = game.set_experience(tag(index)),
                Move::Tick => game.tick(),
                Move::Finish => finish_any(&mut game),
                Move::Fail => game.running().into_iter().for_each(|task| game.fail_task(task)),
                Move::Clear => game.clear_experience(),
                Move::Wait if game.state() == "none" => {}
                Move::Wait => _ = waiting.insert(game.when_ready(Tier::Normal)),
                Move::Invalidate => game.invalidate_experience_tree(),
            }
            prop_assert!(game.running().len() <= 1);
        }
        game.clear_experience();
        for _ in 0..100 {
            finish_any(&mut game);
            game.tick();
        }
        prop_assert_eq!((game.state(), game.running().len()), ("none", 0));

        let mut held = BTreeMap::<Name, i32>::new();
        for effect in game.effects() {
            // The outgoing and the incoming run may each hold a stage, but what is counted is up only once.
            let (name, begins, most) = match effect {
                EffectKind::StageStarted { stage, .. } => (stage, true, 2),
                EffectKind::StageUndone { stage, .. } => (stage, false, 2),
                EffectKind::FeatureChanged { feature, on, .. } => (feature, on, 1),
                EffectKind::DataChanged { experience, loaded, .. } => (experience, loaded, 1),
                EffectKind::Ready { ticket, .. } | EffectKind::NotReady { ticket, .. } => {
                    prop_assert!(waiting.remove(&ticket));
                    continue;
                }
                _ => continue,
            };
            let count = held.entry(name).or_default();
            *count += if begins { 1 } else { -1 };
            prop_assert!((0..=most).contains(count), "{} is held {} times", name, count);
        }
        prop_assert!(held.values().all(|&count| count == 0), "{:?}", held);
        prop_assert!(waiting.is_empty());
    }
}
