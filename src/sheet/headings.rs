//! What a column holds, going by its heading, in the words of people and of each LMS.

use crate::text::pattern;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// The lowest rank in a file is the id, and the others are aliases.
    Id(usize),
    /// Holds any number of ids.
    Aliases,
    Name,
    FirstName,
    LastName,
    Group,
    /// Of a Moodle worksheet.
    Maximum,
    /// Neither a person's id nor a grade.
    Other,
}

/// Each heading is given as its [`match_key`].
const HEADINGS: &[(Role, &str)] = &[
    (Role::Id(0), "id canvasuserid canvasid identifier identifiant identificador identificativo"),
    (
        Role::Id(1),
        "studentid studentnumber studentno studentnr studentidnumber sid orgdefinedid idnumber \
         idno userid uid matrikelnummer matrikelnr matriculationnumber idnummer matricule \
         matricola matrícula studentnummer numérodidentification numéroétudiant númerodeid \
         rollno rollnumber",
    ),
    (Role::Id(2), "sisuserid sisid integrationid lmsid moodleid participantid"),
    (
        Role::Id(3),
        "username user login loginid sisloginid sislogin netid github githubusername githubid \
         githublogin anmeldename benutzername nomdutilisateur nombredeusuario gebruikersnaam",
    ),
    (
        Role::Id(4),
        "mail emailadresse emailadres adressedecourriel courriel adresseemail direccióndecorreo \
         correo correoelectrónico indirizzoemail endereçodeemail adreçaelectrònica",
    ),
    (
        Role::Name,
        "name fullname student studentname displayname sortablename vollständigername nom \
         nomcomplet nombrecompleto nomecompleto nome naam volledigenaam",
    ),
    (
        Role::FirstName,
        "firstname first givenname givennames forename vorname prénom nombre voornaam",
    ),
    (
        Role::LastName,
        "lastname last surname familyname nachname nomdefamille apellido apellidos cognome \
         sobrenome achternaam",
    ),
    (Role::Group, "group groupname team teamname gruppe groupe grupo gruppo groep"),
    (
        Role::Maximum,
        "maximumgrade bestwertung notemaximale calificaciónmáxima qualificaciómàxima notamáxima \
         valutazionemassima maximumcijfer",
    ),
    (
        Role::Other,
        "section sections rootaccount institution department role status groups suspended notes \
         endoflineindicator lastdownloadedfromthiscourse lastaccess availability childcourseid",
    ),
];

/// In lower case, with only the letters and digits.
pub fn match_key(text: &str) -> String {
    text.to_lowercase().chars().filter(|symbol| symbol.is_alphanumeric()).collect()
}

pub fn role(heading: &str) -> Option<Role> {
    let heading = match_key(heading);
    let listed = HEADINGS.iter().find(|(_, known)| known.split(' ').any(|known| known == heading));
    let email = pattern!("^(student|school|university|primary)?email(address)?[0-9]?$");
    match listed {
        Some((role, _)) => Some(*role),
        None if pattern!("^alias(es)?[0-9]*$").is_match(&heading) => Some(Role::Aliases),
        None => email.is_match(&heading).then_some(Role::Id(4)),
    }
}
