//! Triton's cache, in which a kernel is a folder with `NAME.llir`, `NAME.hsaco` and `NAME.json`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::builder::{PathBufValueParser, TypedValueParser};
use serde::Deserialize;
use walkdir::{DirEntry, WalkDir};
use wavediff::isa::{Chip, Features, WaveSize};
use wavediff::{Extent, OptLevel, Options};

use crate::files;

const IR: &str = "llir";
const OBJECT: &str = "hsaco";
const METADATA: &str = "json";
/// The files of which one beside a `.llir` shows that Triton put it there.
const COMPANIONS: [&str; 4] = [OBJECT, METADATA, "ttgir", "amdgcn"];
/// The most work-items in a group.
const MAX_GROUP_SIZE: u32 = 1024;

/// The files below a folder, by name, save those that Triton is still writing in folders of their own.
pub(crate) fn files_below(folder: &Path) -> impl Iterator<Item = walkdir::Result<PathBuf>> {
    let is_temporary = |it: &DirEntry| it.depth() > 0 && it.file_name().as_encoded_bytes().starts_with(b"tmp.pid_");
    let walk = WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(move |it| !is_temporary(it));
    walk.map(|found| found.map(DirEntry::into_path)).filter(|found| found.as_ref().map_or(true, |path| path.is_file()))
}

/// Reads the name of a file, for which the folder of one kernel may stand.
pub(crate) fn file_or_kernel() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(|path| {
        if !path.is_dir() {
            return Ok(path);
        }
        let mut kernels = files_below(&path).collect::<walkdir::Result<Vec<_>>>()?;
        kernels.retain(|it| it.extension() == Some(IR.as_ref()));
        match &kernels[..] {
            [only] => Ok(only.clone()),
            [first, ..] => bail!("it holds several kernels; name one, such as {}", first.display()),
            [] => bail!("it is a folder, and holds no kernel of Triton's; name a file"),
        }
    })
}

/// One kernel's files, by the path of any of them. Some may be missing.
pub(crate) struct Entry(PathBuf);

impl Entry {
    /// The kernel that a `.llir` or `.hsaco` belongs to, unless that file stands alone.
    pub(crate) fn of(path: &Path) -> Option<Self> {
        let entry = Self(path.to_owned());
        let belongs = match path.extension()?.to_str()? {
            IR => COMPANIONS.iter().any(|extension| entry.has(extension)),
            OBJECT => entry.has(IR) || entry.header().is_some(),
            _ => false,
        };
        belongs.then_some(entry)
    }

    /// The kernel that a file stands for when a folder is searched: the `.llir` does, or the `.hsaco` without one.
    pub(crate) fn in_folder(path: &Path) -> Option<Self> {
        match path.extension()? == IR {
            true => Some(Self(path.to_owned())),
            false => Self::of(path).filter(|entry| !entry.has(IR)),
        }
    }

    pub(crate) fn ir(&self) -> PathBuf {
        self.0.with_extension(IR)
    }

    pub(crate) fn object(&self) -> PathBuf {
        self.0.with_extension(OBJECT)
    }

    fn has(&self, extension: &str) -> bool {
        self.0.with_extension(extension).is_file()
    }

    /// Fails if a file is missing that a check needs. A check of another build than Triton's needs only the IR.
    pub(crate) fn require_files(&self, judges_own_object: bool) -> Result<()> {
        let (extension, advice) = match [IR, OBJECT, METADATA].map(|extension| self.has(extension)) {
            [false, ..] => (IR, "have Triton build the kernel again, without TRITON_STORE_BINARY_ONLY"),
            _ if !judges_own_object || self.backend().is_some() => return Ok(()),
            [_, false, _] => (OBJECT, "Triton did not finish this kernel, and only --llc can build its .llir"),
            [.., false] => (METADATA, "name the .llir, and give --object, --block and --lds"),
            _ => return Ok(()),
        };
        bail!("{} is missing; {advice}", self.0.with_extension(extension).display())
    }

    /// Why the kernel cannot have run on an AMD GPU, if so. Autotuning leaves such kernels in the cache.
    pub(crate) fn obstacle(&self, given: &Options) -> Option<String> {
        if let Some(backend) = self.backend() {
            return Some(format!("is for Triton's `{backend}` back end"));
        }
        let options = self.metadata().ok()??.complete(given);
        let chip = Chip::from_name(options.mcpu.as_ref()?).ok()?;
        (given.lds.is_none() && options.lds? > chip.lds_bytes).then(|| format!("needs more LDS than {chip} has"))
    }

    /// The back end, if it is not AMD's.
    fn backend(&self) -> Option<String> {
        self.header().map(|header| header.target.backend).filter(|backend| backend != "hip")
    }

    fn header(&self) -> Option<Header> {
        self.read().ok()?
    }

    /// The contents of the `.json`, if there is one.
    pub(crate) fn metadata(&self) -> Result<Option<Metadata>> {
        if let Some(backend) = self.backend() {
            bail!("{} is for Triton's `{backend}` back end, and not for an AMD GPU", self.0.display());
        }
        let metadata: Option<Metadata> = self.read()?;
        ensure!(
            metadata.as_ref().is_none_or(|it| (1..=MAX_GROUP_SIZE).contains(&it.group_size())),
            "{}: num_warps times warp_size must be from 1 to {MAX_GROUP_SIZE}",
            self.0.with_extension(METADATA).display()
        );
        Ok(metadata)
    }

    fn read<T: serde::de::DeserializeOwned>(&self) -> Result<Option<T>> {
        let path = self.0.with_extension(METADATA);
        let parse = || {
            serde_json::from_slice(&files::read_bytes(&path)?)
                .with_context(|| format!("{} is not the whole of Triton's metadata", path.display()))
        };
        path.is_file().then(parse).transpose()
    }
}

/// What the `.json` of every back end has.
#[derive(Deserialize)]
struct Header {
    target: Backend,
}

#[derive(Deserialize)]
struct Backend {
    backend: String,
}

/// How Triton built a kernel for an AMD GPU, and how it launches it.
#[derive(Deserialize)]
pub(crate) struct Metadata {
    name: String,
    target: Target,
    num_warps: u32,
    /// Where this differs from the target's, the launcher takes this.
    warp_size: Option<u32>,
    shared: u32,
    enable_fp_fusion: Option<bool>,
    #[serde(default)]
    allow_flush_denorm: bool,
}

#[derive(Deserialize)]
struct Target {
    arch: String,
    warp_size: u32,
}

impl Metadata {
    fn group_size(&self) -> u32 {
        self.num_warps.saturating_mul(self.lanes())
    }

    fn lanes(&self) -> u32 {
        self.warp_size.unwrap_or(self.target.warp_size)
    }

    /// The user's options, with Triton's wherever those say nothing.
    pub(crate) fn complete(&self, given: &Options) -> Options {
        let mut own = Options::default();
        own.functions = vec![self.name.clone()];
        (own.mcpu, own.level) = (Some(self.target.arch.clone()), Some(OptLevel::O3));
        let is_rdna = Chip::from_name(&self.target.arch).is_ok_and(|chip| chip.has_feature(Features::WAVE32));
        own.wave_size = (is_rdna && self.lanes() == 64).then_some(WaveSize::Wave64);
        own.block = Some(Extent([self.group_size(), 1, 1]));
        // A chip that wavediff lacks may have more LDS than `--lds` allows, and is to get `unsupported`.
        own.lds = Chip::from_name(given.mcpu.as_ref().unwrap_or(&self.target.arch)).is_ok().then_some(self.shared);
        let flags = [
            ("fp-contract", self.enable_fp_fusion.map(|fuses| if fuses { "fast" } else { "on" })),
            ("denormal-fp-math-f32", self.allow_flush_denorm.then_some("preserve-sign")),
        ];
        // Older releases of llc refuse a flag that comes twice.
        let is_given =
            |name| given.llc_args.iter().any(|it| it.trim_start_matches('-').split('=').next() == Some(name));
        let flags = flags.into_iter().filter(|&(name, _)| !is_given(name));
        own.llc_args = flags.filter_map(|(name, value)| Some(format!("-{name}={}", value?))).collect();
        given.or(&own)
    }
}
