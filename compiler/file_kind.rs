//! Tells by its contents what a file is, so that a message can name one that was given by mistake.

use std::fmt::{self, Display, Formatter};

use memchr::memmem;

/// What is not MLIR text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FileKind {
    MlirBytecode,
    TorchBytecode,
    StableHloBytecode,
    /// What `jax.export` serializes.
    StableHloArtifact,
    Onnx,
    /// A model or its weights, in another framework's format, under that format's name.
    Model(&'static str),
    Npy,
    Npz,
    Pickle,
    /// Text in an encoding of this name.
    WideText(&'static str),
    GitLfsPointer,
    Other(&'static str),
}

use FileKind::{Model, Other};

const MACHINE_CODE: FileKind = Other("an object file, a shared library or an executable");
const LLVM_IR: FileKind = Other("LLVM IR");

/// No MLIR text starts with one of these. The first that fits counts.
const PREFIXES: &[(&[u8], FileKind)] = &[
    (b"\x93NUMPY", FileKind::Npy),
    (b"\x80\x02\x8a\x0a\x6c\xfc\x9c\x46", Model("a PyTorch file")),
    (b"\x08\x01\x12", Model("a TensorFlow SavedModel")),
    (b"GGUF", Model("a GGUF model")),
    (b"\x89HDF", Model("an HDF5 file")),
    (b"HloModule ", Model("XLA's HLO text")),
    (b"\xff\xfe\0\0", FileKind::WideText("UTF-32")),
    (b"\0\0\xfe\xff", FileKind::WideText("UTF-32")),
    (b"\xff\xfe", FileKind::WideText("UTF-16")),
    (b"\xfe\xff", FileKind::WideText("UTF-16")),
    (b"version https://git-lfs", FileKind::GitLfsPointer),
    (b"\x7fELF", MACHINE_CODE),
    (b"\xcf\xfa\xed\xfe", MACHINE_CODE),
    (b"\x64\x86", MACHINE_CODE),
    (b"MZ", MACHINE_CODE),
    (b"!<arch>\n", Other("a static library")),
    (b"BC\xc0\xde", Other("LLVM bitcode")),
    (b"\xde\xc0\x17\x0b", Other("LLVM bitcode")),
    (b"; ModuleID", LLVM_IR),
    (b"source_filename ", LLVM_IR),
    (b"target datalayout ", LLVM_IR),
    (b"target triple ", LLVM_IR),
    (b"define ", LLVM_IR),
    (b"declare ", LLVM_IR),
    (b"\x03\x02\x23\x07", Other("a SPIR-V binary")),
    (b"#include <", Other("C or C++")),
    (b"#include \"", Other("C or C++")),
    (b"\x1f\x8b", Other("compressed with gzip")),
    (b"\xfd7zXZ\0", Other("compressed with xz")),
    (b"\x28\xb5\x2f\xfd", Other("compressed with zstd")),
    (b"\x89PNG", Other("a PNG image")),
    (b"\xff\xd8\xff", Other("a JPEG image")),
];

impl FileKind {
    pub fn of(bytes: &[u8]) -> Option<Self> {
        // The length of a safetensors header may look like any prefix.
        if let [_, _, _, _, 0, 0, 0, 0, b'{', b'"', ..] = bytes {
            return Some(Model("a safetensors file"));
        }
        if let Some(&(_, kind)) = PREFIXES.iter().find(|(prefix, _)| bytes.starts_with(prefix)) {
            return Some(kind);
        }
        Some(match bytes {
            [b'M', b'L', 0xef, b'R', _, producer @ ..] if producer.starts_with(b"StableHLO") => Self::StableHloArtifact,
            [b'M', b'L', 0xef, b'R', ..] if has_string(bytes, b"stablehlo\0") => Self::StableHloBytecode,
            [b'M', b'L', 0xef, b'R', ..] if has_string(bytes, b"torch\0") => Self::TorchBytecode,
            [b'M', b'L', 0xef, b'R', ..] => Self::MlirBytecode,
            [b'P', b'K', 3, 4, ..] => Self::of_zip(bytes),
            // Protobuf: `ir_version`, and then the tag of another field of a `ModelProto`.
            [0x08, 2..0x80, 0x12 | 0x1a | 0x22 | 0x28 | 0x32 | 0x3a | 0x42, ..] => Self::Onnx,
            [0x80, 2..=5, ..] => Self::Pickle,
            // A FlatBuffer's identifier follows the offset of its root.
            [_, _, _, 0, b'T', b'F', b'L', b'3', ..] => Model("a TensorFlow Lite model"),
            [_, _, _, 0, b'E', b'T', b'1', b'2', ..] => Model("an ExecuTorch model"),
            [b'\t'..=b'~', 0, b'\t'..=b'~', 0, ..] | [0, b'\t'..=b'~', 0, b'\t'..=b'~', ..] => Self::WideText("UTF-16"),
            _ => return None,
        })
    }

    /// By the names of the last members, which the directory at the end of the archive has.
    fn of_zip(bytes: &[u8]) -> Self {
        let end = &bytes[bytes.len().saturating_sub(1024)..];
        let has = |name: &str| memmem::find(end, name.as_bytes()).is_some();
        if has(".npy") {
            Self::Npz
        } else if has("/data.pkl") || has("/version") {
            Model("a PyTorch file")
        } else if has("model.weights.h5") {
            Model("a Keras model")
        } else {
            Other("a zip archive")
        }
    }
}

/// Bytecode has a table of strings, each of which ends in a NUL.
fn has_string(bytecode: &[u8], string: &[u8]) -> bool {
    memmem::find(bytecode, string).is_some()
}

/// It completes "this file is".
impl Display for FileKind {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::MlirBytecode | Self::TorchBytecode | Self::StableHloBytecode => "MLIR bytecode",
            Self::StableHloArtifact => "a StableHLO portable artifact",
            Self::Onnx => "an ONNX model",
            Self::Npy => "a NumPy array",
            Self::Npz => "a NumPy .npz archive",
            Self::Pickle => "a Python pickle",
            Self::GitLfsPointer => "an unfetched Git LFS pointer",
            Self::Model(name) | Self::WideText(name) | Self::Other(name) => name,
        })
    }
}
