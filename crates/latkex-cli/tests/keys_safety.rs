//! No command loses a key or gives away a secret.

#![cfg(unix)]

mod common;

use std::os::unix::fs::symlink;

use common::Run;
use common::folder::Folder;

#[test]
fn a_secret_never_shares_a_file_with_its_ciphertext() {
    let folder = Folder::with("x-wing");
    symlink("/dev/stdout", folder.path("out")).unwrap();
    symlink("new", folder.path("dangling")).unwrap();
    for options in [
        "--ct /dev/stdout",
        "--ct /dev/fd/1",
        "--ct out",
        "--ct - --secret out",
        "--ct /dev/fd/3 3>&1",
    ] {
        let ran = folder.shell(&format!("latkex encap pub {options}"));
        assert_eq!(ran.fails(2, "cannot share standard output").stdout(), "");
    }
    for (options, cause) in [
        ("--ct sent >sent", "cannot share standard output"),
        ("--ct - --secret sent >sent", "cannot share standard output"),
        ("--ct /dev/fd/3 --secret sent 3>sent", "given twice"),
        (
            "--ct /dev/fd/3 --secret /dev/fd/4 3>sent 4>&3",
            "given twice",
        ),
        ("--ct new --secret dangling", "given twice"),
    ] {
        folder
            .shell(&format!("latkex encap pub {options}"))
            .fails(2, cause);
        assert_eq!(folder.read("sent"), b"");
    }
    folder.run("encap pub --ct ct").ok();
    folder
        .shell("latkex decap key --ct ct >>ct")
        .fails(2, "given twice");
    assert_eq!(folder.read("ct").len(), 1120);

    folder
        .shell("latkex encap pub --ct out --secret raw >sent")
        .ok();
    let secret = folder.run("decap key --ct sent").ok();
    assert_eq!(secret.trim(), hex::encode(folder.read("raw")));
    folder
        .run("encap pub --ct /dev/null --secret /dev/null")
        .ok();
}

#[test]
fn an_output_never_replaces_an_input() {
    let folder = Folder::with("x-wing");
    let key = folder.read("key");
    std::fs::hard_link(folder.path("key"), folder.path("hard")).unwrap();
    for line in [
        "pubkey - --out key --force <key",
        "pubkey /dev/stdin --out key --force <key",
        "pubkey key --out hard --force",
        "keygen x-wing --out key --pub - --force >>key",
    ] {
        folder
            .shell(&format!("latkex {line}"))
            .fails(2, "given twice");
        assert_eq!(folder.read("key"), key, "{line}");
    }
}

#[test]
fn what_is_left_of_a_key_is_spared() {
    let folder = Folder::with("ml-kem-768");
    folder.run("encap pub --ct ct").ok();
    folder.run("keygen fsxy-x-wing --der --out id").ok();
    folder
        .run("keygen frodokem-976-aes --der --out der --pub der.pub")
        .ok();
    let pem = String::from_utf8(folder.read("key")).unwrap();
    let (_, headless) = pem.split_once('\n').unwrap();
    let remains: [Vec<u8>; _] = [
        pem[..pem.len() - 40].into(),
        headless.into(),
        headless[..70].into(),
        pem.replacen('M', "*", 1).into(),
        (pem[..100].encode_utf16().flat_map(u16::to_le_bytes)).collect(),
        [pem.as_bytes(), &[b'\n'; 1 << 20]].concat(),
        folder.read("id")[..30].into(),
        folder.read("der")[..5000].into(),
        folder.read("der.pub")[..5000].into(),
        [folder.read("id"), b"and a note".into()].concat(),
        "# created today\nAGE-SECRET-KEY-1QQQQ".into(),
    ];
    for (i, remain) in remains.iter().enumerate() {
        folder.write("old", remain);
        for line in [
            "encap pub --ct old",
            "encap pub --ct ct --secret old",
            "decap key --ct ct --secret old",
            "compare x25519 --html old",
        ] {
            folder.run(line).fails(1, "old holds a key");
        }
        assert!(folder.read("old") == *remain, "{i}");
    }
    folder.write("latkex-list.1", &pem);
    folder.run("man --out .").fails(1, "holds a key");

    // One ciphertext in 256 starts as DER does.
    folder.write("old", [&[0x30, 0x82, 0x7f, 0xff][..], &[7; 1084]].concat());
    folder.run("encap pub --ct old").ok();
}

#[test]
fn a_half_that_nobody_takes_fails_and_changes_no_file() {
    let folder = Folder::with("x-wing");
    folder.run("encap pub --ct ct --secret raw").ok();
    let files = || Vec::from_iter(folder.names().iter().map(|name| folder.read(name)));
    let before = files();
    for line in [
        "keygen x-wing --out -",
        "keygen x-wing --out - --pub new",
        "keygen x-wing --out /dev/stdout --pub pub --force",
        "keygen x-wing --out key --pub - --force",
        "encap pub --ct ct",
        "encap pub --ct - --secret raw",
        "decap key --ct ct",
    ] {
        folder.command(line).run_unheard().fails(1, "cannot write");
        // This output is open, but only for reading.
        (folder.shell(&format!("latkex {line} 1</dev/zero"))).fails(1, "cannot write");
        assert!(files() == before, "{line}");
    }
}

#[test]
fn a_pair_in_one_file_must_match() {
    let folder = Folder::with("x-wing");
    folder.shell("cp key pair; latkex pubkey pair >>pair").ok();
    let secret = folder.run("encap pair --ct ct").ok();
    assert_eq!(folder.run("decap pair --ct ct").ok(), secret);
    folder
        .shell("latkex keygen x-wing --out - --pub /dev/stdout >other")
        .ok();
    folder.run("encap other --ct ct").ok();

    folder
        .shell("latkex pubkey other | cat key - >crossed")
        .ok();
    for line in ["inspect", "pubkey", "encap --ct ct", "decap --ct ct"] {
        (folder.run(&format!("{line} crossed"))).fails(1, "the public key of another");
    }
}

#[test]
fn a_dangling_link_is_written_through() {
    let folder = Folder::with("x-wing");
    symlink("new", folder.path("link")).unwrap();
    folder.run("keygen x-wing --out link").ok();
    assert!(folder.path("link").is_symlink());
    folder.run("inspect new").ok();
}
