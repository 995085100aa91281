//! A ranking as a table: for a terminal, as CSV and as Markdown.

use super::{RankingReport, Suspect};
use crate::case::Weights;
use crate::ranking::{RankedRow, Ranking};
use crate::report::text;
use crate::run::Element;
use crate::wording::{capitalised, counted, grouped};

const GROUPS_SHOWN: usize = 8;
const FAULTS_SHOWN: usize = 5;
/// The name, the location, and the reason that Markdown adds.
const TEXT_COLUMNS: [usize; 3] = [2, 3, 8];

/// A sentence on where each known fault ranks, since the table may end before it.
pub fn known_faults(ranking: &Ranking, elements: &[Element]) -> Vec<String> {
    let sentence = |row: &RankedRow| {
        let Element { name, file, line, .. } = &elements[row.id as usize];
        let place = file.as_ref().zip(*line).map(|(file, line)| format!(" ({file}:{line})"));
        let tie = (row.tied > 1).then(|| format!(", tied with {}", counted(row.tied - 1, "other")));
        let [place, tie] = [place, tie].map(Option::unwrap_or_default);
        let total = grouped(ranking.rows.len() as u64);
        format!("The known fault {name}{place} ranks {} of {total}{tie}.", row.rank)
    };
    let mut faults = ranking.rows.iter().filter(|row| row.faulty);
    let mut sentences: Vec<_> = faults.by_ref().take(FAULTS_SHOWN).map(sentence).collect();
    if let more @ 1.. = faults.count() {
        sentences.push(format!("And {}: --format json lists all.", counted(more, "more known fault")));
    }
    sentences
}

pub fn terminal(
    report: &RankingReport,
    reasons: &[String],
    faults: &[String],
    chosen_group: Option<u32>,
) -> String {
    let table = text::aligned_lines(&rows(report, |cell| text::terminal(cell).into()), is_numeric);
    let indent = " ".repeat(table.first().and_then(|header| header.find(&name_heading(report))).unwrap_or(0));
    let mut lines = vec![text::terminal(&caption(report)).into_owned(), String::new()];
    lines.extend(table.first().cloned());
    for ((line, reason), suspect) in table.into_iter().skip(1).zip(reasons).zip(&report.ranking) {
        lines.push(line);
        if suspect.row.hits.ef > 0 {
            lines.push(format!("{indent}  {}", text::terminal(reason)));
        }
    }
    lines.extend((!faults.is_empty()).then(String::new));
    lines.extend(faults.iter().map(|fault| text::terminal(fault).into_owned()));
    if report.groups.len() > 1 {
        lines.push(format!(
            "\nThe failures fall into {} groups. Rank one with `faultlens rank --group N`:",
            report.groups.len()
        ));
        lines.extend(report.groups.iter().take(GROUPS_SHOWN).map(|group| {
            let mark = if Some(group.group) == chosen_group { '>' } else { ' ' };
            let tests = counted(group.tests.len(), "test");
            format!("{mark}{:>3}  {} ({tests})", group.group, text::terminal(&group.name))
        }));
        if report.groups.len() > GROUPS_SHOWN {
            lines.push(format!(
                "      and {} more; --format json lists all",
                report.groups.len() - GROUPS_SHOWN
            ));
        }
    }
    lines.join("\n") + "\n"
}

pub fn markdown(report: &RankingReport, reasons: &[String], faults: &[String]) -> String {
    let mut rows = rows(report, text::markdown);
    let reasons = std::iter::once("Why".into()).chain(reasons.iter().map(|reason| text::markdown(reason)));
    rows.iter_mut().zip(reasons).for_each(|(row, reason)| row.push(reason));
    let table =
        format!("{}\n\n{}", text::markdown(&caption(report)), text::markdown_table(&rows, is_numeric));
    faults.iter().fold(table, |page, fault| page + "\n" + &text::markdown(fault) + "\n")
}

pub fn csv(report: &RankingReport) -> String {
    let header =
        ["rank", "score", "name", "file", "line", "column", "ef", "ep", "nf", "np"].map(String::from);
    let rows = report.ranking.iter().map(|suspect| {
        [
            suspect.row.rank.to_string(),
            text::exact_score(suspect.row.score),
            text::spreadsheet(&suspect.name).into(),
            text::spreadsheet(suspect.file.as_deref().unwrap_or_default()).into(),
            suspect.line.map(|line| line.to_string()).unwrap_or_default(),
            suspect.column.map(|column| column.to_string()).unwrap_or_default(),
            suspect.row.hits.ef.to_string(),
            suspect.row.hits.ep.to_string(),
            suspect.row.hits.nf.to_string(),
            suspect.row.hits.np.to_string(),
        ]
    });
    text::csv_table(std::iter::once(header).chain(rows))
}

fn caption(report: &RankingReport) -> String {
    let weights = match report.weights {
        Some(Weights::Calls) => ", weighted by call counts",
        Some(Weights::Stacks) => ", weighted by call stacks",
        None => "",
    };
    let [failed, passed, set_aside] =
        [report.tests.failed, report.tests.passed, report.tests.set_aside].map(|tests| grouped(tests as u64));
    format!(
        "Ranked by {}{weights}. Tests: {failed} failing, {passed} passing, {set_aside} set aside.",
        report.technique
    )
}

fn name_heading(report: &RankingReport) -> String {
    capitalised(report.level.into())
}

fn is_numeric(column: usize) -> bool {
    !TEXT_COLUMNS.contains(&column)
}

/// The header, then a row per suspect.
fn rows(report: &RankingReport, escape: fn(&str) -> String) -> Vec<Vec<String>> {
    let header =
        ["Rank", "Score", &name_heading(report), "Location", "ef", "ep", "nf", "np"].map(String::from);
    let row = |suspect: &Suspect| {
        let name = escape(&suspect.name) + if suspect.row.faulty { " (known fault)" } else { "" };
        let file = escape(suspect.file.as_deref().unwrap_or_default());
        let location = suspect.line.map(|line| format!("{file}:{line}")).unwrap_or(file);
        let hits = [suspect.row.hits.ef, suspect.row.hits.ep, suspect.row.hits.nf, suspect.row.hits.np]
            .map(|tests| tests.to_string());
        [[suspect.row.rank.to_string(), text::short_score(suspect.row.score), name, location], hits].concat()
    };
    std::iter::once(header.into()).chain(report.ranking.iter().map(row)).collect()
}
