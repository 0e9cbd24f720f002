use super::{Assignment, Marking, Roster, Status, marks_csv};
use crate::run::Run;
use crate::spec::Spec;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

const A: &str = "https://x.test/#v=1&env=a&fp=00000000-000000000000000a";
const B: &str = "https://x.test/#v=1&env=b&fp=00000000-000000000000000b";

fn read(text: &str) -> crate::error::Result<Roster> {
    Roster::read(&text.replace("<A>", A).replace("<B>", B))
}

/// Each name, with its link, "!" for a refusal, or nothing.
fn listed(text: &str) -> Vec<(String, String)> {
    let entries = read(text).unwrap_or_else(|error| panic!("{text}: {error}")).entries.into_iter();
    let link = |link: crate::error::Result<String>| link.unwrap_or("!".to_owned());
    entries.map(|entry| (entry.name, entry.link.map(link).unwrap_or_default())).collect()
}

fn owned(rows: &[(&str, &str)]) -> Vec<(String, String)> {
    rows.iter().map(|(name, link)| ((*name).to_owned(), (*link).to_owned())).collect()
}

#[test]
fn lists_are_read_as_people_and_course_sites_write_them() {
    for text in [
        "Ann Lee,<A>\nBo Öz,<B>",
        "Ann Lee <A>\r\n\r\nBo Öz: <B>\r\n",
        "Ann Lee - <A>\rBo Öz\t<B>",
        "Ann Lee\n<A>\n\nBo Öz\n<B>\n",
        "<A>;Ann Lee\n;\n<B>;Bo Öz",
        "Name link\nAnn Lee <<A>>\nBo Öz (<B>)",
        "sep=;\nWeek 3;;\n\nFirst name;Surname;Abgabe\nAnn;Lee;<A>\nBo;Öz;<B>",
        "\u{feff}\"Student\", \"URL\"\n\"Ann Lee\", \"<A>\"\n\"Bo Öz\", \"<B>\"",
        "17\t2026-03-01 10:00\tann@x.test\tAnn\tLee\t<A>\n18\t2026-03-02 11:00\tbo@x.test\tBo\tÖz\t<B>",
        "Identifier,Full name,File name,Online text\n\
         Participant 1,Ann Lee,a,\"<p>Mine:</p>\n<p><a href=\"\"<A>\"\"><A></a></p>\"\n\
         Participant 2,Bo Öz,b,\"=HYPERLINK(\"\"<B>\"\",\"\"run\"\")\"",
        "Name,Task,Link\nAnn Lee,#env=cartpole,<A>\nName,Task,Link\nBo Öz,#env=cartpole,<B>",
        "name,link\n\"Ann Lee,<A>\n\"Bo Öz\",<B>",
        "Last name,First name,Full name,Question,Response\n\
         Lee,Ann,Ann Lee,Open #env=lqr and paste,<p><A>&nbsp;<br></p>\n\
         Öz,Bo,Bo Öz,Open #env=lqr and paste,<B>",
        "name,id,Open #env=lqr and paste\nAnn Lee,1,<A>\nBo Öz,2,<B>",
        "Ann Lee\n<A>\nBo Öz\n<B> (sorry it is late)",
        "Name,Answer\nAnn Lee,My link: <A>\nBo Öz,Mine is <B>",
        "时间,学生,作业\n2026-03-01 10:00,Ann Lee,<A>\n2026-03-02 11:00,Bo Öz,<B>",
        "name,link\nAnn, Lee,<A>\nBo Öz,here you are: <B> thanks",
        "```csv\nname,link\nAnn Lee,<A>\nBo Öz,<B>\n```\n",
        "Week 3 homework\nAnn Lee\n<A>\nthanks!\nBo Öz\nMy link: <B>",
        "Ann Lee <A>\nBo Öz\n<B>",
        "Ann Lee\n<A> (sorry, late)\nBo Öz\n<B>",
        "ID,Completion time,Email,Name,Name2,Your link\n\
         1,3/1/26 10:00,anonymous,,Ann Lee,<A>\n2,3/1/26 11:00,anonymous,,Bo Öz,<B>",
        "ID,Completion time,Name,Your name,Link\n1,3/1/26,Ann Lee,ann,<A>\n2,3/1/26,,Bo Öz,<B>",
        "Name,Name of partner,Teacher name,Link\nAnn Lee,Bo Öz,Cy,<A>\nBo Öz,Ann Lee,Cy,<B>",
        "Name,First try,Link\nAnn Lee,<B>,<A>\nBo Öz,<A>,<B>",
        "Name,Link,Comment\nAnn Lee,,<A>\nBo Öz,<B>,fine",
        "Notes\n\x0c\nName\tLink\nAnn Lee\t<A>\n\x0c\nLink,Name\n<B>,Bo Öz",
        "~~~\nAnn Lee <A>\nBo Öz <B>\n~~~",
    ] {
        assert_eq!(listed(text), owned(&[("Ann Lee", A), ("Bo Öz", B)]), "{text}");
    }
}

#[test]
fn nobody_is_lost_for_lack_of_a_link() {
    let text = "Al,\nAnn,link to follow\nBo,<B>\nCy,https://x.test/\nDi,<A> <B>\nEd";
    let wanted = [("Al", ""), ("Ann", ""), ("Bo", B), ("Cy", "!"), ("Di", "!"), ("Ed", "")];
    assert_eq!(listed(text), owned(&wanted));
    let quiz = "Name,Task,Link\nStudent A,#env=lqr,<A>\nAl,#env=lqr,\nBo,#env=lqr,<B>";
    assert_eq!(listed(quiz), owned(&[("Student A", A), ("Al", ""), ("Bo", B)]));
    let form = "Timestamp,Email Address,Paste it here\n1/2/2026 15:04,al@x.test,<A>";
    assert_eq!(listed(form), owned(&[("al@x.test", A)]));
    for text in ["Lee, Ann <A>", "<A> Lee, Ann"] {
        assert_eq!(listed(text), owned(&[("Lee, Ann", A)]));
    }
    assert_eq!(listed("s17\nAl\n<A>;Bo"), owned(&[("s17", ""), ("Al", ""), ("Bo", A)]));
}

#[test]
fn nobody_gets_anothers_link() {
    let roster = "Ada\n<A>\nDev\n<A>\nBob\nCleo <B>";
    assert_eq!(listed(roster), owned(&[("Ada", A), ("Dev", A), ("Bob", ""), ("Cleo", B)]));
    assert!(read(roster).unwrap().cautions[0].contains("Check that each link"));
    let worded = "Bob\nThomas Link <A>\nMine Yılmaz\n<B>";
    assert_eq!(listed(worded), owned(&[("Bob", ""), ("Thomas Link", A), ("Mine Yılmaz", B)]));
    let blank = "Name,Link\nAda,\n,<A>\n,<B>";
    assert_eq!(listed(blank), owned(&[("Ada", ""), ("", A), ("", B)]));
    assert_eq!(read(blank).unwrap().cautions, ["Row 2 has no name, nor have 1 more."]);
}

#[test]
fn a_list_with_two_readings_is_refused() {
    for text in [
        "<A>\nAda\n<B>\nBob",
        "Week 3\n<A>\nAda\n<B>\nBob",
        "Physics\n\n<A>\nAda\n\n<B>\nBob",
        "Ada\nsorry it is late\n<A>\nBob\n<B>",
        "Ada\nIll on monday\n<A>\nBob\n<B>\nCleo\n<A>",
        "Ada <A>\nBob\n<B>\nCleo\nDev <A>\nEve <B>",
        "Ada\n<A>\nBob\n<B> Cleo",
        "Ada <A>\nBob\nMine <B>",
        "Name,Link,Name,Link\nAda,<A>,Bob,<B>\nCleo,<B>,Dev,<A>",
    ] {
        let refusal = read(text).err().unwrap_or_else(|| panic!("{text}")).to_string();
        assert!(refusal.contains("ambiguous"), "{text}: {refusal}");
    }
}

#[test]
fn a_wrapped_link_is_one_row_and_a_name_is_no_part_of_a_cut_one() {
    for width in 24..A.len() {
        let lines: Vec<_> = A.as_bytes().chunks(width).map(String::from_utf8_lossy).collect();
        let text = format!("Ada\n{}\nBob\n<B>", lines.join("\n"));
        assert_eq!(listed(&text), owned(&[("Ada", A), ("Bob", B)]), "{width}");
    }
    let cut = &A[..A.len() - 3];
    assert_eq!(listed(&format!("{cut} Abe Decker")), owned(&[("Abe Decker", cut)]));
    for name in ["Abe Decker", "abe decker", "Ada"] {
        assert_eq!(listed(&format!("Cy {cut}\n{name} <B>")), owned(&[("Cy", cut), (name, B)]));
    }
}

#[test]
fn two_thousand_students_fit_under_a_header_or_on_two_lines_each() {
    for text in ["Name,Link\n".to_owned() + &"Ann,<A>\n".repeat(2000), "Ann\n<A>\n".repeat(2000)] {
        assert_eq!(listed(&text).len(), 2000);
    }
}

#[test]
fn what_is_no_list_is_refused() {
    let many = format!("Ann,{A}\n").repeat(2001);
    for (text, cause) in [("", "no evotab link"), (&many, "over 2000 students")] {
        assert!(read(text).err().unwrap().to_string().contains(cause), "{cause}");
    }
}

const QUICK: &str = "env=CartPole&algo=es&iterations=4&population=8&test=8&validation=2";

fn link(more: &str) -> String {
    Run::new(format!("{QUICK}&{more}").parse().unwrap(), 1).finish().link
}

fn marked(assignment: &str, list: &str) -> Marking {
    let assignment = Assignment::new(&format!("{QUICK}&{assignment}")).unwrap();
    let mut marking = Marking::new(assignment, read(list).unwrap(), 1);
    while !marking.advance() {}
    marking
}

#[test]
fn a_link_survives_mail_and_a_redirect() {
    let whole = link("seed=1");
    let (start, end) = whole.split_at(whole.len() - 7);
    let encoded = whole.replace('=', "%3D").replace('&', "%26");
    let list = format!(
        "A,\"{start}\n{end}\"\nB,https://safe.test/?url=https%3A%2F%2Fx.test%2F%23{encoded}&data=5\n\
         C,{}\nD,{}\nE,{}",
        whole.replace('&', "&amp;"),
        whole.to_uppercase(),
        whole.replace("&para", "¶").replace('=', "&#61;")
    );
    let marks = marked("target=1", &list).marks();
    assert!(
        marks.iter().all(|mark| mark.passed) && marks[0].duplicates == [2, 3, 4, 5],
        "{marks:?}"
    );
}

#[test]
fn a_huge_run_holds_nobody_up() {
    let sealed = |more: &str| {
        let spec: Spec = format!("env=CartPole&test=8&{more}").parse().unwrap();
        spec.link(spec.iterations(), Default::default())
    };
    let (long, wide) =
        (sealed("iterations=1e7"), sealed("policy=mlp&hidden=256x256&episodes=1024"));
    let list = format!("Long,{long}\nWide,{wide}\nFine,{}", link("seed=1"));
    let marks = marked("budget=50000&target=1", &list).marks();
    assert_eq!(marks[0].rules_broken, ["over twice the budget"]);
    assert!(marks[1].status == Status::Unchecked && marks[1].note.contains("not trained"));
    assert_eq!(marks.iter().map(|mark| mark.passed).collect::<Vec<_>>(), [false, false, true]);
}

#[test]
fn only_what_the_assignment_frees_may_differ() {
    let list = format!("A,{}\nB,{}", link("sigma=0.3&seed=2"), link("policy=mlp&hidden=3&lr=0.1"));
    let broken = |rules: &str| {
        marked(rules, &list)
            .marks()
            .into_iter()
            .map(|mark| mark.rules_broken.join("; "))
            .collect::<Vec<_>>()
    };
    assert_eq!(broken("target=1"), ["", ""]);
    assert_eq!(broken("controls=sigma.policy"), ["seed is 2, not 0", "lr is 0.1, not 0.05"]);
    assert_eq!(broken("controls=all-method.seed"), ["", "policy is mlp, not linear"]);
    assert_eq!(broken("budget=3&unit=iterations"), ["over the budget"; 2]);
    assert_eq!(broken("budget=4&unit=iterations"), ["", ""]);
}

#[test]
fn the_run_that_was_handed_out_is_pointed_out() {
    let marks = marked("target=1", &format!("A,{}\nB,{}", link("seed=0"), link("seed=1"))).marks();
    assert!(marks[0].note.contains("handed out") && marks[1].note.is_empty());
}

#[test]
fn a_name_cannot_start_a_formula() {
    let marking =
        marked("target=1", &format!("name\tlink\n=SUM(A1)\t{0}\n@x;+y\t{0}", link("seed=1")));
    let csv = marks_csv(&marking.assignment, &marking.marks());
    assert!(csv.contains("\n1,'=SUM(A1),pass,") && csv.contains("\n2,\"'@x;'+y\",pass,"), "{csv}");
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(8), failure_persistence: None, ..Config::default() })]

    #[test]
    fn no_row_spoils_the_next(noise in "([a-c \",;\t|<>(#&é—]|env=|fp=|http|fp%3d){0,20}") {
        let rows = listed(&format!("Name,Link\nAl,<A>\n{noise}\nBo,<B>\nCy,<A>"));
        prop_assert_eq!(&rows[rows.len() - 2..], owned(&[("Bo", B), ("Cy", A)]));
    }
}
