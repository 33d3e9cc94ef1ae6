//! The manual's examples.

use greenroom::Library;

#[test]
fn the_manuals_whole_charts_load_without_warnings() {
    let blocks = include_str!("../../../../docs/charts.md").split("```");
    let charts: Vec<&str> = blocks
        .filter_map(|block| block.strip_prefix("yaml"))
        .filter(|yaml| yaml.contains(".chart.yaml"))
        .collect();
    assert_eq!(charts.len(), 4);
    let files = charts.iter().map(|chart| (chart.split_whitespace().nth(1).unwrap(), chart));
    let library = Library::from_files(files).unwrap();
    assert!(library.warnings().is_empty(), "{}", library.warnings());
}
