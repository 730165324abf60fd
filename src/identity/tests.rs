use super::{Found, Id, Identity, Kind, find};

/// From `name/ids`. A letter and a colon before an id give its kind.
fn person(text: &str) -> Identity {
    let (name, ids) = text.split_once('/').unwrap();
    let ids = ids.split(';').map(|id| {
        let (letter, text) = id.split_once(':').unwrap_or(("", id));
        let kind = match letter {
            "c" => Kind::CanvasUser,
            "m" => Kind::MoodleParticipant,
            "b" => Kind::BrightspaceUser,
            "u" => Kind::Username,
            "s" => Kind::StudentNumber,
            "e" => Kind::Email,
            "a" => Kind::Alias,
            _ => Kind::Unknown,
        };
        Id::new(kind, text)
    });
    let ids = Vec::from_iter(ids);
    Identity::new(&ids[0].text, name, &[], &ids)
}

/// For each of the sought: an index, with `~` if by name, or `?` for a doubt, or `-` for nobody.
#[track_caller]
fn assert_finds(sought: &[&str], list: &[&str], expected: &str) {
    let people = |texts: &[&str]| Vec::from_iter(texts.iter().copied().map(person));
    let found = find(&people(sought), &people(list)).into_iter().map(|found| match found {
        Found::ById(at) => at.to_string(),
        Found::ByName(at) => format!("~{at}"),
        Found::Doubtful(_) => "?".into(),
        Found::Nobody => "-".into(),
    });
    assert_eq!(Vec::from_iter(found).join(" "), expected);
}

#[test]
fn an_id_matches_its_own_kind_or_an_unknown_one() {
    assert_finds(&["/c:7", "/b:8", "/9"], &["/s:7;c:8", "/c:7;s:8", "/s:9"], "1 - 2");
    assert_finds(&["/7"], &["/c:7", "/s:7"], "?");
    assert_finds(&["/e:ada@x.edu"], &["/u:Ada@x.edu"], "0");
}

#[test]
fn case_and_zeros_count_only_where_they_tell_people_apart() {
    assert_finds(&["/ALi", "/417"], &["/ali", "/s:00417"], "0 1");
    assert_finds(&["/ALI", "/Ali"], &["/ali", "/ALI"], "1 ?");
}

#[test]
fn numbers_that_meet_by_chance_give_way_to_names() {
    let download = ["Ada Li/m:12", "Bo Berg/m:13", "Zed Berg/m:14"];
    assert_finds(&download, &["Ada Li/s:13", "Bo Berg/s:12", "Cy Berg/s:14"], "~0 ~1 -");
    assert_finds(&download, &["Ada Li/13", "Bo Berg/12", "Cy Berg/14"], "~0 ~1 -");
    assert_finds(&download, &["/13", "/12", "/a:14"], "- - 2");
}

#[test]
fn an_id_with_anothers_name_never_matches() {
    assert_finds(&["liada/c:1"], &["Bo Berg/c:1", "Li, Ada/c:2"], "?");
    assert_finds(&["Ada Li/b:1"], &["Bo Berg/7;a:1", "Ada Li/8"], "?");
    assert_finds(&["/5", "Al Ng/7"], &["Al Ng/5", "Cy Oh/7"], "0 ?");
    // A worksheet of another assignment, or a group's number.
    assert_finds(&["Owls/m:1", "Participant/m:2"], &["Bo Berg/m:1", "Ada Li/m:2"], "? 1");
}

#[test]
fn a_name_never_stands_against_an_id_of_the_same_kind() {
    assert_finds(&["zhangwei/c:4021"], &["Zhang, Wei/c:5555"], "?");
    assert_finds(&["zhangwei/c:4021"], &["Zhang, Wei/s:5555"], "~0");
    assert_finds(&["zhangwei/c:4021", "liada/c:7"], &["Zhang, Wei/5555", "Ada Li/7"], "? 1");
}

#[test]
fn a_name_must_be_unique_on_both_sides() {
    assert_finds(&["Sam Li/b:1"], &["Sam Li/s:7", "Li, Sam/s:8"], "?");
    assert_finds(&["Sam Li/b:1", "Sam Li/b:2"], &["Sam Li/s:7"], "? ?");
    assert_finds(&["Sam Li/b:1;u:sl", "Sam Li/b:2"], &["Sam Li/u:sl"], "0 ?");
    assert_finds(&["/sam_li", "/b:1"], &["Li, Sam/s:7", "/s:8"], "~0 -");
}

#[test]
fn ids_that_disagree_are_a_doubt_unless_the_name_bears_one_out() {
    let roster = ["Ada Li/s:1;e:ada@x.edu", "Bo Berg/s:2;e:bo@x.edu"];
    assert_finds(&["Ada Li/s:2;e:ada@x.edu", "/s:1;e:bo@x.edu"], &roster, "? ?");
    assert_finds(&["Ada Li/s:1;e:ada@home.org", "Bo Berg/s:22;e:bo@x.edu"], &roster, "0 1");
    assert_finds(&["Zed Zee/s:1;e:zed@x.edu"], &roster, "?");
    assert_finds(&["Ada Li/c:1;u:ali"], &["Ada Li/c:2;u:ali"], "?");
}

#[test]
fn a_nickname_contradicts_no_id() {
    assert_finds(&["smithwilliam/c:1"], &["Bill Smith/1"], "0");
    assert_finds(&["山田/c:1", "liada/c:2"], &["Yamada/1", "Ada Li/2"], "0 1");
}

#[test]
fn a_login_matches_the_start_of_one_address() {
    assert_finds(&["/u:dw", "/bo"], &["/e:dw@x.edu", "/e:bo@x.edu", "/e:bo@y.edu"], "~0 ?");
    assert_finds(&["Di Wu/e:dw@home.org"], &["Dan West/u:dw"], "?");
}
