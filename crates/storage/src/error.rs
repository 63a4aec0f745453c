//! The one error type of everything that touches a table.

use std::panic::AssertUnwindSafe;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fmt, io};

/// A result with hindsolve's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What kind of thing went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// No such game, or an impossible size or option.
    BadGame,
    /// A position or move that cannot be read, or is not legal.
    BadPosition,
    /// A wrong option, input file or folder.
    BadRequest,
    /// A legal position that this table does not hold.
    OutsideTable,
    /// The table is sound, but this part is not solved yet.
    Unfinished,
    /// A file of the table is missing, cut, changed or from elsewhere.
    Damaged,
    /// The table is in a format, or has rules, that this build does not know.
    Incompatible,
    /// The operating system refused a read or a write.
    Io,
    /// Another solve is writing the folder.
    Locked,
    /// The work needs more memory or disk than it may have.
    WillNotFit,
    /// A game broke a rule of its trait.
    BrokenRule,
    /// The time limit of a solve or a search came. The same solve resumes.
    TimeLimit,
    /// The solve was told to stop. The same solve resumes.
    Interrupted,
}

impl ErrorKind {
    /// The name used in JSON, such as `bad_position`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::BadGame => "bad_game",
            Self::BadPosition => "bad_position",
            Self::BadRequest => "bad_request",
            Self::OutsideTable => "outside_table",
            Self::Unfinished => "unfinished",
            Self::Damaged => "damaged",
            Self::Incompatible => "incompatible",
            Self::Io => "io",
            Self::Locked => "locked",
            Self::WillNotFit => "will_not_fit",
            Self::BrokenRule => "broken_rule",
            Self::TimeLimit => "time_limit",
            Self::Interrupted => "interrupted",
        }
    }
}

/// What went wrong, where, and what to do about it.
#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    kind: ErrorKind,
    message: String,
    file: Option<PathBuf>,
    /// It is never changed, so an unwinding cannot leave it half done.
    source: Option<Arc<AssertUnwindSafe<io::Error>>>,
}

impl Error {
    /// What kind of thing went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The file at fault, if one is.
    pub fn file(&self) -> Option<&Path> {
        self.0.file.as_deref()
    }

    #[doc(hidden)]
    #[cold]
    pub fn new(kind: ErrorKind, message: impl fmt::Display) -> Self {
        Self(Box::new(Details { kind, message: message.to_string(), file: None, source: None }))
    }

    /// `cause` continues a sentence whose subject is the file, as in "is missing".
    #[doc(hidden)]
    #[cold]
    pub fn damaged(file: &Path, cause: impl fmt::Display) -> Self {
        let message = format!("{} {cause}; run the table's solve command again to rebuild it", file.display());
        Self::new(ErrorKind::Damaged, message).in_file(file)
    }

    /// `action` is a verb, as in "write".
    #[doc(hidden)]
    #[cold]
    pub fn io(action: &str, file: &Path, cause: &io::Error) -> Self {
        use io::ErrorKind::{FileTooLarge, QuotaExceeded, StorageFull};
        let remedy = match cause.kind() {
            StorageFull | QuotaExceeded | FileTooLarge => "; make room, and the same command resumes",
            _ => "",
        };
        let mut error = Self::new(ErrorKind::Io, format!("cannot {action} {}: {cause}{remedy}", file.display()));
        let copy = cause.raw_os_error().map_or_else(|| cause.kind().into(), io::Error::from_raw_os_error);
        error.0.source = Some(Arc::new(AssertUnwindSafe(copy)));
        error.in_file(file)
    }

    pub(crate) fn in_file(mut self, file: &Path) -> Self {
        self.0.file = Some(file.to_owned());
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.message)
    }
}

impl std::error::Error for Error {
    /// The operating system's [`io::Error`], for an error of the kind [`ErrorKind::Io`].
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        Some(&self.0.source.as_ref()?.0)
    }
}
