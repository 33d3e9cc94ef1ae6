//! Colour, pipes, and text that must not reach a terminal as it is.

use crate::{Folder, Ran};

const ESCAPE: &str = "\u{1b}";

#[test]
fn colour_follows_the_terminal_and_the_environment() {
    let folder = Folder::lamp();
    folder.run("test").never_says(ESCAPE);
    Ran::of(folder.command("test").env("CLICOLOR_FORCE", "1"), "").says(ESCAPE);
    Ran::of(folder.command("test").env("CLICOLOR_FORCE", "1").env("NO_COLOR", "1"), "").never_says(ESCAPE);
    Ran::of(folder.command("test --json").env("CLICOLOR_FORCE", "1"), "").never_says(ESCAPE);
}

#[test]
fn a_closed_pipe_changes_nothing() {
    let folder = Folder::lamp();
    for arguments in ["check", "test", "run flick.scenario.yaml", "play flick.scenario.yaml", "schema chart"]
    {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        assert_eq!(Ran::of(folder.command(arguments).stdout(writer), "").exits(0).errors, "");
    }
}

#[test]
fn control_characters_in_user_text_are_spelt_out() {
    let folder =
        Folder::with(&[("a.scxml", "<scxml><state><transition target='x\u{202e}'/></state></scxml>")]);
    folder.run("import a.scxml").exits(1).says("x\\u{202e}");
    folder.run("check \u{1b}[2J").exits(2).says("\\u{1b}[2J");
}

#[test]
fn wrong_usage_exits_with_two() {
    let folder = Folder::lamp();
    for arguments in ["", "chekc", "run", "check --loud"] {
        folder.run(arguments).exits(2);
    }
    folder.run("--help").exits(0).says("Exit status");
}
