//! `encrypt` and `decrypt`. `interop/keys/age.sh` crosses them with the real age.

mod common;

use std::io::Write;
use std::process::Stdio;

use age::secrecy::ExposeSecret;
use common::Run;
use common::folder::Folder;

const CHUNK: usize = 64 << 10;
const CLASSICAL: &str = "age1qyqszqgpqyqszqgpqyqszqgpqyqszqgpqyqszqgpqyqszqgpqyqs3290gq";

fn plaintext(len: usize) -> Vec<u8> {
    (0..len).map(|i| (i % 251) as u8).collect()
}

/// A folder in which `age` is `plain`, encrypted to `pub`.
fn sealed(scheme: &str, len: usize) -> Folder {
    let folder = Folder::with(scheme);
    folder.write("plain", plaintext(len));
    folder.run("encrypt -r pub -o age plain").ok();
    folder
}

#[track_caller]
fn opens(folder: &Folder, options: &str) {
    folder.run(&format!("decrypt -o out {options}")).ok();
    assert!(folder.read("out") == folder.read("plain"), "{options}");
    std::fs::remove_file(folder.path("out")).unwrap();
}

#[test]
fn every_size_comes_back() {
    let folder = Folder::with("x-wing");
    for len in [0, 1, CHUNK - 1, CHUNK, CHUNK + 1, 2 * CHUNK, 40 * CHUNK] {
        folder.write("plain", plaintext(len));
        for form in ["", " -a"] {
            folder
                .run(&format!("encrypt -r pub -o age plain{form}"))
                .ok();
            opens(&folder, "-i key age");
        }
    }
}

#[test]
fn every_recipient_can_open_it() {
    let folder = sealed("x-wing", 100);
    let kems = latkex::catalog::standard().filter(|kem| latkex::hpke::kem_id(kem).is_some());
    let names = Vec::from_iter(kems.map(|kem| kem.name()));
    assert_eq!(names.len(), 10);
    let mut list = String::from("\u{feff}# the team\r\n\r\n");
    for (i, name) in names.iter().enumerate() {
        folder
            .run(&format!("keygen {name} --out {name} --pub {name}.pub"))
            .ok();
        list += &folder
            .run(&format!(
                "convert {name}.pub --to {}",
                ["age", "pem"][i % 2]
            ))
            .ok();
    }
    folder.write("list", list);
    folder.run("encrypt -R list -r pub -o age plain").ok();
    for name in names {
        opens(&folder, &format!("-i {name} age"));
        folder
            .run(&format!("convert {name} --to age --out id --force"))
            .ok();
        opens(&folder, "-i id age");
    }
    folder.run("keygen x-wing --out other").ok();
    opens(&folder, "-i other -i key age");
}

#[test]
fn the_age_crate_agrees_on_x_wing() {
    let folder = Folder::with("x-wing");
    let identity = age::pq::Identity::generate();
    let (secret, public) = (identity.to_string(), identity.to_public());
    let secret = secret.expose_secret();
    folder.write(
        "id",
        format!("# public key: {public}\nAGE-SECRET-KEY-1QQQQ\n{secret}\n"),
    );
    assert_eq!(folder.run("convert id --to age").ok().trim(), secret);

    for len in [0, 100, CHUNK, CHUNK + 1, 3 * CHUNK] {
        folder.write("plain", plaintext(len));
        folder
            .run(&format!("encrypt -r {public} -o ours plain"))
            .ok();
        assert!(age::decrypt(&identity, &folder.read("ours")).unwrap() == plaintext(len));
        folder.write("theirs", age::encrypt(&public, &plaintext(len)).unwrap());
        opens(&folder, "-i id theirs");
    }
}

#[test]
fn a_pipe_may_deliver_a_few_bytes_at_a_time() {
    let folder = Folder::with("x-wing");
    let trickle = |line: &str, input: &[u8]| {
        let mut child = folder.command(line).stdin(Stdio::piped()).spawn().unwrap();
        let mut pipe = child.stdin.take().unwrap();
        for (i, piece) in input.chunks(3).enumerate() {
            pipe.write_all(piece).unwrap();
            if i < 20 {
                std::thread::sleep(std::time::Duration::from_millis(2));
            }
        }
        drop(pipe);
        assert!(child.wait().unwrap().success());
    };
    for line in ["encrypt -r pub -o age", "encrypt -r pub -o age -a"] {
        trickle(line, &plaintext(CHUNK));
        trickle("decrypt -i key -o out", &folder.read("age"));
        assert!(folder.read("out") == plaintext(CHUNK));
    }
}

#[test]
fn armour_is_read_as_people_save_it() {
    let folder = sealed("x-wing", 2 * CHUNK);
    let text = folder.run("encrypt -a -r pub plain").ok();
    let wrapped = text.lines().map(|line| match line.len() {
        64 => format!("{}\n{}\n", &line[..41], &line[41..]),
        _ => format!("{line}\n"),
    });
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let forms: [Vec<u8>; _] = [
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        windows.into(),
        text.replace('\n', "\r").into(),
        format!("\n\n  {}", text.replace('\n', " \n\n\t")).into(),
        text.replace('\n', "\n\u{a0}").into(),
        String::from_iter(wrapped).into(),
        text.trim_end().into(),
    ];
    for form in forms {
        folder.write("age", form);
        opens(&folder, "-i key age");
    }
}

#[test]
fn a_damaged_file_gives_no_output() {
    let folder = sealed("x-wing", 2 * CHUNK);
    let (file, text) = (
        folder.read("age"),
        folder.run("encrypt -a -r pub plain").ok(),
    );
    let header = file.len() - 2 * (CHUNK + 16) - 16;
    let flipped = |at: usize| {
        let mut file = file.clone();
        file[at] = if file[at] == b'A' { b'B' } else { b'A' };
        file
    };
    folder.write("old", "as it was");
    for (damaged, cause) in [
        (vec![], "empty"),
        (file[..10].into(), "truncated"),
        (file[..500].into(), "truncated"),
        (file[..header].into(), "truncated"),
        (file[..header + 16].into(), "truncated"),
        (file[..header + 16 + CHUNK + 16].into(), "truncated"),
        (file[..file.len() - 1].into(), "truncated"),
        ([&file[..], b"\n"].concat(), "altered"),
        (flipped(100), "altered"),
        (flipped(header - 10), "header is altered"),
        (flipped(header + 3), "altered"),
        (flipped(file.len() - 1), "altered"),
        (text[..text.len() - 5].into(), "truncated"),
        (text[..text.len() / 2].into(), "truncated"),
        (text[..text.rfind("-----END").unwrap()].into(), "truncated"),
        (format!("{text}more").into(), "text after its END line"),
        (text.repeat(2).into(), "text after its END line"),
        (text.replacen("\n", "\n!", 100).into(), "altered"),
        (format!("{text}{}", "\n".repeat(1025)).into(), "blank lines"),
        (
            String::from_utf8_lossy(&file).replace('\n', "\r\n").into(),
            "saved as text",
        ),
        (folder.read("pub"), "not an age file"),
    ] {
        folder.write("age", damaged);
        for out in ["new", "old"] {
            folder
                .run(&format!("decrypt -i key -o {out} age"))
                .fails(1, cause);
        }
        assert_eq!(folder.names(), ["age", "key", "old", "plain", "pub"]);
        assert_eq!(folder.read("old"), b"as it was");
    }
}

#[cfg(unix)]
#[test]
fn a_full_disk_is_reported_wherever_it_strikes() {
    // In the last block, and while the cipher is still at work.
    for len in [CHUNK, 80 * CHUNK] {
        let folder = sealed("x-wing", len);
        folder.write("old", "as it was");
        for line in ["encrypt -r pub plain", "decrypt -i key age"] {
            folder
                .shell(&format!("trap '' XFSZ; ulimit -f 9; latkex {line} -o old"))
                .fails(1, "File too large");
            assert_eq!(folder.read("old"), b"as it was");
            assert_eq!(folder.names(), ["age", "key", "old", "plain", "pub"]);
        }
    }
}

#[test]
fn a_wrong_key_says_which_is_needed() {
    let folder = sealed("frodo976aes-p384", 1);
    folder.run("keygen x-wing --out other").ok();
    folder.run("keygen frodo976aes-p384 --out same").ok();
    for (key, cause) in [
        ("other", "for a key of frodo976aes-p384, not of x-wing"),
        ("same", "for another frodo976aes-p384 key"),
        ("pub", "but a private key is needed"),
        ("age", "an encrypted message, but a key is needed"),
    ] {
        folder.run(&format!("decrypt -i {key} age")).fails(1, cause);
    }
}

#[test]
fn only_post_quantum_recipients_are_taken() {
    let folder = sealed("x-wing", 1);
    let encrypt = |options: &str| folder.run(&format!("encrypt -o new plain -r pub {options}"));
    for (scheme, cause) in [
        ("frodokem-1344-shake", "use a frodo1344shake-p384 key"),
        ("fsxy-x-wing", "identity key"),
    ] {
        folder
            .run(&format!("keygen {scheme} --out k --pub p --force"))
            .ok();
        encrypt("-r p").fails(1, cause);
    }
    encrypt(&format!("-r {CLASSICAL}")).fails(1, "classical");
    encrypt("-r key").fails(1, "but a public key is needed");
    let secret = folder.run("convert key --to age").ok();
    let said = encrypt(&format!("-r {}", secret.trim()))
        .fails(1, "private key")
        .stderr();
    assert!(!said.contains(secret.trim()));

    let good = folder.run("convert pub --to age").ok();
    for (line, cause) in [
        (CLASSICAL, "list:2: it is a classical key"),
        ("ssh-ed25519 AAAA", "list:2: it is a classical key"),
        ("bob.pub", "list:2: this is not a public key"),
        (&good[..1000], "list:2: the age key is damaged"),
    ] {
        folder.write("list", format!("{good}{line}\n"));
        encrypt("-R list").fails(1, cause);
    }
    folder.write("list", format!("{good}{CLASSICAL}\n"));
    encrypt("-r list").fails(1, "pass a list with -R");
    assert!(!folder.path("new").exists());
}

#[test]
fn a_header_has_one_limit_for_both_commands() {
    let folder = sealed("frodo1344aes-p384", 1);
    // Each stanza has 29,131 bytes, so 576 of them pass 16 MiB.
    let line = format!("encrypt -o new plain{}", " -r pub".repeat(576));
    folder
        .run(&line)
        .fails(1, "the limit for an age header is 16 MiB");

    let start = "age-encryption.org/v1\n";
    let decrypt = |file: String| folder.command("decrypt -i key").feed(file);
    decrypt(format!("{start}-> {}", "a".repeat(16 << 20))).fails(1, "16 MiB");
    let stanzas = |count| {
        format!(
            "{start}{}--- {}\n{:16}",
            "-> a\n\n".repeat(count),
            "A".repeat(43),
            ""
        )
    };
    decrypt(stanzas(70_000)).fails(1, "200000 words");
    // Parsing this anew after every line would take many minutes.
    decrypt(stanzas(60_000)).fails(1, "for a key of a,");
}

#[test]
#[cfg(unix)]
fn no_input_or_key_is_written_over() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = sealed("x-wing", 100);
    symlink("plain", folder.path("link")).unwrap();
    let files = || Vec::from_iter(folder.names().iter().map(|name| folder.read(name)));
    let before = files();
    for (line, code, cause) in [
        ("encrypt -r pub -o link plain", 2, "given twice"),
        ("encrypt -r pub -o plain <link", 2, "given twice"),
        ("encrypt -r pub plain >>plain", 2, "given twice"),
        ("decrypt -i key -o ./age age", 2, "given twice"),
        ("decrypt -i key -o key age", 2, "given twice"),
        ("encrypt -r pub -o key plain", 1, "holds a key"),
        ("encrypt -r pub -o age .", 1, "cannot read ."),
        ("decrypt -i - <key", 2, "only one file"),
    ] {
        folder.shell(&format!("latkex {line}")).fails(code, cause);
        assert!(files() == before, "{line}");
    }
    for line in ["encrypt -r pub plain", "decrypt -i key age"] {
        folder.command(line).run_unheard().fails(1, "cannot write");
    }
    folder.run("decrypt -i key -o out age").ok();
    assert_eq!(
        folder.path("out").metadata().unwrap().permissions().mode() & 0o777,
        0o600
    );
}

#[test]
#[cfg(target_os = "linux")]
fn a_killed_command_leaves_no_file() {
    let folder = sealed("x-wing", 40 * CHUNK);
    let (before, file) = (folder.names(), folder.read("age"));
    let mut command = folder.command("decrypt -i key -o out");
    let mut child = command.stdin(Stdio::piped()).spawn().unwrap();
    // A pipe holds far less than this, so the command has begun to write.
    child
        .stdin
        .as_mut()
        .unwrap()
        .write_all(&file[..39 * CHUNK])
        .unwrap();
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(folder.names(), before);
}
