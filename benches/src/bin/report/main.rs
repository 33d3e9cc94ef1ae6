//! Prints the benchmarks' figures, holds them against the goals, and draws the plot.

mod figures;
mod plot;

use std::{env, fs};

use figures::Figures;
use greenroom_benches::Fallible;

/// What one of Greenroom's figures must come to.
enum Goal {
    AtMost(f64),
    AtLeast(f64),
    /// At most this multiple of another side's.
    Within(f64, &'static str),
    /// Another side's must be at least this multiple of it.
    Ahead(f64, &'static str),
}

const OURS: &str = "greenroom";

/// Each with its workload and its side. Counts of instructions need callgrind, and are not among them.
const GOALS: &[(&str, &str, Goal)] = &[
    ("one event", OURS, Goal::Within(3.0, "statig")),
    ("idle guards", OURS, Goal::Within(1.0, "enum")),
    ("1% of guards", OURS, Goal::Within(3.0, "enum")),
    ("all guards", OURS, Goal::Within(7.0, "enum")),
    ("heap per guard", OURS, Goal::AtMost(400.0)),
    ("heap per guard, once busy", OURS, Goal::AtMost(400.0)),
    ("crossfade", OURS, Goal::Ahead(12.0, "bevy_animation")),
    ("crossfade in Bevy", OURS, Goal::Ahead(6.0, "bevy_animation")),
    ("crossfade on two threads", OURS, Goal::AtLeast(1.6)),
    ("walking guards", OURS, Goal::AtMost(4.0)),
    ("rollback", OURS, Goal::Within(1.5, "forwards")),
    ("rollback of walking guards", OURS, Goal::Within(1.5, "forwards")),
    ("100000 guards without Bevy", "allocations", Goal::AtMost(0.0)),
    ("walking guards", "in 320 ticks", Goal::AtMost(0.0)),
    // Equal, but for noise.
    ("tracing", "off again", Goal::Within(1.05, "never on")),
    ("ten times the actors", "spawning", Goal::AtMost(12.0)),
    ("ten times the actors", "ticking", Goal::AtMost(12.0)),
    ("ten times the actors", "memory", Goal::AtMost(12.0)),
    ("ten times the objects", "spawning", Goal::AtMost(12.0)),
    ("ten times the objects", "ticking", Goal::AtMost(12.0)),
    ("ten times the objects", "memory", Goal::AtMost(12.0)),
    ("ten times the states", "loading", Goal::AtMost(12.0)),
    ("ten times the states", "ticking", Goal::AtMost(12.0)),
    ("ten times the states", "memory", Goal::AtMost(12.0)),
    ("ten times the walking guards", "ticking", Goal::AtMost(12.0)),
    ("ten times the walking guards", "memory", Goal::AtMost(12.0)),
];

impl Goal {
    /// Whether it is met, and the result in words. `None` if a side was skipped.
    fn judge(&self, workload: &str, side: &str, figures: &Figures<'_>) -> Option<(bool, String)> {
        let ours = figures.find(workload, side)?;
        let (number, unit) = (ours.number, ours.unit);
        Some(match *self {
            Self::AtMost(most) => (number <= most, format!("{number} {unit}, of at most {most}")),
            Self::AtLeast(least) => (number >= least, format!("{number} {unit}, of at least {least}")),
            Self::Within(most, side) => {
                let ratio = number / figures.find(workload, side)?.number;
                (ratio <= most, format!("{ratio:.2} times the cost of {side}, of at most {most}"))
            }
            Self::Ahead(least, side) => {
                let ratio = figures.find(workload, side)?.number / number;
                (ratio >= least, format!("{ratio:.1} times as fast as {side}, of at least {least}"))
            }
        })
    }
}

fn main() -> Fallible {
    let mut arguments = env::args().skip(1);
    let text = fs::read_to_string(arguments.next().ok_or("usage: report FIGURES [PLOT]")?)?;
    let figures = Figures::read(&text)?;
    for figure in &figures.0 {
        println!("{:32} {:30} {:>9} {}", figure.workload, figure.side, figure.number, figure.unit);
    }
    println!();
    for (workload, side, goal) in GOALS {
        match goal.judge(workload, side, &figures) {
            Some((is_met, result)) => {
                println!("{:8} {workload}, {side}: {result}", if is_met { "met" } else { "SHORT" })
            }
            None => println!("skipped  {workload}"),
        }
    }
    if let Some(path) = arguments.next() {
        fs::write(path, plot::draw(&figures)?)?;
    }
    Ok(())
}
