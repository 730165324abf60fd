//! A copy of a repository's objects, and a `git cat-file` that unpacks them.

use std::fs;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{ChildStdin, ChildStdout, Command, Stdio};
use std::sync::mpsc;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use crate::download::store::{Kind, Node, Store};
use crate::error::{Result, bail, error};
use crate::runner::TemporaryFolder;
use crate::text::pattern;
use crate::units::{show_duration, show_size};

const MOST_BYTES: u64 = 1 << 30;
const MOST_FILES: usize = 200_000;
const LARGEST_TREE: u64 = 16 << 20;
const LONGEST_WAIT: Duration = Duration::from_secs(120);

pub struct Objects {
    requests: ChildStdin,
    answers: BufReader<ChildStdout>,
    done: mpsc::Sender<()>,
    watch: Option<JoinHandle<()>>,
    _copy: TemporaryFolder,
}

pub fn is_hash(text: &str) -> bool {
    matches!(text.len(), 40 | 64) && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

impl Objects {
    pub fn open(store: &Store, git: &Node, hash_length: usize) -> Result<Self> {
        let failed = |error| error!(Host, "its repository cannot be copied").caused_by(error);
        let copy = TemporaryFolder::create().map_err(failed)?;
        make_bare(copy.path(), hash_length).map_err(failed)?;
        copy_objects(store, git, &copy.path().join("objects"))?;

        let mut command = Command::new("git");
        command.args(["cat-file", "--batch"]).current_dir(copy.path()).env_clear();
        for kept in ["PATH", "SYSTEMROOT"] {
            command.envs(std::env::var_os(kept).map(|value| (kept, value)));
        }
        command.env("GIT_DIR", ".").env("GIT_CONFIG_NOSYSTEM", "1").env("GIT_ALLOC_LIMIT", "256m");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut git = command
            .spawn()
            .map_err(|error| error!(Host, "git cannot be started").caused_by(error))?;
        let pipes = git.stdin.take().zip(git.stdout.take());
        let (done, is_done) = mpsc::channel();
        let watch = thread::Builder::new().spawn(move || {
            _ = is_done.recv_timeout(LONGEST_WAIT);
            _ = git.kill();
            _ = git.wait();
        });
        let watch =
            Some(watch.map_err(|error| error!(Host, "git cannot be watched").caused_by(error))?);
        let (requests, answers) = pipes.ok_or_else(|| error!(Grader, "git has no pipes"))?;
        Ok(Self { requests, answers: BufReader::new(answers), done, watch, _copy: copy })
    }

    /// A commit or a tree.
    pub fn read(&mut self, hash: &str, kind: &str) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.stream(hash, kind, |object| {
            match object.take(LARGEST_TREE).read_to_end(&mut bytes) {
                Ok(length) if (length as u64) < LARGEST_TREE => Ok(()),
                _ => Err(error!(
                    Student,
                    "its {kind} {hash} is larger than {}",
                    show_size(LARGEST_TREE)
                )),
            }
        })?;
        Ok(bytes)
    }

    /// `take` must read the object to its end, or fail.
    pub fn stream(
        &mut self,
        hash: &str,
        kind: &str,
        take: impl FnOnce(&mut dyn Read) -> Result<()>,
    ) -> Result<()> {
        let damaged = || {
            let wait = show_duration(LONGEST_WAIT);
            error!(Student, "its repository is damaged, or too large for git to read in {wait}")
        };
        let mut header = String::new();
        if !is_hash(hash) || writeln!(self.requests, "{hash}").is_err() {
            return Err(damaged());
        }
        self.answers.read_line(&mut header).map_err(|_| damaged())?;
        let size = match header.split_whitespace().collect::<Vec<_>>()[..] {
            [_, "missing"] => {
                bail!(
                    Student,
                    "its repository lacks the {kind} {hash}: is it a shallow or partial clone?"
                );
            }
            [_, found, size] if found == kind => size.parse().map_err(|_| damaged())?,
            _ => return Err(damaged()),
        };
        take(&mut self.answers.by_ref().take(size))?;
        // A line feed follows only an object that was whole.
        self.answers.read_exact(&mut [0]).map_err(|_| damaged())
    }
}

impl Drop for Objects {
    fn drop(&mut self) {
        _ = self.done.send(());
        _ = self.watch.take().map(JoinHandle::join);
    }
}

fn make_bare(folder: &Path, hash_length: usize) -> io::Result<()> {
    let config = match hash_length {
        64 => "[core]\nbare\nrepositoryformatversion = 1\n[extensions]\nobjectformat = sha256\n",
        _ => "[core]\nbare\n",
    };
    fs::create_dir(folder.join("objects"))?;
    fs::create_dir(folder.join("refs"))?;
    fs::write(folder.join("HEAD"), "ref: refs/heads/main\n")?;
    fs::write(folder.join("config"), config)
}

/// Loose objects and packs only. The rest, such as `info/alternates`, can point elsewhere.
fn copy_objects(store: &Store, git: &Node, target: &Path) -> Result<()> {
    let objects = store.child(git, "objects").filter(Node::is_folder);
    let objects =
        objects.ok_or_else(|| error!(Student, "its repository has no objects of its own"))?;
    let wanted = pattern!(r"^([0-9a-f]{2}/[0-9a-f]{38,62}|pack/[\w-]+\.(pack|idx))$");
    let (mut bytes, mut files) = (0, 0);
    for folder in store.children(&objects)? {
        for file in store.children(&folder)? {
            let path = format!("{}/{}", folder.name(), file.name());
            if file.kind != Kind::File || !wanted.is_match(&path) {
                continue;
            }
            bytes += store.read(&file, |file| {
                fs::create_dir_all(target.join(folder.name()))?;
                let mut copy = fs::File::create(target.join(&path))?;
                io::copy(&mut file.take(MOST_BYTES - bytes + 1), &mut copy)
            })?;
            files += 1;
            if bytes > MOST_BYTES || files > MOST_FILES {
                let most = show_size(MOST_BYTES);
                bail!(Student, "its repository has more than {most} or {MOST_FILES} files");
            }
        }
    }
    Ok(())
}
