//! Prints `latkex.h`: cbindgen's declarations, and the sizes of every standard KEM in the catalog.

use std::error::Error;
use std::fmt::Write;
use std::path::Path;

use latkex::catalog;

fn main() -> Result<(), Box<dyn Error>> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut config = cbindgen::Config::from_file(folder.join("cbindgen.toml"))?;
    let macros = config.after_includes.get_or_insert_default();
    for kem in catalog::standard().filter_map(catalog::Entry::kem) {
        let entry = kem.entry();
        let name = entry.name().to_ascii_uppercase().replace('-', "_");
        writeln!(macros, "\n// \"{}\"", entry.name())?;
        for (what, size) in [
            ("PUBLIC_KEY", entry.public_key_bytes().ok_or("no keys")?),
            ("SECRET_KEY", entry.secret_key_bytes().ok_or("no keys")?),
            ("SEED", kem.seed_bytes()),
            ("CIPHERTEXT", kem.ciphertext_bytes()),
            ("SHARED_SECRET", kem.shared_bytes()),
        ] {
            writeln!(macros, "#define LATKEX_{name}_{what}_BYTES {size}")?;
        }
    }
    macros.pop();
    let builder = cbindgen::Builder::new().with_config(config);
    let header = builder.with_src(folder.join("src/lib.rs")).generate()?;
    header.write(std::io::stdout());
    Ok(())
}
