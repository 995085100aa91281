//! Diagnosability for a terminal.

use itertools::Itertools;

use super::{AmbiguityGroup, Diagnosability, GroupMember};
use crate::report::text::{aligned_lines, terminal};
use crate::wording::{counted, grouped};

const MEMBERS_SHOWN: usize = 5;

impl Diagnosability {
    /// The figures, then the groups with their first few members.
    pub fn to_text(&self) -> String {
        let Self { level, .. } = self;
        let number = |count: usize| grouped(count as u64);
        let mut lines = vec![
            format!(
                "Of {}, the suite can single out {}. {} run only together with others, and no test runs {}.",
                counted(self.elements, &level.to_string()),
                number(self.distinct),
                number(self.elements - self.distinct - self.unexecuted),
                number(self.unexecuted),
            ),
            String::new(),
        ];
        let figures = [
            (
                "DDU",
                self.ddu,
                format!("The product of these three, over {}; 1 is best", counted(self.tests, "test")),
            ),
            (
                "Density",
                self.density,
                format!("A test runs {:.1}% of the {level}s; half is best", self.mean_coverage * 100.0),
            ),
            ("Diversity", self.diversity, format!("The chance that two tests run different {level}s")),
            ("Uniqueness", self.uniqueness, format!("Distinct sets of tests, per {level}")),
        ];
        let rows = figures.map(|(name, value, meaning)| vec![name.into(), format!("{value:.3}"), meaning]);
        lines.extend(aligned_lines(&rows, |column| column == 1));
        if !self.groups.is_empty() {
            let (shown, all) = (number(self.groups.len()), counted(self.group_count, "set"));
            let advice = "A test that runs only a part of a set would help most.";
            lines.push(format!("\nNo test tells these apart ({shown} of {all}). {advice}"));
            lines.extend(self.groups.iter().map(|group| self.described(group)));
        }
        lines.join("\n") + "\n"
    }

    fn described(&self, group: &AmbiguityGroup) -> String {
        let row = |GroupMember { name, file, line, .. }: &GroupMember| {
            let place = file.iter().cloned().chain(line.map(|line| line.to_string())).join(":");
            vec![terminal(name).into(), terminal(&place).into()]
        };
        let mut lines =
            aligned_lines(&group.elements.iter().take(MEMBERS_SHOWN).map(row).collect_vec(), |_| false);
        if group.elements.len() > MEMBERS_SHOWN {
            lines.push(format!("and {} more", grouped((group.elements.len() - MEMBERS_SHOWN) as u64)));
        }
        let size = counted(group.elements.len(), &self.level.to_string());
        format!("\n{size}, run by {}\n  {}", counted(group.tests as usize, "test"), lines.join("\n  "))
    }
}
