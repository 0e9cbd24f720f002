//! The papers that studies cite, beside those of their methods.

use evotab_core::method::paper::{NEURIPS, Paper, Venue};

pub(super) const AGARWAL: Paper = Paper {
    authors: "Agarwal, Rishabh and Schwarzer, Max and Castro, Pablo Samuel and Courville, Aaron and Bellemare, Marc G.",
    year: 2021,
    title: "Deep Reinforcement Learning at the Edge of the Statistical Precipice",
    venue: NEURIPS,
    doi: "10.48550/arXiv.2108.13264",
};
pub(super) const WILSON: Paper = Paper {
    authors: "Wilson, Edwin B.",
    year: 1927,
    title: "Probable Inference, the Law of Succession, and Statistical Inference",
    venue: Venue::Journal("Journal of the American Statistical Association"),
    doi: "10.1080/01621459.1927.10502953",
};
pub(super) const NEWCOMBE: Paper = Paper {
    authors: "Newcombe, Robert G.",
    year: 2006,
    title: "Confidence Intervals for an Effect Size Measure Based on the Mann-Whitney Statistic. Part 2: Asymptotic Methods and Evaluation",
    venue: Venue::Journal("Statistics in Medicine"),
    doi: "10.1002/sim.2324",
};
pub(super) const CULLY: Paper = Paper {
    authors: "Cully, Antoine and Clune, Jeff and Tarapore, Danesh and Mouret, Jean-Baptiste",
    year: 2015,
    title: "Robots That Can Adapt like Animals",
    venue: Venue::Journal("Nature"),
    doi: "10.1038/nature14422",
};
pub(super) const MANDLEKAR: Paper = Paper {
    authors: "Mandlekar, Ajay and Zhu, Yuke and Garg, Animesh and Fei-Fei, Li and Savarese, Silvio",
    year: 2017,
    title: "Adversarially Robust Policy Learning: Active Construction of Physically-Plausible Perturbations",
    venue: Venue::Conference("International Conference on Intelligent Robots and Systems"),
    doi: "10.1109/IROS.2017.8206245",
};
