//! The published formulas. A new one is a new row.

/// A formula from the literature.
#[derive(Debug)]
pub struct Published {
    pub id: &'static str,
    pub name: &'static str,
    pub definition: &'static str,
    pub source: &'static str,
    /// Whether it is one of the eight that the thesis compares.
    pub studied: bool,
    /// Whether the `ef-num` variant is defined for it.
    pub has_numerator: bool,
    /// Whether a zero denominator marks the best suspects, as in DStar.
    pub unbounded: bool,
}

const fn row(
    id: &'static str,
    name: &'static str,
    definition: &'static str,
    source: &'static str,
) -> Published {
    Published { id, name, definition, source, studied: false, has_numerator: false, unbounded: false }
}

impl Published {
    const fn studied(self) -> Self {
        Self { studied: true, ..self }
    }

    const fn with_numerator(self) -> Self {
        Self { has_numerator: true, ..self }
    }

    const fn unbounded(self) -> Self {
        Self { unbounded: true, ..self }
    }
}

const ABREU: &str = "Abreu, Zoeteweij and van Gemund 2007";
const NAISH: &str = "Naish, Lee and Ramamohanarao 2011";
const WONG: &str = "Wong, Debroy, Gao and Li 2014";
const YOO: &str = "Yoo 2012";

#[rustfmt::skip]
pub const TABLE: &[Published] = &[
    row("ochiai", "Ochiai", "ef / sqrt((ef + nf) * (ef + ep))", ABREU).studied().with_numerator(),
    row("barinel", "Barinel", "ef / (ef + ep)", "Abreu, Zoeteweij and van Gemund 2009").studied().with_numerator(),
    row("dstar", "DStar", "ef^2 / (ep + nf)", WONG).studied().with_numerator().unbounded(),
    row("gp13", "GP13", "ef * (1 + 1 / (2 * ep + ef))", YOO).studied(),
    row("jaccard", "Jaccard", "ef / (ef + nf + ep)", ABREU).studied().with_numerator(),
    row("russell-rao", "Russell-Rao", "ef / (ef + nf + ep + np)", "Abreu, Zoeteweij, Golsteijn and van Gemund 2009").studied().with_numerator(),
    row("sorensen-dice", "Sørensen-Dice", "2 * ef / (2 * ef + nf + ep)", "Lucia, Lo, Jiang, Thung and Budi 2014").studied().with_numerator(),
    row("tarantula", "Tarantula", "(ef / (ef + nf)) / (ef / (ef + nf) + ep / (ep + np))", "Jones and Harrold 2005").studied(),

    row("ample", "Ample", "abs(ef / (ef + nf) - ep / (ep + np))", NAISH),
    row("ample2", "Ample2", "ef / (ef + nf) - ep / (ep + np)", NAISH),
    row("anderberg", "Anderberg", "ef / (ef + 2 * (nf + ep))", NAISH),
    row("arithmetic-mean", "Arithmetic mean", "2 * (ef * np - nf * ep) / ((ef + ep) * (np + nf) + (ef + nf) * (ep + np))", NAISH),
    row("binary", "Binary", "if(nf > 0, 0, 1)", NAISH),
    row("cbi-inc", "CBI Increase", "ef / (ef + ep) - (ef + nf) / (ef + nf + ep + np)", NAISH),
    row("cohen", "Cohen", "2 * (ef * np - nf * ep) / ((ef + ep) * (np + ep) + (ef + nf) * (nf + np))", NAISH),
    row("dice", "Dice", "2 * ef / (ef + nf + ep)", NAISH),
    row("dstar3", "DStar3", "ef^3 / (ep + nf)", WONG).unbounded(),
    row("euclid", "Euclid", "sqrt(ef + np)", NAISH),
    row("fleiss", "Fleiss", "(4 * (ef * np - nf * ep) - (nf - ep)^2) / ((2 * ef + nf + ep) + (2 * np + nf + ep))", NAISH),
    row("geometric-mean", "Geometric mean", "(ef * np - nf * ep) / sqrt((ef + ep) * (np + nf) * (ef + nf) * (ep + np))", NAISH),
    row("goodman", "Goodman", "(2 * ef - nf - ep) / (2 * ef + nf + ep)", NAISH),
    row("gp02", "GP02", "2 * (ef + sqrt(np)) + sqrt(ep)", YOO),
    row("gp03", "GP03", "sqrt(abs(ef^2 - sqrt(ep)))", YOO),
    row("gp19", "GP19", "ef * sqrt(abs(ep - ef + nf - np))", YOO),
    row("hamann", "Hamann", "(ef + np - nf - ep) / (ef + nf + ep + np)", NAISH),
    row("hamming", "Hamming", "ef + np", NAISH),
    row("harmonic-mean", "Harmonic mean", "(ef * np - nf * ep) * ((ef + ep) * (np + nf) + (ef + nf) * (ep + np)) / ((ef + ep) * (np + nf) * (ef + nf) * (ep + np))", NAISH),
    row("kulczynski1", "Kulczynski1", "ef / (nf + ep)", NAISH).unbounded(),
    row("kulczynski2", "Kulczynski2", "(ef / (ef + nf) + ef / (ef + ep)) / 2", NAISH),
    row("m1", "M1", "(ef + np) / (nf + ep)", NAISH).unbounded(),
    row("m2", "M2", "ef / (ef + np + 2 * (nf + ep))", NAISH),
    row("ochiai2", "Ochiai2", "ef * np / sqrt((ef + ep) * (np + nf) * (ef + nf) * (ep + np))", NAISH),
    row("op1", "Op1 (Naish1)", "if(nf > 0, -1, np)", NAISH),
    row("op2", "Op2 (Naish2)", "ef - ep / (ep + np + 1)", NAISH),
    row("overlap", "Overlap", "ef / min(ef, nf, ep)", NAISH).unbounded(),
    row("rogers-tanimoto", "Rogers-Tanimoto", "(ef + np) / (ef + np + 2 * (nf + ep))", NAISH),
    row("rogot1", "Rogot1", "(ef / (2 * ef + nf + ep) + np / (2 * np + nf + ep)) / 2", NAISH),
    row("rogot2", "Rogot2", "(ef / (ef + ep) + ef / (ef + nf) + np / (np + ep) + np / (np + nf)) / 4", NAISH),
    row("scott", "Scott", "(4 * (ef * np - nf * ep) - (nf - ep)^2) / ((2 * ef + nf + ep) * (2 * np + nf + ep))", NAISH),
    row("simple-matching", "Simple matching", "(ef + np) / (ef + nf + ep + np)", NAISH),
    row("sokal", "Sokal", "2 * (ef + np) / (2 * (ef + np) + nf + ep)", NAISH),
    row("wong1", "Wong1", "ef", NAISH),
    row("wong2", "Wong2", "ef - ep", NAISH),
    row("wong3", "Wong3", "ef - if(ep <= 2, ep, if(ep <= 10, 2 + 0.1 * (ep - 2), 2.8 + 0.001 * (ep - 10)))", NAISH),
    row("zoltar", "Zoltar", "ef / (ef + nf + ep + 10000 * nf * ep / ef)", NAISH),
];
