//! Reads and changes the global symbols of a 64-bit, little-endian ELF object.

use elf::ElfBytes;
use elf::abi::{SHT_SYMTAB, STB_LOCAL, STB_WEAK};
use elf::endian::LittleEndian;
use elf::file::Class;

use crate::files::File;

/// The sizes of an entry in the symbol table, and of a section's header.
const SYMBOL_SIZE: usize = 24;
const SECTION_SIZE: usize = 64;
/// No name in C or C++ has a dot, and a demangler takes this for a clone's suffix.
const SUFFIX: &str = ".harness";

/// What becomes of a symbol of the harness's that the student's code defines too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    /// Both sides use the student's.
    Share,
    /// Each side uses its own.
    Separate,
    /// Each object uses its own.
    SeparateEach,
}

/// The inline functions and the instances of templates, which a linker merges in silence.
pub fn weak_names(object: &File) -> Option<Vec<String>> {
    let elf = ElfBytes::<LittleEndian>::minimal_parse(&object.bytes).ok()?;
    let (symbols, names) = elf.symbol_table().ok()??;
    let weak = symbols.iter().filter(|it| it.st_bind() == STB_WEAK && !it.is_undefined());
    Some(weak.filter_map(|it| names.get(it.st_name as usize).ok().map(String::from)).collect())
}

/// `None` for an object in another format.
pub fn change(object: &File, wanted: &dyn Fn(&str) -> Option<Change>) -> Option<File> {
    let elf = ElfBytes::<LittleEndian>::minimal_parse(&object.bytes).ok()?;
    let sections = elf.section_headers().filter(|_| elf.ehdr.class == Class::ELF64)?;
    let table = sections.iter().find(|section| section.sh_type == SHT_SYMTAB)?;
    let (symbols, names) = elf.symbol_table().ok()??;
    let old_names = sections.get(table.sh_link as usize).ok()?;
    let mut new_names = elf.section_data(&old_names).ok()?.0.to_vec();
    let mut bytes = object.bytes.to_vec();
    let mut write = |at: usize, value: &[u8]| {
        bytes.get_mut(at..at + value.len()).map(|place| place.copy_from_slice(value))
    };
    for (index, symbol) in symbols.iter().enumerate().filter(|it| it.1.st_bind() != STB_LOCAL) {
        let name = names.get(symbol.st_name as usize).ok()?;
        let Some(change) = wanted(name) else { continue };
        let at = table.sh_offset as usize + index * SYMBOL_SIZE;
        if !symbol.is_undefined() {
            write(at + 4, &[STB_WEAK << 4 | symbol.st_symtype()])?;
        }
        let suffix = match change {
            Change::Separate => SUFFIX,
            Change::SeparateEach if !symbol.is_undefined() => &object.path,
            _ => continue,
        };
        write(at, &u32::try_from(new_names.len()).ok()?.to_le_bytes())?;
        new_names.extend(format!("{name}{suffix}\0").bytes());
    }
    // The longer table of names goes at the end, so that nothing else moves.
    let header = elf.ehdr.e_shoff as usize + table.sh_link as usize * SECTION_SIZE;
    write(header + 24, &(object.bytes.len() as u64).to_le_bytes())?;
    write(header + 32, &(new_names.len() as u64).to_le_bytes())?;
    bytes.extend(new_names);
    Some(File::new(&object.path, bytes))
}
