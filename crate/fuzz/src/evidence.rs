//! A run file with a change, traces and experiments, whose values are altered while it stays valid JSON: random
//! bytes would hardly ever get past the parser to the diagnosis.

#![no_main]

mod answers;

use faultlens::case::Analysis;
use faultlens::import::{carry_over, load};
use faultlens::unpack::Input;
use serde_json::Value;

const RUN: &str = include_str!("../seeds/files/evidence.json");
const NUMBERS: [i64; 10] = [0, 1, 2, 3, 6, 9, -1, i32::MAX as i64, i32::MIN as i64, u32::MAX as i64];

/// Alters the value that `skipped` others come before.
fn alter(value: &mut Value, skipped: &mut usize, how: usize, text: &str) {
    *skipped = skipped.wrapping_sub(1);
    match value {
        Value::Array(items) if *skipped == 0 && how % 2 == 0 => items.extend(items.first().cloned()),
        Value::Array(items) if *skipped == 0 => drop(items.pop()),
        Value::Array(items) => items.iter_mut().for_each(|item| alter(item, skipped, how, text)),
        Value::Object(fields) if *skipped == 0 => {
            drop(fields.keys().nth(how % 12).cloned().map(|key| fields.remove(&key)))
        }
        Value::Object(fields) => fields.values_mut().for_each(|field| alter(field, skipped, how, text)),
        _ if *skipped != 0 => {}
        Value::String(old) => *old = old.chars().take(how).chain(text.chars()).collect(),
        Value::Bool(old) => *old = !*old,
        _ => *value = NUMBERS[how % NUMBERS.len()].into(),
    }
}

libfuzzer_sys::fuzz_target!(|alterations: Vec<(u16, u8, &str)>| {
    let mut run: Value = serde_json::from_str(RUN).expect("the seed is JSON");
    for (at, how, text) in alterations {
        alter(&mut run, &mut (usize::from(at) % 512), how.into(), text);
    }
    let Ok(case) = load(vec![Input::from_bytes("run.json", run.to_string())]) else { return };
    let earlier = load(vec![Input::from_bytes("run.json", RUN)]).expect("the seed loads").run;
    for case in [carry_over(case.clone(), &earlier, &[]), case] {
        Analysis::new(case).iter().for_each(answers::ask);
    }
});
