//! The SCION and W3C test charts.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::support::Machine;

#[test]
#[ignore = "needs GREENROOM_CORPUS"]
fn every_public_chart_reaches_the_expected_states_in_the_expected_order() {
    let folder = crate::folder("scxml");
    let cases: Value = serde_json::from_slice(&fs::read(folder.join("expected.json")).unwrap()).unwrap();
    let cases = cases.as_object().unwrap();
    assert!(!cases.is_empty());

    let failure = |(name, expected): (&String, &Value)| {
        check(&folder.join(format!("{name}.scxml")), expected).err().map(|why| format!("{name}: {why}"))
    };
    let failures: Vec<String> = cases.iter().filter_map(failure).collect();
    assert!(failures.is_empty(), "{} of {} failed:\n{}", failures.len(), cases.len(), failures.join("\n"));
}

fn check(path: &Path, expected: &Value) -> Result<(), String> {
    let imported = greenroom_import::scxml(path, fs::read(path).unwrap()).map_err(|why| why.to_string())?;
    let mut machine = Machine::start(&imported);
    machine.wait(expected["settle_ms"].as_u64().unwrap_or(0));
    compare(&mut machine, &expected["initial"], &expected["order"][0])?;
    for (index, step) in expected["steps"].as_array().unwrap().iter().enumerate() {
        machine.wait(step["wait_ms"].as_u64().unwrap_or(0));
        machine.send(step["event"].as_str().unwrap());
        compare(&mut machine, &step["then"], &expected["order"][index + 1])
            .map_err(|why| format!("step {index}: {why}"))?;
    }
    Ok(())
}

fn compare(machine: &mut Machine, states: &Value, order: &Value) -> Result<(), String> {
    let mut states: Vec<&str> = states.as_array().unwrap().iter().filter_map(Value::as_str).collect();
    states.sort_unstable();
    let (expected, found) = (json!([states, order]), json!([machine.leaves(), machine.take_order()]));
    // Some cases give no order.
    if expected == found || order.is_null() && expected[0] == found[0] {
        Ok(())
    } else {
        Err(format!("expected {expected}, found {found}"))
    }
}
