use super::{saved, savings};
use crate::sheet::{Member, Roster};

/// Each as `id/name/aliases/group`.
fn members(bytes: impl AsRef<[u8]>) -> Vec<String> {
    let shown = |Member { id, name, aliases, group, .. }| {
        format!("{id}/{name}/{}/{}", aliases.join(" "), group.unwrap_or_default())
    };
    Roster::read(saved(bytes).path()).unwrap().members.into_iter().map(shown).collect()
}

#[test]
fn a_roster_reads_the_same_however_it_is_saved() {
    let table = " Student_ID |NAME|E-mail|Aliases|Team\n\
        00123|\"Núñez, José\"|jn@example.edu|\"jn; 77\"|A\n\
        7|=1+1\n";
    for bytes in savings(table) {
        assert_eq!(members(bytes), ["00123/Núñez, José/jn@example.edu jn 77/A", "7/=1+1//"]);
    }
}

#[test]
fn each_lms_export_is_a_roster() {
    let canvas = "Student,ID,SIS User ID,SIS Login ID,Section,Sudoku (7731)\n,,,,,Manual Posting\n\
        \x20   Points Possible,,,,,10.00\n\"Example, Mia\",4021,00417,mex,Lab 2,8\n";
    assert_eq!(members(canvas), ["4021/Example, Mia/00417 mex/"]);
    let worksheet = "ID;Vollständiger Name;E-Mail-Adresse;Gruppe;Bewertung;Bestwertung\n\
        Teilnehmer/in5512;Mia Example;mia@example.edu;Standardgruppe;;10,00\n";
    assert_eq!(members(worksheet), ["5512/Mia Example/mia@example.edu/"]);
    let moodle =
        "First name,Last name,ID number,Email address,Groups\nMia,Example,,mia@example.edu,Lab 2\n";
    assert_eq!(members(moodle), ["mia@example.edu/Mia Example//"]);
    let brightspace = "OrgDefinedId,Username,Last Name,First Name,End-of-Line Indicator\n\
        #00417,#mex,Example,Mia,#\n";
    assert_eq!(members(brightspace), ["00417/Mia Example/mex/"]);
    let gradescope = "Name,SID,Email,Role\nMia Example,00417,mia@example.edu,Student\n";
    assert_eq!(members(gradescope), ["00417/Mia Example/mia@example.edu/"]);
}

#[test]
fn what_is_no_student_is_passed_over() {
    let pasted = "id,name,section\n=\"007\",Ada,1\nid,name,section\n'007,Ada,2\n---\nTotal,2\n";
    assert_eq!(members(pasted), ["007/Ada//"]);
    assert_eq!(members("id,group\nAna María de la Cruz,\ncount,\n").len(), 2);
    assert_eq!(members("Username\nada\n\nbob\n"), ["ada///", "bob///"]);
}

#[test]
fn a_refusal_names_the_file_the_row_and_the_cause() {
    let cases: &[(&[u8], &str)] = &[
        (b"", "it is empty"),
        (b"PK\x03\x04", "save it as \"CSV UTF-8\""),
        (b"\xd0\xcf\x11\xe0", "workbook"),
        (b"<html><table>", "HTML"),
        (b"\xff\xfei\0d", "not text"),
        (b"i\0d\0\n\x001\0", "not text"),
        (b"\xef\xbb\xbfid,name\n1,Zo\xeb\n", "not text"),
        (b"id,name\n", "no students"),
        (b"1,Ada\n2,Bob\n", "row 1: no column is headed `id`"),
        (b"id,name\n1,Ada\n\n1,Bob\n", "row 4: \"Bob\" has the id \"1\", as \"Ada\" has in row 2"),
        (b"id,group\n1,A\n1,B\n", "row 3: \"1\" is in another group"),
        (b"id,name\n,Ada\n", "row 2: \"Ada\" has no id"),
        (b"id,name\n1,Li, Ada\n", "row 2: it has 3 cells"),
        (b"id,name\n1,\"Ada\n2,\"Bob\"\n", "row 2: a quotation mark"),
        (b"id,name\n1.23457E+11,Ada\n", "row 2: a spreadsheet has rounded"),
    ];
    for (bytes, cause) in cases {
        let file = saved(bytes);
        let error = Roster::read(file.path()).unwrap_err().to_string();
        assert!(error.contains(cause) && error.contains(file.path().to_str().unwrap()), "{error}");
    }
}
