//! Reading class lists. Nothing is trained here.

use super::{ColumnChoice, Roster};
use evotab_text::error::Result;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

const A: &str = "https://x.test/#v=1&env=a&fp=00000000-000000000000000a";
const B: &str = "https://x.test/#v=2&env=b&fp=00000000-000000000000000b";

/// Each name, with its link, "!" for one that cannot be used, or nothing.
fn read(text: &str, choice: &ColumnChoice) -> Result<Vec<(String, String)>> {
    let entries = Roster::read(&text.replace("<A>", A).replace("<B>", B), choice)?.entries;
    let link = |link: Result<String>| link.unwrap_or("!".to_owned());
    Ok(entries.into_iter().map(|it| (it.name, it.link.map(link).unwrap_or_default())).collect())
}

#[track_caller]
fn assert_read(text: &str, choice: &ColumnChoice, wanted: &[(&str, &str)]) {
    let rows = read(text, choice).unwrap_or_else(|error| panic!("{text}: {error}"));
    let rows: Vec<(&str, &str)> = rows.iter().map(|(name, link)| (&**name, &**link)).collect();
    assert_eq!(rows, wanted, "{text}");
}

fn choice(names: &[&str], link: Option<&str>, header_rows: Option<usize>) -> ColumnChoice {
    let names = names.iter().map(|it| (*it).to_owned()).collect();
    ColumnChoice { names, link: link.map(str::to_owned), header_rows }
}

#[test]
fn lists_are_read_as_people_and_course_sites_write_them() {
    for text in [
        "Ann Lee,<A>\nBo Öz,<B>",
        "Ann Lee <A>\r\n\r\nBo Öz: <B>\r\n",
        "Ann Lee - <A>\rBo Öz\t<B>",
        "Ann Lee <A> (sorry, late)\n<B> Bo Öz",
        "<A>;Ann Lee\n;\n<B>;Bo Öz",
        "Name link\nAnn Lee <<A>>\nBo Öz (<B>)",
        "Nom;Lien\nAnn Lee;<A>\nBo Öz;<B>",
        "Week 3,\n,\nStudent Name,Submission URL\nAnn Lee,<A>\n,\nBo Öz,<B>",
        "sep=;\nWeek 3;;\n\nFirst name;Surname;Abgabe\nAnn;Lee;<A>\nBo;Öz;<B>",
        "Vorname;Name;Abgabe\nAnn;Lee;<A>\nBo;Öz;<B>",
        "\u{feff}\"Student\", \"URL\"\n\"Ann Lee\", \"<A>\"\n\"Bo Öz\", \"<B>\"",
        "17\t2026-03-01 10:00\tann@x.test\tAnn\tLee\t<A>\n18\t2026-03-02 11:00\tbo@x.test\tBo\tÖz\t<B>",
        "Identifier,Full name,File name,Online text\n\
         Participant 1,Ann Lee,a,\"<p>Mine:</p>\n<p><a href=\"\"<A>\"\"><A></a></p>\"\n\
         Participant 2,Bo Öz,b,\"=HYPERLINK(\"\"<B>\"\",\"\"run\"\")\"",
        "Name,Comment,Link\nAnn Lee,\"Late,\nsorry\",<A>\nBo Öz,a;b,\"Hello,\nhere it is, <B>\"",
        "Name,Task,Link\nAnn Lee,#env=cartpole,<A>\nName,Task,Link\nBo Öz,#env=cartpole,<B>",
        "Last name,First name,Full name,Question,Response\n\
         Lee,Ann,Ann Lee,Open #env=lqr and paste,<p><A>&nbsp;<br></p>\n\
         Öz,Bo,Bo Öz,Open #env=lqr and paste,<B>",
        "name,id,Open #env=lqr and paste\nAnn Lee,1,<A>\nBo Öz,2,<B>",
        "Name,Answer\nAnn Lee,My link: <A>\nBo Öz,Mine is <B>",
        "时间,学生,作业\n2026-03-01 10:00,Ann Lee,<A>\n2026-03-02 11:00,Bo Öz,<B>",
        "name,link\nAnn, Lee,<A>\nBo Öz,here you are: <B> thanks",
        "```csv\nname,link\nAnn Lee,<A>\nBo Öz,<B>\n```\n",
        "| Name | Link |\n|---|---|\n| Ann Lee | <A> |\n| Bo Öz | <B> |",
        "ID,Completion time,Email,Name,Name2,Your link\n\
         1,3/1/26 10:00,anonymous,,Ann Lee,<A>\n2,3/1/26 11:00,anonymous,,Bo Öz,<B>",
        "Name of partner,Name,Link\nBo Öz,Ann Lee,<A>\nAnn Lee,Bo Öz,<B>",
        "Notes\n\x0c\nName\tLink\nAnn Lee\t<A>\n\x0c\nLink,Name\n<B>,Bo Öz",
    ] {
        assert_read(text, &ColumnChoice::default(), &[("Ann Lee", A), ("Bo Öz", B)]);
    }
}

#[test]
fn nobody_is_lost_for_lack_of_a_link() {
    let usual = &ColumnChoice::default();
    let text = "Al,\nAnn,link to follow\nBo,<B>\nCy,https://x.test/\nDi,<A> <B>\nEd";
    let wanted = [("Al", ""), ("Ann", ""), ("Bo", B), ("Cy", "!"), ("Di", "!"), ("Ed", "")];
    assert_read(text, usual, &wanted);
    assert_read("Al Fox,Absent\nBo Öz,<B>", usual, &[("Al Fox", ""), ("Bo Öz", B)]);
    assert_read("Al\nLee, Ann <A>", usual, &[("Al", ""), ("Lee, Ann", A)]);
    assert_read("Name,Task,Link\nAl,#env=lqr,\nBo,#env=lqr,<B>", usual, &[("Al", ""), ("Bo", B)]);
    let form = "Timestamp,Email Address,Paste it here\n1/2/2026 15:04,al@x.test,<A>";
    assert_read(form, usual, &[("al@x.test", A)]);
    let twins = "First name,Last name,Link\nAl,Lee,\nBo,Lee,<B>";
    assert_read(twins, usual, &[("Al Lee", ""), ("Bo Lee", B)]);
    assert_read("<A>\n<B>", usual, &[("", A), ("", B)]);
}

#[test]
fn a_cut_link_does_not_take_the_next_row_or_another_link() {
    let (cut, usual) = (&A[..26], &ColumnChoice::default());
    for next in
        ["bartholomew.featherstonehaugh@students.x.test", "0123456789abcdef0123456789abcdef"]
    {
        for gap in [",", " ", "\t"] {
            let text = format!("Al{gap}{cut}\n{next}{gap}<B>");
            assert_read(&text, usual, &[("Al", cut), (next, B)]);
        }
    }
    assert_read(&format!("Al {cut} Bo <B>"), usual, &[("Al", "!")]);
}

#[test]
fn what_is_not_one_student_on_each_row_is_refused_with_what_to_do() {
    let many = "Ann,<A>\n".repeat(2001);
    let wrapped = format!("Al {}\n{}\nBo <B>", &A[..25], &A[25..]);
    for (text, cause) in [
        ("Ada\n<A>\nBob\n<B>", "below \"Ada\" has no name on its row. Put each student on one row"),
        ("<A>\nAda\n<B>\nBob", "above \"Ada\" has no name"),
        ("Ada\n<A>\nBob\n<B>\nCleo", "has no name"),
        ("Name,Link\nAda,\n,<A>\n,<B>", "has no name"),
        (&wrapped, "below \"Al\" has no name"),
        ("Name,Link,Name,Link\nAda,<A>,Bob,<B>\nCleo,<B>,Dev,<A>", "choose the column of links"),
        ("Name,Link,Partner\nAda,<A>,\nAl,,<A>", "columns 2 (\"Link\") and 3 (\"Partner\")"),
        ("name,link\n\"Al,\n\"Bo,<B>", "quotation mark"),
        ("name,link\nAl,\"\nBo,<B>\nCy,\"", "quotation mark"),
        ("", "no evotab link"),
        (&many, "over 2000 students"),
    ] {
        let refusal = read(text, &ColumnChoice::default()).expect_err(text).to_string();
        assert!(refusal.contains(cause), "{text}: {refusal}");
    }
    let most = "Name,Link\n".to_owned() + &"Ann,<A>\n".repeat(2000);
    assert_eq!(read(&most, &ColumnChoice::default()).unwrap().len(), 2000);
}

#[test]
fn the_teacher_can_choose_the_columns_and_the_first_student() {
    let text = "ID,Pupil,Draft,Final\n7,Ann,<B>,<A>\n8,Bo,<A>,";
    assert_read(text, &choice(&[], Some("final"), None), &[("Ann", A), ("Bo", "")]);
    assert_read(text, &choice(&["Pupil", "1"], Some("3"), None), &[("Ann 7", B), ("Bo 8", A)]);
    assert_read("Week 3\nAl <A>", &choice(&[], None, Some(1)), &[("Al", A)]);
    assert_read("Al,Sick\nBo,<B>", &choice(&[], None, Some(0)), &[("Al", ""), ("Bo", B)]);
    for (wrong, cause) in [
        (choice(&["Nom"], None, None), "no column \"Nom\""),
        (choice(&[], Some("0"), None), "from 1 to 4"),
        (choice(&[], Some("ID"), None), "No student has a link in column 1"),
        (choice(&["4"], Some("4"), None), "different columns"),
        (choice(&[], None, Some(9)), "fewer rows of headings"),
    ] {
        let refusal = read(text, &wrong).unwrap_err().to_string();
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[derive(Clone, Debug)]
enum Answer {
    Whole,
    /// So many characters are left.
    Cut(usize),
    Remark(&'static str),
}

fn answer() -> impl Strategy<Value = Answer> {
    let remarks = prop::sample::select(&["", "", "absent", "-", "Late, sorry"][..]);
    prop_oneof![
        Just(Answer::Whole),
        (8..100_usize).prop_map(Answer::Cut),
        remarks.prop_map(Answer::Remark)
    ]
}

/// What a row starts with: a name, a long address, or an ID that could be part of a fingerprint.
const WHO: [&str; 5] = [
    "[A-ZÖ][a-zé]{1,8} (van |O')?[A-Z][a-f]{1,8}",
    "[A-Z][a-f]{2,8}, [A-Z][a-f]{2,8}",
    "[a-z]{8,20}\\.[a-z]{12,25}@students\\.university\\.test",
    "[0-9]{6,12}",
    "[0-9][0-9a-f]{7}-[0-9a-f]{8,30}",
];

fn class() -> impl Strategy<Value = Vec<(String, Answer)>> {
    let of_kind = |who| prop::collection::vec((who, answer()), 2..12);
    prop::sample::select(&WHO[..]).prop_flat_map(of_kind)
}

proptest! {
    #![proptest_config(Config {
        cases: 2000,
        rng_seed: RngSeed::Fixed(8),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn every_student_keeps_a_row_and_none_gets_anothers_link(
        mut class in class(),
        whole in any::<prop::sample::Index>(),
        separator in prop::sample::select(&b",;\t| "[..]),
        top in 0..3_usize,
        (is_link_first, has_ids, has_gaps) in any::<(bool, bool, bool)>(),
        ending in prop::sample::select(&["\n", "\r\n", "\r"][..]),
    ) {
        whole.get_mut(&mut class).1 = Answer::Whole;
        let is_table = separator != b' ';
        let line = |[who, id, link]: [&str; 3]| {
            let mut cells = if has_ids && is_table { vec![who, id, link] } else { vec![who, link] };
            cells.rotate_right(usize::from(is_link_first));
            let quote = |it: &&str| is_table && it.contains(char::from(separator));
            let cells = cells.iter().map(|it| if quote(it) { format!("\"{it}\"") } else { (*it).to_owned() });
            cells.collect::<Vec<_>>().join(&char::from(separator).to_string()) + ending
        };
        let headings = line(["Name", "ID", "Link"]);
        let mut text = [String::new(), headings.clone(), format!("Week 3{ending}{headings}")][top].clone();
        let mut wanted = Vec::new();
        for (at, (who, answer)) in class.iter().enumerate() {
            let version = 1 + at % 2;
            let link = format!("https://{at}.x.test/#v={version}&env=CartPole&seed={at}&sigma=0.1&fp={at:08x}-{at:016x}");
            let given = match *answer {
                Answer::Whole => &link,
                Answer::Cut(length) => &link[..length.min(link.len() - 1)],
                Answer::Remark(remark) => if is_table { remark } else { "" },
            };
            text += &line([who, &format!("2026{at:04}"), given]);
            if has_gaps && at % 3 == 0 {
                text += &line([""; 3]);
            }
            let found = if given.contains("#v=") { given } else if given.contains("://") { "!" } else { "" };
            wanted.push((who.clone(), found.to_owned()));
        }
        prop_assert_eq!(read(&text, &ColumnChoice::default()), Ok(wanted), "{}", text);
    }

    #[test]
    fn no_row_spoils_the_next(noise in "([a-c \",;\t|<>(#&é—]|env=|fp=|http|fp%3d){0,20}") {
        let text = format!("Name,Link\nAl,<A>\n{noise}\nBo,<B>\nCy,<A>");
        match read(&text, &ColumnChoice::default()) {
            Ok(rows) => {
                let last: Vec<_> = rows.iter().rev().take(2).map(|it| (&*it.0, &*it.1)).collect();
                prop_assert_eq!(last, [("Cy", A), ("Bo", B)]);
            }
            Err(_) => prop_assert!(noise.contains(['"', '=', '%'])),
        }
    }
}
