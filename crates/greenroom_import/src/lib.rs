//! Turns other tools' files into Greenroom's.
//!
//! An import is faithful or it fails: what cannot be carried over is refused with its line, and every small
//! difference is noted.
//!
//! ```
//! let imported = greenroom_import::scxml(
//!     "lamp.scxml",
//!     r#"<scxml>
//!          <state id="dark"><transition event="flick" target="lit"/></state>
//!          <state id="lit"/>
//!        </scxml>"#,
//! )?;
//! assert_eq!(imported.file_name, "lamp.chart.yaml");
//! assert!(imported.yaml.contains("flick: lit"));
//! # Ok::<(), greenroom_import::Refusals>(())
//! ```

mod outcome;
mod scxml;

pub use outcome::{Imported, Refusals, Remark};
pub use scxml::scxml;
