//! A zip with files for each student, as Canvas, Blackboard and Moodle give it.

use super::{List, Zipped, tab_separated};
use html_escape::decode_html_entities;

#[derive(Default)]
struct Student {
    /// What the paths of all their files share.
    key: String,
    name: String,
    links: Vec<String>,
    has_unread_file: bool,
}

/// The key of the student whose file this is, and their name as far as the path has it.
pub(super) fn owner(path: &str) -> Option<(String, String)> {
    let file = path.rsplit('/').next()?;
    // Blackboard: Assignment_user_attempt_2026-03-01-10-00-00.txt
    if let Some((start, time)) = file.split_once("_attempt_") {
        let time: String = time.chars().take(19).collect();
        return Some((format!("{start} {time}"), start.rsplit('_').next()?.to_owned()));
    }
    // Moodle: Ada Lovelace_123_assignsubmission_onlinetext
    if let Some((start, _)) = path.split_once("_assignsubmission_") {
        let key = start.rsplit('/').next()?;
        return Some((key.to_owned(), key.rsplit_once('_')?.0.to_owned()));
    }
    // Canvas: lovelaceada_LATE_123_text.html
    let mut parts = file.split('_').filter(|part| *part != "LATE");
    let (name, id, _) = (parts.next()?, parts.next()?, parts.next()?);
    let is_canvas = id.parse::<u64>().is_ok() && !name.contains(char::is_uppercase);
    is_canvas.then(|| (format!("{name} {id}"), name.to_owned()))
}

/// The whole name, in the page that the site itself writes for a student.
fn name_in(path: &str, page: &str) -> Option<String> {
    let name = if path.ends_with("_text.html") || path.ends_with("_link.html") {
        page.split_once("<title>")?.1.split_once("</title>")?.0.rsplit_once(": ")?.1
    } else {
        let is_receipt = path.rsplit_once("_attempt_")?.1.len() == "2026-03-01-10-00-00.txt".len();
        page.lines().next().filter(|_| is_receipt)?.split_once(": ")?.1.rsplit_once(" (")?.0
    };
    Some(name.trim().to_owned())
}

fn links_in(page: &str) -> impl Iterator<Item = String> {
    let words = page.split(|c: char| c.is_whitespace() || "\"'<>".contains(c));
    let is_link =
        |word: &&str| ["env=", "env%3d"].iter().any(|it| word.to_lowercase().contains(it));
    words.filter(is_link).map(str::to_owned)
}

pub(super) fn table(files: &Zipped, list: &mut List) -> String {
    let mut students: Vec<Student> = Vec::new();
    for (path, bytes) in files {
        let stem = path.rsplit_once('.').map_or(&**path, |(stem, _)| stem);
        let (key, name) = owner(path).unwrap_or_else(|| (path.clone(), stem.to_owned()));
        // The paths are sorted, so a student's files follow each other.
        if students.last().is_none_or(|last| last.key != key) {
            students.push(Student { key, name, ..Student::default() });
        }
        let Some(student) = students.last_mut() else { continue };
        let page = bytes.as_ref().filter(|_| !path.ends_with(".xlsx")).map(|it| list.decoded(it));
        student.has_unread_file |= page.is_none();
        let page =
            decode_html_entities(&page.unwrap_or_default().replace("<wbr>", "")).into_owned();
        student.name = name_in(path, &page).unwrap_or_else(|| student.name.clone());
        student.links.extend(links_in(&page));
    }
    let unread = students.iter().filter(|it| it.has_unread_file && it.links.is_empty());
    list.cautions.extend(unread.map(|student| {
        let name = student.name.replace(char::is_control, " ");
        format!("{name} handed in a file that is not text. Look for the link in it yourself.")
    }));
    let rows = students.into_iter().map(|student| [student.name, student.links.join(" ")]);
    tab_separated([["Name", "Link"].map(str::to_owned)].into_iter().chain(rows))
}
