//! The papers that methods come from, as citations and as BibTeX.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Venue {
    Arxiv(&'static str),
    Conference(&'static str),
    Journal(&'static str),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Paper {
    /// As BibTeX has them: "Surname, Given and Surname, Given".
    pub authors: &'static str,
    pub year: u16,
    pub title: &'static str,
    pub venue: Venue,
    /// It leads to a free copy, where there is one.
    pub doi: &'static str,
}

pub const NEURIPS: Venue = Venue::Conference("Advances in Neural Information Processing Systems");
pub(crate) const ICML: Venue = Venue::Conference("International Conference on Machine Learning");
pub(crate) const ICLR: Venue =
    Venue::Conference("International Conference on Learning Representations");
pub(crate) const GECCO: Venue =
    Venue::Conference("Genetic and Evolutionary Computation Conference");
pub(crate) const PPSN: Venue = Venue::Conference("Parallel Problem Solving from Nature");

impl Paper {
    fn surnames(&self) -> Vec<&'static str> {
        self.authors.split(" and ").filter_map(|name| name.split(',').next()).collect()
    }

    /// The short citation, such as "Mouret and Clune, 2015".
    pub fn cited(&self) -> String {
        let (names, year) = (self.surnames(), self.year);
        match names.len() {
            ..=2 => format!("{}, {year}", names.join(" and ")),
            _ => format!("{} et al., {year}", names[0]),
        }
    }

    pub fn address(&self) -> String {
        format!("https://doi.org/{}", self.doi)
    }

    pub fn bibtex(&self) -> String {
        let Self { authors, year, title, venue, .. } = self;
        let (kind, field, before, place) = match venue {
            Venue::Arxiv(number) => ("article", "journal", "arXiv preprint arXiv:", number),
            Venue::Conference(name) => ("inproceedings", "booktitle", "", name),
            Venue::Journal(name) => ("article", "journal", "", name),
        };
        let key = self.surnames()[0].to_ascii_lowercase().replace('-', "");
        // The inner braces keep the title's capitals, as in CMA-ES.
        format!(
            "@{kind}{{{key}{year},\n  author = {{{authors}}},\n  title = {{{{{title}}}}},\n  \
             {field} = {{{before}{place}}},\n  year = {{{year}}}\n}}\n"
        )
    }
}
