//! The project's files, as the tracer looks for them. Nothing is read from disk: a file that the
//! request lacks is only noted, so that whoever has the project's folder can add it and ask again.

pub mod arrays;
pub mod cells;
pub mod dates;
pub mod gymnasium_models;
pub mod sheet;

use crate::heap::Table;
use evotab_tape::project::{
    ARGUMENTS, DATA, File, UNREAD, code_files, files, is_asset, is_data, is_model, normalised,
};
use ruff_python_ast::Stmt;
use ruff_text_size::Ranged;
use std::collections::BTreeSet;

/// `__file__` begins with this, as if it were the project's folder.
pub const ROOT: &str = "/project";
const MOST_WANTED: usize = 2000;
const MOST_SEARCHED: usize = 32;

/// A module's path without `.py`, or a package's folder.
#[derive(Clone, Debug, PartialEq)]
pub struct Place(String);

fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |it| it.0)
}

/// `np.save` adds an ending to a name that has none.
fn stem_of(path: &str) -> &str {
    path.rsplit(['/', '\\'])
        .next()
        .unwrap_or_default()
        .trim_end_matches(".npy")
        .trim_end_matches(".npz")
}

fn within(folder: &str, path: &str) -> String {
    [folder, path].join("/").trim_matches('/').to_owned()
}

impl Place {
    pub fn name(&self) -> &str {
        self.0.rsplit('/').next().unwrap_or_default()
    }

    pub fn dotted(&self) -> String {
        self.0.replace('/', ".")
    }

    pub fn package(&self) -> Option<Self> {
        self.0.rsplit_once('/').map(|it| Self(it.0.to_owned()))
    }

    pub fn inner(&self, name: &str) -> Self {
        Self(within(&self.0, &name.replace('.', "/")))
    }

    fn of_file(path: &str) -> Self {
        let stem = path.rsplit_once('.').map_or(path, |it| it.0);
        Self(stem.strip_suffix("/__init__").unwrap_or(stem).to_owned())
    }
}

pub struct Project<'a> {
    files: Vec<File<'a>>,
    /// The place and the statements of each of the first files, which are the code.
    code: Vec<(Place, &'a [Stmt])>,
    modules: Vec<(Place, Table)>,
    /// The folders that the code has put at the start of `sys.path`, and those at its end.
    searched: [Vec<String>; 2],
    /// The names of the files that the code may have written, which are no longer as they were given.
    written: Vec<String>,
    /// Whether the code has gone to a folder from which its paths cannot be followed.
    has_moved: bool,
    /// Modules that were first imported inside a function. The next attempt loads them in advance.
    pub late_imports: Vec<Place>,
    /// The files that were imported or read, by their indices.
    pub opened: BTreeSet<usize>,
    /// The paths that were looked for in vain.
    pub wanted: Vec<String>,
}

impl<'a> Project<'a> {
    pub fn new(source: &'a str, statements: &'a [Stmt]) -> Self {
        let before = |at: usize| statements.partition_point(|it| it.start().to_usize() < at);
        let code = code_files(source).into_iter().map(|File { path, text, start }| {
            let place = Place::of_file(if path.is_empty() { "environment" } else { path });
            (place, &statements[before(start)..before(start + text.len())])
        });
        let (modules, searched, written, has_moved, late_imports, opened, wanted) =
            Default::default();
        let (files, code) = (files(source), code.collect());
        Self { files, code, modules, searched, written, has_moved, late_imports, opened, wanted }
    }

    pub fn main(&self) -> (Place, &'a [Stmt]) {
        self.code[0].clone()
    }

    pub fn is_main(&self, place: &Place) -> bool {
        self.code[0].0 == *place
    }

    pub fn arguments(&self) -> Option<Place> {
        Some(Place::of_file(ARGUMENTS)).filter(|it| self.index_of(it).is_some())
    }

    pub fn place_of(&self, table: Table) -> Option<&Place> {
        self.modules.iter().find(|it| it.1 == table).map(|it| &it.0)
    }

    pub fn loaded(&self, place: &Place) -> Option<Table> {
        self.modules.iter().find(|it| it.0 == *place).map(|it| it.1)
    }

    /// The global variables of each module that has been imported.
    pub fn tables(&self) -> Vec<Table> {
        self.modules.iter().map(|it| it.1).collect()
    }

    fn index_of(&self, place: &Place) -> Option<usize> {
        // A package goes before a module of its name, and comes after it among the files.
        self.code
            .iter()
            .rposition(|it| it.0 == *place)
            .map(|it| if self.is_main(place) { 0 } else { it })
    }

    pub fn path_of(&self, place: &Place) -> Option<&'a str> {
        self.index_of(place).map(|it| self.files[it].path)
    }

    pub fn file_name(&self, place: &Place) -> String {
        let path = self.path_of(place).filter(|it| !it.is_empty());
        format!("{ROOT}/{}", path.unwrap_or("environment.py"))
    }

    /// A folder without an `__init__.py` is a package with no statements.
    pub fn open_module(&mut self, place: &Place, table: Table) -> &'a [Stmt] {
        self.modules.push((place.clone(), table));
        self.opened.extend(self.index_of(place));
        self.index_of(place).map_or(&[], |it| self.code[it].1)
    }

    fn want(&mut self, path: String) {
        if self.wanted.len() < MOST_WANTED && !self.wanted.contains(&path) {
            self.wanted.push(path);
        }
    }

    pub fn has_module(&mut self, place: &Place) -> bool {
        self.want(within(&place.0, "__init__.py"));
        if self.index_of(place).is_some() {
            return true;
        }
        self.want(format!("{}.py", place.0));
        let folder = format!("{}/", place.0);
        place.0.is_empty() || self.code.iter().any(|it| it.0.0.starts_with(&folder))
    }

    /// Python could be started beside the environment's file, or in any folder above it.
    fn starting_folders(&self) -> Vec<String> {
        let above = |it: &&'a str| (!it.is_empty()).then(|| folder_of(it));
        let folders = std::iter::successors(Some(folder_of(self.files[0].path)), above);
        folders.map(str::to_owned).collect()
    }

    /// Finds what `importer` means by this name, after `level` dots.
    pub fn find_module(&mut self, importer: &Place, level: u32, name: &str) -> Option<Place> {
        let beside = folder_of(self.path_of(importer).unwrap_or_default()).to_owned();
        let folders = if level > 0 {
            vec![normalised(&within(&beside, &"../".repeat(level as usize - 1)))?]
        } else {
            let mut own = self.starting_folders();
            // Python looks inside a package only if a script is started there.
            own.sort_by_key(|it| self.index_of(&Place(it.clone())).is_some());
            [self.searched[0].clone(), own, self.searched[1].clone(), vec![beside]].concat()
        };
        let places: Vec<Place> = folders.into_iter().map(|it| Place(it).inner(name)).collect();
        let with_file = places.iter().find(|it| self.has_module(it) && self.index_of(it).is_some());
        with_file.or_else(|| places.iter().find(|it| self.has_module(it))).cloned()
    }

    /// Gives the paths from the project's folder that a path in the code may mean.
    fn meanings(&self, path: &str) -> Vec<String> {
        match path.strip_prefix(ROOT).filter(|it| it.is_empty() || it.starts_with('/')) {
            Some(rest) => vec![rest.trim_start_matches('/').to_owned()],
            None if normalised(&format!("{}{path}", "a/".repeat(64))).is_none() => Vec::new(),
            None if path.starts_with(['/', '\\', '~']) => Vec::new(),
            None => self.starting_folders().iter().map(|it| within(it, path)).collect(),
        }
    }

    /// Adds a folder to those that imports search, and gives whether the project has code there.
    pub fn search_in(&mut self, folder: &str, is_first: bool) -> bool {
        let found: Vec<String> =
            self.meanings(folder).iter().filter_map(|it| normalised(it)).collect();
        let holds_code = |folder: &String| self.code.iter().any(|it| it.0.0.starts_with(folder));
        let is_used = self.code.len() > 1 && found.iter().any(holds_code);
        let searched = &mut self.searched[usize::from(!is_first)];
        let place = if is_first { 0 } else { searched.len() };
        searched.splice(place..place, found);
        searched.truncate(MOST_SEARCHED);
        is_used
    }

    pub fn note_written(&mut self, path: &str) {
        self.written.extend((self.written.len() < MOST_WANTED).then(|| stem_of(path).to_owned()));
    }

    pub fn note_move(&mut self, folder: &str) {
        let (starts, meanings) = (self.starting_folders(), self.meanings(folder));
        self.has_moved |=
            !meanings.iter().filter_map(|it| normalised(it)).any(|it| starts.contains(&it));
    }

    /// Finds a file of data, or says why the project has none there.
    pub fn open_data(&mut self, path: &str) -> Result<(usize, File<'a>), String> {
        let shown = path.strip_prefix(ROOT).map_or(path, |it| it.trim_start_matches('/'));
        let mut meanings = self.meanings(path);
        meanings.retain(|it| normalised(it).is_some());
        if meanings.is_empty() {
            return Err(format!(
                "{shown} is an absolute path or is outside the project's folder, and a run reads neither. Put the \
                 file in that folder, and give its path from there. That folder is the environment's \
                 own, unless one above it has .git, pyproject.toml or requirements.txt."
            ));
        }
        if !is_data(path) && !is_model(path) {
            let endings = DATA.map(|it| format!(".{it}")).join(", ");
            return Err(format!("{shown} is not read. A file of data ends in one of {endings}."));
        }
        if self.written.iter().any(|it| it == stem_of(path)) {
            return Err(format!(
                "The code writes {shown} itself, and a run writes nothing. Use its values directly."
            ));
        }
        if self.has_moved && !path.starts_with(ROOT) {
            return Err(format!(
                "os.chdir is not followed. Give the whole path of {shown} from the project's folder."
            ));
        }
        self.open_first(meanings).unwrap_or_else(|| {
            Err(format!(
                "The project has no file {shown}. Put it in the project's folder, or drop it on the page too."
            ))
        })
    }

    /// Gives `None` if the project has a file at none of these paths.
    fn open_first(&mut self, paths: Vec<String>) -> Option<Result<(usize, File<'a>), String>> {
        for path in paths {
            let plain = normalised(&path).unwrap_or_default();
            if let Some(index) = self.files.iter().position(|it| it.path == plain) {
                if let Some(why) = self.files[index].text.strip_prefix(UNREAD) {
                    return Some(Err(why.to_owned()));
                }
                self.opened.insert(index);
                return Some(Ok((index, self.files[index])));
            }
            self.want(path);
        }
        None
    }

    /// Finds one of a robot's files. A path that starts with `/project/` is from the project's folder.
    pub fn open_robots_file(&mut self, path: &str) -> Option<Result<(usize, File<'a>), String>> {
        let meanings = self.meanings(path);
        if meanings.iter().all(|it| normalised(it).is_none()) {
            // A front end may then start the project at a folder further up.
            meanings.into_iter().for_each(|it| self.want(it));
            let path = path.strip_prefix(ROOT).map_or(path, |it| it.trim_start_matches('/'));
            return Some(Err(format!(
                "{path} is an absolute path or is outside the project's folder, and a run reads neither. Put \
                 the file in that folder, and give its path from there."
            )));
        }
        if !is_model(path) && !is_asset(path) {
            return Some(Err("A model ends in .xml or .mjcf, a mesh in .stl or .obj, and a height field in .png.".into()));
        }
        self.open_first(meanings)
    }

    /// The text of all the project's code.
    pub fn code_texts(&self) -> impl Iterator<Item = &'a str> {
        self.files[..self.code.len()].iter().map(|it| it.text)
    }
}
