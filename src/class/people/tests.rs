use super::teams;
use crate::download::{Entry, Person};
use crate::sheet::Member;

/// From `id/name/aliases/group`, of which the last fields may be left out.
fn member(text: &str) -> Member {
    let field = |index| text.split('/').nth(index).unwrap_or_default();
    Member {
        id: field(0).into(),
        name: field(1).into(),
        aliases: field(2).split_whitespace().map(Into::into).collect(),
        group: Some(field(3).to_owned()).filter(|group| !group.is_empty()),
    }
}

/// From `id/name/aliases`, with `+` before each partner.
fn entry(text: &str) -> Entry {
    let mut people = text.split('+').map(member);
    let Member { id, name, aliases, .. } = people.next().unwrap();
    let mut entry = Entry::default();
    (entry.id, entry.name, entry.aliases) = (id, name, aliases);
    entry.partners =
        people.map(|Member { id, name, aliases, .. }| Person { id, name, aliases }).collect();
    entry
}

/// Each team as `members: work`, and then the warnings. An empty roster stands for none.
fn matched(roster: &[&str], work: &[&str]) -> Vec<String> {
    let roster: Vec<Member> = roster.iter().copied().map(member).collect();
    let entries: Vec<Entry> = work.iter().copied().map(entry).collect();
    let mut warnings = Vec::new();
    let teams = teams(&entries, (!roster.is_empty()).then_some(&roster[..]), &mut warnings);
    let teams = teams.iter().map(|team| {
        let members = team.members.iter().map(|student| match student.name.as_str() {
            "" => student.id.clone(),
            name => format!("{} ({name})", student.id),
        });
        let work: String = team.work.iter().map(|entry| format!(" {}", entry.id)).collect();
        let off_roster = if team.is_off_roster { ", off the roster" } else { "" };
        format!("{}:{work}{off_roster}", members.collect::<Vec<_>>().join(", "))
    });
    teams.chain(warnings).collect()
}

fn folders(ids: &[&str]) -> Vec<String> {
    let mut entries = vec![Entry::default(); ids.len()];
    entries.iter_mut().zip(ids).for_each(|(entry, id)| entry.id = id.to_string());
    let teams = teams(&entries, None, &mut Vec::new());
    teams.iter().flat_map(|team| &team.members).map(|student| student.folder.clone()).collect()
}

#[test]
fn without_a_roster_everyone_who_sent_work_is_in_the_class() {
    assert_eq!(matched(&[], &["bo", "ada/Ada"]), ["ada (Ada): ada", "bo: bo"]);
}

#[test]
fn work_keeps_its_id_and_takes_the_rosters_name() {
    assert_eq!(matched(&["7/Ada Li"], &["7/liada"]), ["7 (Ada Li): 7"]);
    assert_eq!(matched(&["7"], &["7/liada"]), ["7 (liada): 7"]);
}

#[test]
fn an_alias_on_either_side_matches() {
    assert_eq!(matched(&["7/Ada/ali"], &["ali"]), ["ali (Ada): ali"]);
    assert_eq!(matched(&["7/Ada"], &["900//7"]), ["900 (Ada): 900"]);
}

#[test]
fn a_student_is_known_by_all_the_rosters_ids() {
    let entries = [entry("ali//900")];
    let teams = teams(&entries, Some(&[member("7/Ada/ali ada@example.edu")]), &mut Vec::new());
    let student = &teams[0].members[0];
    assert!(["ali", "900", "7", "ada@example.edu"].iter().all(|id| student.is_known_as(id)));
    assert!(!student.is_known_as("Ada"));
}

#[test]
fn letter_case_counts_only_where_it_tells_two_members_apart() {
    assert_eq!(matched(&["ali/Ada"], &["ALi"]), ["ALi (Ada): ALi"]);
    assert_eq!(matched(&["ali/Ada", "ALI/Al"], &["ALI"]), ["ALI (Al): ALI", "ali (Ada):"]);
}

#[test]
fn a_shared_alias_matches_nobody_unless_it_is_an_id() {
    assert_eq!(
        matched(&["1//x", "2//x"], &["x"]),
        ["1:", "2:", "x: x, off the roster", "x handed in work, but is not on the roster"]
    );
    assert_eq!(matched(&["1/Ada/x", "x/Bo"], &["x"]), ["1 (Ada):", "x (Bo): x"]);
}

#[test]
fn a_repository_matches_by_its_longest_suffix_that_is_not_a_number() {
    assert_eq!(
        matched(&["li/Bo", "ada-li/Ada"], &["lab-1-ada-li"]),
        ["lab-1-ada-li (Ada): lab-1-ada-li", "li (Bo):"]
    );
    assert_eq!(matched(&["7"], &["lab-7"])[..2], ["7:", "lab-7: lab-7, off the roster"]);
}

#[test]
fn a_name_alone_matches_in_any_order_with_a_warning() {
    assert_eq!(
        matched(&["7/Li, Ada"], &["900/ada LI"]),
        ["900 (Li, Ada): 900", "900 is taken for 7 on the roster by name alone: ada LI"]
    );
}

#[test]
fn a_name_that_is_shared_empty_or_taken_matches_nobody() {
    let is_unmatched = |roster: &[&str], work: &[&str]| {
        matched(roster, work).contains(&"5 handed in work, but is not on the roster".into())
    };
    assert!(is_unmatched(&["7/Ada Li", "8/Ada Li"], &["5/Ada Li"]));
    assert!(is_unmatched(&["7"], &["5"]));
    assert!(is_unmatched(&["7/Ada Li"], &["5/Ada Li", "7"]));
    assert!(is_unmatched(&["7/Ada Li"], &["4/Ada Li", "5/Ada Li"]));
}

#[test]
fn a_second_piece_of_work_from_one_member_gets_a_warning() {
    assert_eq!(
        matched(&["7//ali"], &["7", "ali"]),
        ["7: 7", "ali: ali", "ali is not the only work from 7 on the roster"]
    );
}

#[test]
fn a_group_shares_its_members_work() {
    let roster = ["1///Red", "2///Red", "3///Blue", "4"];
    assert_eq!(matched(&roster, &["2"]), ["4:", "3:", "2, 1: 2"]);
    assert_eq!(matched(&roster, &["1", "2"]), ["4:", "3:", "1, 2: 1 2"]);
}

#[test]
fn work_may_be_named_for_a_group_unless_a_member_has_that_id() {
    let roster = ["1///Red", "2///Red"];
    assert_eq!(matched(&roster, &["red"]), ["1, 2: red"]);
    assert_eq!(matched(&roster, &["900/RED"]), ["1, 2: 900"]);
    assert_eq!(matched(&["1///Red", "red"], &["red"]), ["red: red", "1:"]);
}

#[test]
fn partners_share_work_and_nobody_has_two_rows() {
    assert_eq!(matched(&["1", "2", "3"], &["1+2"]), ["1, 2: 1", "3:"]);
    assert_eq!(matched(&[], &["1+2", "3+2"]), ["1, 2, 3: 1 3"]);
}

#[test]
fn one_partner_off_the_roster_marks_the_team() {
    assert_eq!(
        matched(&["1"], &["1+9"]),
        ["1, 9: 1, off the roster", "9 handed in work, but is not on the roster"]
    );
}

#[test]
fn an_absent_member_has_a_team_with_no_work() {
    assert_eq!(matched(&["2/Bo", "1/Ada"], &["2"]), ["1 (Ada):", "2 (Bo): 2"]);
}

#[test]
fn a_folder_is_one_safe_part_of_a_path() {
    assert_eq!(folders(&["..", "a/b", "josé"]), ["%2E%2E", "a%2Fb", "josé"]);
}

#[test]
fn folders_differ_even_in_lower_case_or_cut_short() {
    let long = "é".repeat(200);
    for ids in [["Ada", "ada"], [&format!("{long}1"), &format!("{long}2")]] {
        let folders = folders(&ids);
        assert_ne!(folders[0].to_lowercase(), folders[1].to_lowercase());
        assert!(folders.iter().all(|folder| folder.len() < 255));
    }
}
