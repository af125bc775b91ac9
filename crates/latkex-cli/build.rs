//! Tells the tests whether there are outside vectors, so that those which lack them show as skipped.

fn main() {
    println!("cargo::rerun-if-env-changed=LATKEX_VECTORS");
    println!("cargo::rustc-check-cfg=cfg(outside_vectors)");
    if std::env::var_os("LATKEX_VECTORS").is_some_and(|folder| !folder.is_empty()) {
        println!("cargo::rustc-cfg=outside_vectors");
    }
}
