//! A scenario with the object `thing`, and characters who face it.

use crate::support::play;

const PLAYER: &str = "
vars: { hidden: false, keys: { value: 0, replicate: true }, skill: { value: 1.0, replicate: true }, toggles: false }
brain: body
interactor: { toggle: toggles }
";

/// `ann`, `bob` and `cat` stand 1 m from `thing`. `more` is further actors, and `files` their definitions.
#[track_caller]
pub(crate) fn stage(network: Option<&str>, thing: &str, files: &[(&str, &str)], more: &str, steps: &str) {
    let character = |name: &str, owner: &str| {
        let owner = network.map_or(String::new(), |_| format!(", owner: {owner}"));
        format!("  {name}: {{ from: player, at: [0, 0, 1]{owner} }}\n")
    };
    let cast = [character("ann", "near"), character("bob", "far"), character("cat", "server")]
        .concat()
        .replace(", owner: server", "");
    let network = network.map_or(String::new(), |network| format!("network: {network}\n"));
    let own =
        [("thing.object.yaml", thing), ("player.actor.yaml", PLAYER), ("body.brain.yaml", "preset: classic")];
    let text =
        format!("{network}actors:\n  thing: {{ object: thing, tags: [prop] }}\n{cast}{more}\nsteps:{steps}");
    play(&[&own, files].concat(), &text);
}
