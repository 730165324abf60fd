//! Keeps the symbolic links and the empty folders that a build made. A sandbox returns only files.

use crate::files::File;

pub const LIST: &str = ".grader-links";
/// The file that stands for an empty folder.
pub const PLACEHOLDER: &str = ".grader-folder";
/// How the shell that runs [`SCRIPT`] starts its own complaints.
pub const SHELL_NAME: &str = "grader-build";

/// Links are followed in the sandbox, so one that leads out of the folder brings nothing back.
pub const SCRIPT: &str = r#"
"$@" || exit
find . -type d -empty -exec sh -c 'for it; do : >"$it/.grader-folder"; done' sh {} + 2>/dev/null
find . -type l -exec sh -c 'top=$(pwd -P); for it; do
    real=$(readlink -f "$it") && printf "%s\0%s\0" "${it#./}" "${real#"$top"/}"
done' sh {} + 2>/dev/null >.grader-links
exit 0
"#;

const MOST_LINKS: usize = 256;
const MOST_COPIES: usize = 4096;
const MOST_BYTES_COPIED: usize = 256 << 20;

/// Puts copies in the place of links. Returns each link's path with the path that it leads to.
pub fn copy(files: &mut Vec<File>) -> Vec<(String, String)> {
    let Some(list) = files.extract_if(.., |file| file.path == LIST).next() else {
        return Vec::new();
    };
    let text = String::from_utf8_lossy(&list.bytes);
    let words = Vec::from_iter(text.split('\0'));
    let pairs = words.chunks_exact(2).take(MOST_LINKS);
    let links = Vec::from_iter(pairs.map(|pair| (pair[0].to_owned(), pair[1].to_owned())));
    let (mut copies, mut bytes) = (Vec::<File>::new(), 0);
    for (index, (link, target)) in links.iter().enumerate() {
        // The build can write the list itself, so a path must be plain, and free.
        let clashes = |path: &str| under(path, link).is_some() || under(link, path).is_some();
        if link.split('/').any(|part| matches!(part, "" | "." | "..") || part.len() > 255)
            || files.iter().any(|file| clashes(&file.path))
            || links[..index].iter().any(|(earlier, _)| clashes(earlier))
        {
            continue;
        }
        for file in files.iter() {
            let Some(rest) = under(&file.path, target) else { continue };
            if copies.len() < MOST_COPIES && bytes + file.bytes.len() <= MOST_BYTES_COPIED {
                bytes += file.bytes.len();
                copies.push(File { path: format!("{link}{rest}"), ..file.clone() });
            }
        }
    }
    files.append(&mut copies);
    links
}

/// The rest of the path, if it is `top` or lies in it.
pub fn under<'a>(path: &'a str, top: &str) -> Option<&'a str> {
    path.strip_prefix(top).filter(|rest| rest.is_empty() || rest.starts_with('/'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_link_with_an_unfit_path_is_dropped() {
        let list = "../up\0a\0/top\0a\0a/b\0a\0b\0a\0b/c\0a\0out\0/etc/hostname\0odd";
        let mut files = vec![File::new(LIST, list), File::new("a", "text")];
        copy(&mut files);
        assert_eq!(files, [File::new("a", "text"), File::new("b", "text")]);
    }
}
