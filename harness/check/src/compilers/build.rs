//! A loaded code object, with what a caller needs to know to enter its functions.

use std::sync::{Arc, OnceLock};

use object::read::elf::ElfFile64;
use object::{LittleEndian, Object, ObjectSection};
use rustc_hash::FxHashMap;
use wavediff_emulator::{CodeObject, LoadError};
use wavediff_ir::{CallingConvention, FunctionId, Module};
use wavediff_isa::{Chip, Features, Target};

use super::fingerprint::Fingerprints;
use super::{Abi, Binary, Failure};
use crate::Verdict;
use crate::execute::depends_on_abi;

/// The register that tells the hardware which inputs of a pixel shader have VGPRs.
const SPI_PS_INPUT_ADDR: u32 = 0x286d0;

/// Machine code that is ready to run.
#[derive(Clone, Debug)]
pub struct Build {
    #[doc(hidden)]
    pub code: CodeObject,
    #[doc(hidden)]
    pub abi: Abi,
    pub(crate) tolerates_approximation: bool,
    pub(crate) is_prebuilt: bool,
    pub(crate) refusals: FxHashMap<FunctionId, String>,
    #[doc(hidden)]
    pub code_object_version: u8,
    /// For the pixel shaders that state it, a mask of the inputs that have VGPRs.
    pub(crate) pixel_inputs: FxHashMap<FunctionId, u32>,
    pub(crate) optimized: Option<Arc<Module>>,
    object: Arc<[u8]>,
    fingerprints: OnceLock<Option<Fingerprints>>,
}

impl From<LoadError> for Failure {
    fn from(error: LoadError) -> Self {
        let verdict = match error {
            LoadError::Corrupt(_) => Verdict::Crash,
            LoadError::Missing(_) => Verdict::Refused,
            _ => Verdict::Unsupported,
        };
        Self::new(verdict, error)
    }
}

impl Build {
    /// The chip that the code is for.
    pub fn chip(&self) -> Chip {
        self.code.chip()
    }

    /// What the code is for.
    pub fn target(&self) -> Target {
        self.code.target()
    }

    /// Whether a function of `module`, and all that it reaches, has the same code and data in both builds, and the
    /// same IR after opt. Code that only lies elsewhere in its object may count as different.
    pub fn has_same_code(&self, other: &Self, module: &Module, root: FunctionId) -> bool {
        let name = &module.functions[root].name;
        let facts = |build: &Self| {
            let all = build.fingerprints.get_or_init(|| Fingerprints::of(&build.object, module)).as_ref()?;
            let kernel = build.code.kernel(name).ok().map(|it| {
                (it.arguments, it.hidden_arguments, it.argument_bytes, it.max_group_size, it.required_group_size)
            });
            // A false flag or attribute is a fault of opt even where it leaves the code alone.
            let optimized = build.optimized.as_deref().map(|it| {
                let reached = it.reachable(it.function_named(name)).functions.into_iter();
                reached.map(|id| it.display_function(&it.functions[id]).to_string()).collect::<String>()
            });
            Some((all.reached_from(module, root), optimized, kernel, build.refusals.get(&root).cloned()))
        };
        // Two releases may pass arguments in different places, for which the same code cannot be right.
        let is_entered_alike = self.abi == other.abi || !depends_on_abi(&module.functions[root]);
        is_entered_alike && facts(self).is_some_and(|own| Some(own) == facts(other))
    }

    /// Loads the object that was built for `roots`.
    pub fn load(binary: &Binary, module: &Module, roots: &[FunctionId]) -> Result<Self, Failure> {
        let mut code = CodeObject::load_with(&binary.object, binary.chip, binary.wave_size)?;
        let has_choice = code.chip().has_feature(Features::WAVE32);
        let kernel = roots.iter().filter(|_| has_choice).find_map(|&id| code.kernel(&module.functions[id].name).ok());
        if let Some(kernel) = kernel.filter(|kernel| kernel.wave_size != code.target().wave_size) {
            code = CodeObject::load_with(&binary.object, binary.chip, Some(kernel.wave_size))?;
        }
        let elf = ElfFile64::<LittleEndian>::parse(&*binary.object).map_err(LoadError::from)?;

        // The section holds a list of register settings for each function, in the order of their code.
        let settings = elf.section_by_name(".AMDGPU.config").and_then(|section| section.data().ok());
        let settings = settings.unwrap_or_default().as_chunks().0.iter().map(|pair| u64::from_le_bytes(*pair));
        let masks = settings.filter(|&pair| pair as u32 == SPI_PS_INPUT_ADDR).map(|pair| (pair >> 32) as u32);
        let is_pixel_shader = |id: &FunctionId| module.functions[*id].convention == CallingConvention::PixelShader;
        let mut shaders = Vec::new();
        if roots.iter().any(is_pixel_shader) {
            let address = |id: FunctionId| Some((code.symbol(&module.functions[id].name)?.address, id));
            shaders.extend(module.functions.keys().filter(is_pixel_shader).filter_map(address));
            shaders.sort_unstable();
        }
        Ok(Self {
            pixel_inputs: shaders.into_iter().map(|(_, id)| id).zip(masks).collect(),
            code,
            optimized: binary.optimized.clone(),
            object: binary.object.as_slice().into(),
            fingerprints: OnceLock::new(),
            abi: binary.abi,
            tolerates_approximation: binary.tolerates_approximation,
            is_prebuilt: binary.is_prebuilt,
            refusals: binary.refusals.iter().cloned().collect(),
            code_object_version: elf.elf_header().e_ident.abi_version.saturating_add(2),
        })
    }
}
