//! How a command ends.

use std::io;
use std::path::Path;

/// The exit status.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Status {
    Fine = 0,
    Failed = 1,
    WrongUsage = 2,
}

impl Status {
    pub(crate) fn fine_if(is_fine: bool) -> Self {
        if is_fine { Self::Fine } else { Self::Failed }
    }
}

/// Why a command could not do its work at all.
pub(crate) struct Stop {
    pub(crate) status: Status,
    pub(crate) message: String,
    pub(crate) help: Option<String>,
}

impl Stop {
    pub(crate) fn usage(path: &Path, problem: &str, help: impl Into<String>) -> Self {
        let message = format!("`{}` {problem}", path.display());
        Self { status: Status::WrongUsage, message, help: Some(help.into()) }
    }

    pub(crate) fn missing(path: &Path) -> Self {
        Self::usage(path, "does not exist", "check the spelling, and the folder that you are in")
    }

    pub(crate) fn io(verb: &str, path: &Path, error: &io::Error) -> Self {
        Self {
            status: Status::Failed,
            message: format!("cannot {verb} `{}`: {error}", path.display()),
            help: None,
        }
    }
}

pub(crate) type Outcome<T = Status> = Result<T, Stop>;
