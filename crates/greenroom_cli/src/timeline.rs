//! A timeline in columns: time, actor, and what happened.

use anstyle::{AnsiColor, Style};
use greenroom::printable;
use greenroom::scenario::{Line, LineKind};
use unicode_width::UnicodeWidthStr;

use crate::console::{BAD, CAUTION, Console, FAINT, GOOD, STRONG, paint};

const ACTOR: Style = AnsiColor::Cyan.on_default();

/// The lines to show: the runtime's reasons only on request.
pub(crate) fn visible(lines: &[Line], shows_reasons: bool) -> Vec<&Line> {
    lines.iter().filter(|line| shows_reasons || line.kind != LineKind::Trace).collect()
}

pub(crate) fn print(lines: &[&Line], console: &mut Console) {
    let time_of = |line: &Line| format!("{:.3}s", line.time.as_secs_f64());
    let actor_of = |line: &Line| printable(line.actor.as_deref().unwrap_or_default()).into_owned();
    let time_width = lines.last().map_or(0, |line| time_of(line).len());
    let actor_width = lines.iter().map(|line| actor_of(line).width()).max().unwrap_or(0);

    let mut last_tick = None;
    for line in lines {
        // A time is written once, so that each tick stands out as a group.
        let time =
            if last_tick.replace(line.tick) == Some(line.tick) { String::new() } else { time_of(line) };
        let (actor, (mark, style)) = (actor_of(line), look(line.kind));
        console.line(format_args!(
            "{}  {}{}  {}",
            paint(FAINT, format_args!("{time:>time_width$}")),
            paint(ACTOR, &actor),
            " ".repeat(actor_width - actor.width()),
            paint(style, format_args!("{mark:>4} {}", line.text)),
        ));
    }
}

/// The mark tells the kinds apart where there is no colour.
fn look(kind: LineKind) -> (&'static str, Style) {
    match kind {
        LineKind::Command => (">", STRONG),
        LineKind::Passed => ("ok", GOOD),
        LineKind::Failed => ("FAIL", BAD),
        LineKind::Refusal => ("no", CAUTION),
        LineKind::Warning => ("!", CAUTION),
        LineKind::Trace => (".", FAINT),
        _ => ("", Style::new()),
    }
}
