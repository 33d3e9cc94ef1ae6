//! The manual's examples.

use crate::rig::Rig;

#[test]
fn the_manuals_whole_charts_load_without_warnings() {
    let blocks = include_str!("../../../../docs/charts.md").split("```");
    let charts: Vec<&str> = blocks
        .filter_map(|block| block.strip_prefix("yaml"))
        .filter(|yaml| yaml.contains(".chart.yaml"))
        .collect();
    assert_eq!(charts.len(), 2);
    for chart in charts {
        assert!(Rig::new(chart).call(|runtime, _| runtime.library().warnings().is_empty()), "{chart}");
    }
}
