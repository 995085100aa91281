//! What every target asks of a case that loaded. A refusal is fine, and a panic is a finding.

use faultlens::case::Analysis;
use faultlens::ranking::{RankOptions, rank};
use faultlens::report::{AnswerFormat, export_answer};

pub fn ask(analysis: &Analysis) {
    rank(analysis, &RankOptions::default()).ok();
    for format in [AnswerFormat::Text, AnswerFormat::Markdown, AnswerFormat::Sarif] {
        export_answer(analysis, &Default::default(), format, Default::default()).ok();
    }
}
