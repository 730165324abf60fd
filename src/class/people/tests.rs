use super::{Groups, Team, teams};
use crate::download::{Entry, Person};
use crate::sheet::Member;

/// From `id/name/aliases/group`, of which the last fields may be left out.
fn member(text: &str) -> Member {
    let field = |index| text.split('/').nth(index).unwrap_or_default();
    Member {
        id: field(0).into(),
        name: field(1).into(),
        aliases: field(2).split_whitespace().map(Into::into).collect(),
        ids: Vec::new(),
        group: Some(field(3).to_owned()).filter(|group| !group.is_empty()),
    }
}

/// From `id/name/aliases`, with `+` before each partner.
fn entry(text: &str) -> Entry {
    let mut people = text.split('+').map(member);
    let Member { id, name, aliases, .. } = people.next().unwrap();
    let mut entry = Entry::default();
    (entry.id, entry.name, entry.aliases) = (id, name, aliases);
    let partners =
        people.map(|Member { id, name, aliases, ids, .. }| Person { id, name, aliases, ids });
    entry.partners = partners.collect();
    entry
}

/// Each team as `members: work`, and then whom each question holds. An empty roster stands for none.
fn matched(roster: &[&str], work: &[&str], groups: Option<Groups>) -> Vec<String> {
    let roster: Vec<Member> = roster.iter().copied().map(member).collect();
    let entries: Vec<Entry> = work.iter().copied().map(entry).collect();
    let roster = (!roster.is_empty()).then_some(&roster[..]);
    let Ok((teams, questions)) = teams(&entries, &[], roster, groups, 1, &mut Vec::new()) else {
        return vec!["refused".into()];
    };
    let shown = |team: &Team| {
        let members = Vec::from_iter(team.members.iter().map(|student| student.id.as_str()));
        let work: String = team.work.iter().map(|entry| format!(" {}", entry.id)).collect();
        format!("{}:{work}", members.join(", "))
    };
    let held = questions.iter().map(|question| format!("? {}", question.students.join(", ")));
    teams.iter().map(shown).chain(held).collect()
}

fn folders(ids: &[&str]) -> Vec<String> {
    let mut entries = vec![Entry::default(); ids.len()];
    entries.iter_mut().zip(ids).for_each(|(entry, id)| entry.id = id.to_string());
    let (teams, _) = teams(&entries, &[], None, None, 1, &mut Vec::new()).unwrap();
    teams.iter().flat_map(|team| &team.members).map(|student| student.folder.clone()).collect()
}

#[test]
fn work_keeps_its_id_and_takes_the_rosters_name_and_ids() {
    let (entries, roster) = ([entry("ali/liada/900")], [member("7/Ada Li/ali ada@example.edu")]);
    let (teams, _) = teams(&entries, &[], Some(&roster), None, 1, &mut Vec::new()).unwrap();
    let student = &teams[0].members[0];
    assert_eq!((&*student.id, &*student.name), ("ali", "Ada Li"));
    assert!(["ali", "900", "7", "ada@example.edu"].iter().all(|id| student.is_known_as(id)));
}

#[test]
fn a_stranger_holds_the_missing_and_whom_they_resemble() {
    assert_eq!(matched(&[], &["bo", "ada"], None), ["ada: ada", "bo: bo"]);
    assert_eq!(
        matched(&["ada", "bo", "cy"], &["ada", "bo", "bo-v2"], None),
        ["ada: ada", "bo: bo", "bo-v2: bo-v2", "cy:", "? bo, cy"]
    );
}

#[test]
fn two_pieces_of_work_from_one_member_are_one_row_and_a_question() {
    assert_eq!(matched(&["7//ali", "8"], &["7", "ali"], None), ["7: 7 ali", "8:", "? 7"]);
}

#[test]
fn an_absent_member_never_has_the_id_of_anothers_row() {
    let roster = ["12/Cy Cole", "40/Ada Li"];
    assert_eq!(matched(&roster, &["12/Ada Li"], None), ["12: 12", "12~2:"]);
}

#[test]
fn groups_are_refused_only_where_they_would_change_a_mark() {
    let roster = ["1///Red", "2///Red", "3///Blue", "4"];
    assert_eq!(matched(&roster, &["2"], Some(Groups::Teams)), ["2, 1: 2", "3:", "4:"]);
    assert_eq!(matched(&roster, &["2"], Some(Groups::Ignore)), ["1:", "2: 2", "3:", "4:"]);
    assert_eq!(matched(&roster, &["2"], None), ["refused"]);
    assert_eq!(matched(&roster, &["3", "4"], None), ["1:", "2:", "3: 3", "4: 4"]);
    assert_eq!(matched(&roster, &["1+2"], None), ["1, 2: 1", "3:", "4:"]);
}

#[test]
fn work_may_be_named_for_a_group_unless_a_member_has_that_id() {
    let (roster, teams) = (["1///Red", "2///Red"], Some(Groups::Teams));
    assert_eq!(matched(&roster, &["red"], teams), ["1, 2: red"]);
    assert_eq!(matched(&roster, &["red"], None), ["refused"]);
    assert_eq!(matched(&roster, &["900/RED"], None), ["1, 2: 900"]);
    assert_eq!(matched(&["1///Red", "red"], &["red"], teams), ["1:", "red: red"]);
}

#[test]
fn partners_from_two_teams_do_not_join_them() {
    let roster = ["1///Red", "2///Red", "3///Blue", "4///Blue"];
    assert_eq!(
        matched(&roster, &["2+3", "4"], Some(Groups::Teams)),
        ["1:", "2, 3: 2", "4: 4", "? 1, 2, 3, 4"]
    );
}

#[test]
fn a_folder_is_one_safe_part_of_a_path() {
    assert_eq!(folders(&["..", "a/b", "josé"]), ["%2E%2E", "a%2Fb", "josé"]);
    assert!(folders(&["a\u{202e}\u{9b}b"])[0].starts_with("a__b%-"));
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
