//! Standard output, as text or as JSON. A command says both, and the console prints the one that was asked for.

use std::fmt::Display;
use std::io::{self, BufWriter, ErrorKind, Stdout, Write};
use std::path::Path;

use anstream::AutoStream;
use anstyle::{AnsiColor, Style};
use greenroom::{Diagnostic, printable};
use serde_json::{Value, json};

use crate::status::{Outcome, Stop};

pub(crate) const GOOD: Style = AnsiColor::Green.on_default().bold();
pub(crate) const BAD: Style = AnsiColor::Red.on_default().bold();
pub(crate) const CAUTION: Style = AnsiColor::Yellow.on_default().bold();
pub(crate) const STRONG: Style = Style::new().bold();
pub(crate) const FAINT: Style = Style::new().dimmed();

pub(crate) struct Console {
    /// Drops the styles unless it is a terminal that wants them.
    out: BufWriter<AutoStream<Stdout>>,
    is_json: bool,
    failure: Option<io::Error>,
}

impl Console {
    pub(crate) fn new(is_json: bool) -> Self {
        Self { out: BufWriter::new(anstream::stdout()), is_json, failure: None }
    }

    pub(crate) fn is_json(&self) -> bool {
        self.is_json
    }

    /// Prints text in either mode. After a failure, nothing more is printed.
    pub(crate) fn write(&mut self, text: impl Display) {
        if self.failure.is_none() {
            self.failure = write!(self.out, "{text}").err();
        }
    }

    pub(crate) fn line(&mut self, text: impl Display) {
        if !self.is_json {
            self.write(format_args!("{text}\n"));
        }
    }

    pub(crate) fn diagnostics<'a>(&mut self, diagnostics: impl IntoIterator<Item = &'a Diagnostic>) {
        if !self.is_json {
            diagnostics.into_iter().for_each(|it| self.write(format_args!("{}\n\n", it.render(true))));
        }
    }

    pub(crate) fn json(&mut self, value: impl FnOnce() -> Value) {
        if self.is_json {
            self.write(format_args!("{}\n", value()));
        }
    }

    /// Shows what has been printed, and says whether anyone is still reading.
    pub(crate) fn flush(&mut self) -> bool {
        if self.failure.is_none() {
            self.failure = self.out.flush().err();
        }
        self.failure.is_none()
    }

    /// A reader that has seen enough, as `head` does, is not a failure.
    pub(crate) fn finish(&mut self) -> Outcome<()> {
        self.flush();
        match &self.failure {
            Some(error) if error.kind() != ErrorKind::BrokenPipe => {
                Err(Stop::io("write to", Path::new("standard output"), error))
            }
            _ => Ok(()),
        }
    }

    pub(crate) fn stop(&mut self, Stop { message, help, .. }: &Stop) {
        self.json(|| json!({ "ok": false, "error": message, "help": help }));
        if self.flush() && self.is_json {
            return;
        }
        let help = help.as_ref().map(|help| format!("{}: {}\n", paint(STRONG, "help"), printable(help)));
        // If even this fails, there is nowhere left to say so.
        _ = write!(
            anstream::stderr(),
            "{}: {}\n{}",
            paint(BAD, "error"),
            printable(message),
            help.unwrap_or_default()
        );
    }
}

pub(crate) fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}

/// A path that is safe to print.
pub(crate) fn shown(path: &Path) -> String {
    printable(&path.to_string_lossy()).into()
}

/// `1 error` or `2 errors`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
