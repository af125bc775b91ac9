//! `keygen`, `pubkey`, `inspect`, `encap` and `decap`.

mod common;

use std::fs;

use base64ct::{Base64, Base64UrlUnpadded, Encoding};
use common::Run;
use common::folder::Folder;

#[test]
fn both_parties_get_one_secret() {
    for (scheme, bytes) in [
        ("MLKEM768", 32),
        ("x-wing --der", 32),
        ("frodokem-640-aes", 16),
    ] {
        let folder = Folder::with(scheme);
        let secret = folder.run("encap pub --ct ct").ok();
        assert_eq!(secret.len(), 2 * bytes + 1);
        assert_eq!(folder.run("decap key --ct ct").ok(), secret);
        assert_eq!(folder.run("decap key --ct ct --secret raw").ok(), "");
        assert_eq!(hex::encode(folder.read("raw")), secret.trim());
        assert_ne!(folder.run("encap pub --ct ct").ok(), secret);
    }
}

#[test]
fn a_pair_has_one_public_key_and_one_fingerprint() {
    for (scheme, kind) in [("x-wing", "kem"), ("fsxy-x-wing", "ake")] {
        let folder = Folder::with(scheme);
        assert_eq!(folder.run("pubkey key").ok().as_bytes(), folder.read("pub"));
        let mut facts = folder.run("inspect key --json").json();
        assert_eq!(
            [
                &facts["scheme"],
                &facts["kind"],
                &facts["tier"],
                &facts["key"]
            ],
            [scheme, kind, "standard", "private"]
        );
        facts["key"] = "public".into();
        assert_eq!(folder.run("inspect pub --json").json(), facts);
        let fingerprint = facts["fingerprint"].as_str().unwrap();
        assert!(
            folder
                .run("inspect pub")
                .ok()
                .contains(&format!("fingerprint: {fingerprint}\n"))
        );
    }
}

#[test]
fn a_dash_is_standard_input_or_output() {
    let folder = Folder::with("x-wing");
    let key = folder.run("keygen x-wing --out -").ok();
    let public = folder.command("pubkey -").feed(&key).ok();
    let ciphertext = folder
        .command("encap - --ct - --format base64 --secret sent")
        .feed(public)
        .ok();
    fs::write(folder.path("key"), &key).unwrap();
    let received = folder.command("decap key --ct -").feed(ciphertext).ok();
    assert_eq!(received.trim(), hex::encode(folder.read("sent")));

    folder
        .run("encap pub --ct -")
        .fails(2, "cannot share standard output");
    folder
        .command("decap - --ct -")
        .feed(&key)
        .fails(2, "only one file");
    assert_eq!(folder.command("pubkey key").run_unheard().ok(), "");
}

#[test]
fn a_ciphertext_is_read_in_any_format() {
    let folder = Folder::with("ml-kem-768");
    let secret = folder.run("encap pub --ct ct").ok();
    let raw = folder.read("ct");
    let (hex, base64) = (hex::encode(&raw), Base64::encode_string(&raw));
    let wrapped = base64
        .as_bytes()
        .chunks(76)
        .collect::<Vec<_>>()
        .join(&b"\r\n  "[..]);
    let utf16 = |text: &str, unit: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(unit).collect();
    let forms: [Vec<u8>; _] = [
        [&raw[..], b"\r\n"].concat(),
        format!("\u{feff}0x{} \r\n", hex.to_uppercase()).into(),
        wrapped,
        Base64UrlUnpadded::encode_string(&raw).into(),
        utf16(&format!("\u{feff}{hex}\r\n"), u16::to_le_bytes),
        utf16(&base64, u16::to_be_bytes),
    ];
    for form in forms {
        assert_eq!(folder.command("decap key --ct -").feed(form).ok(), secret);
    }

    let decap = |file: &[u8]| folder.command("decap key --ct -").feed(file);
    decap(&raw[..1000]).fails(
        1,
        "has 1000 bytes, but ml-kem-768 takes 1088; it may be truncated",
    );
    // This is as long as a raw ciphertext.
    decap(&hex.as_bytes()[..1088]).fails(1, "has 544 bytes");
    decap(&hex.as_bytes()[..99]).fails(1, "odd number of hex digits");
    decap(&raw[..768]).fails(1, "the size of one for ml-kem-512");
    decap(b"").fails(1, "empty");
    decap(b"see attached!").fails(1, "not hex or base64");
    decap(&folder.read("pub")).fails(1, "holds a key, but a ciphertext");
}

#[test]
fn the_wrong_key_is_named() {
    let folder = Folder::with("x-wing");
    folder.run("encap pub --ct ct").ok();
    folder
        .run("decap pub --ct ct")
        .fails(1, "pub: the file holds a public key, but a private");
    folder
        .run("encap key --ct ct")
        .fails(1, "key: the file holds a private key, but a public");
    folder.run("inspect ct").fails(1, "error: ct: the ");
    folder
        .run("inspect missing")
        .fails(1, "cannot read missing");
    folder.run("inspect .").fails(1, "cannot read .");
    folder
        .command("inspect -")
        .feed(&folder.read("pub")[..500])
        .fails(1, "standard input: the file is truncated");

    folder.run("keygen fsxy-x-wing --out id --pub id.pub").ok();
    folder.run("encap id.pub --ct ct").fails(1, "identity key");
    folder.run("decap id --ct ct").fails(1, "identity key");
}

#[test]
fn only_reusable_keys_are_made() {
    let folder = Folder::with("x-wing");
    for (scheme, cause) in [
        ("efrodokem-640-aes", "not safe to reuse"),
        ("newhope --allow-study", "one-time"),
        ("X25519MLKEM768", "one-time"),
        ("x25519", "classical"),
        ("ml-dsa-65", "signature"),
        ("newhope-cca", "--allow-study"),
        ("ml-kem-769", "ml-kem-768"),
    ] {
        folder
            .run(&format!("keygen {scheme} --out new"))
            .fails(2, cause);
    }
    assert_eq!(folder.names(), ["key", "pub"]);
}

#[test]
fn a_study_key_needs_consent_to_protect_anything() {
    let folder = Folder::with("newhope-cca --allow-study");
    assert_eq!(folder.run("inspect pub --json").json()["tier"], "study");
    folder.run("encap pub --ct ct").fails(2, "--allow-study");
    let secret = folder.run("encap pub --ct ct --allow-study").ok();
    let received = folder.run("decap key --ct ct");
    assert_eq!(received.ok(), secret);
    assert!(received.stderr().contains("study scheme"));
}

#[test]
fn no_slip_costs_a_key() {
    let folder = Folder::with("x-wing");
    let before = (folder.read("key"), folder.read("pub"));
    folder
        .run("keygen x-wing --out key --pub new")
        .fails(1, "key exists; pass --force");
    folder
        .run("keygen x-wing --out new --pub pub")
        .fails(1, "pub exists; pass --force");
    folder
        .run("keygen x-wing --out key --pub ./key --force")
        .fails(2, "given twice");
    folder
        .run("keygen x-wing --out key --pub missing/pub --force")
        .fails(1, "cannot write missing/pub");
    folder
        .run("pubkey key --out key --force")
        .fails(2, "given twice");
    folder.run("pubkey pub --out key").fails(1, "--force");
    folder.run("encap pub --ct key").fails(1, "key holds a key");
    folder
        .run("encap pub --ct new --secret key")
        .fails(1, "key holds a key");
    folder
        .run("encap pub --ct new --secret new")
        .fails(2, "given twice");
    assert_eq!((folder.read("key"), folder.read("pub")), before);
    assert_eq!(folder.names(), ["key", "pub"]);

    folder.run("keygen x-wing --out key --pub pub --force").ok();
    assert_ne!(folder.read("key"), before.0);
    assert_eq!(folder.run("pubkey key").ok().as_bytes(), folder.read("pub"));
}

#[test]
fn the_limit_is_one_mebibyte() {
    let folder = Folder::with("x-wing");
    let mut file = folder.read("pub");
    file.resize(1 << 20, b'\n');
    folder.command("inspect -").feed(&file).ok();
    file.push(b'\n');
    folder.command("inspect -").feed(&file).fails(1, "1 MiB");
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;

    #[test]
    fn secrets_are_for_their_owner_alone() {
        let folder = Folder::with("x-wing");
        let mode = |name| folder.path(name).metadata().unwrap().permissions().mode() & 0o777;
        fs::set_permissions(folder.path("key"), fs::Permissions::from_mode(0o666)).unwrap();
        folder
            .shell("umask 022; latkex keygen x-wing --out key --pub pub --force")
            .ok();
        folder
            .shell("umask 0; latkex encap pub --ct ct --secret raw")
            .ok();
        assert_eq!(
            ["key", "pub", "raw", "ct"].map(mode),
            [0o600, 0o644, 0o600, 0o666]
        );
    }

    /// The size limit makes a write fail partway, as a full disk does, and needs no privilege.
    #[test]
    fn a_full_disk_leaves_the_old_files_whole() {
        let folder = Folder::with("x-wing");
        let before = (folder.read("key"), folder.read("pub"));
        // The first fails on the private key, and the second on the public one.
        for scheme in ["frodokem-976-aes", "x-wing"] {
            let line = format!("keygen {scheme} --out key --pub pub --force");
            folder
                .shell(&format!("trap '' XFSZ; ulimit -f 1; latkex {line}"))
                .fails(1, "cannot write");
            assert_eq!((folder.read("key"), folder.read("pub")), before);
            assert_eq!(folder.names(), ["key", "pub"]);
        }
    }

    #[test]
    fn links_and_devices_are_written_through() {
        let folder = Folder::with("x-wing");
        let before = folder.read("key");
        symlink("key", folder.path("link")).unwrap();
        folder
            .run("pubkey key --out link --force")
            .fails(2, "given twice");
        folder.run("keygen x-wing --out link --force").ok();
        assert!(folder.path("link").is_symlink());
        assert_ne!(folder.read("key"), before);
        assert_eq!(
            folder.run("pubkey pub --out /dev/stdout").ok().as_bytes(),
            folder.read("pub")
        );
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn an_endless_file_is_refused_within_a_memory_cap() {
        let folder = Folder::with("x-wing");
        for line in [
            "inspect /dev/zero",
            "decap key --ct /dev/zero",
            "pubkey - </dev/zero",
        ] {
            folder
                .shell(&format!("ulimit -v 200000; latkex {line}"))
                .fails(1, "1 MiB");
        }
    }
}
