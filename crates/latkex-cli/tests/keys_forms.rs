//! Keys as other programs hand them over, and `convert`.

mod common;

use base64ct::{Base64, Base64UrlUnpadded, Encoding};
use common::Run;
use common::folder::Folder;

/// `bytes` as libraries, hex dumpers, mail programs and JSON writers give them.
fn forms(bytes: &[u8]) -> Vec<Vec<u8>> {
    let each =
        |form: fn(&u8) -> String, between| Vec::from_iter(bytes.iter().map(form)).join(between);
    let base64 = Base64::encode_string(bytes);
    let lines = Vec::from_iter(base64.as_bytes().chunks(40).map(String::from_utf8_lossy));
    let texts = [
        format!("0X{}\r\n", hex::encode_upper(bytes)),
        each(|byte| format!("0x{byte:02x}"), " "),
        format!("{{ {} }}", each(|byte| format!("0x{byte:02X}"), ", ")),
        each(|byte| format!("{byte:02X}"), "-"),
        each(|byte| format!("\\x{byte:02x}"), ""),
        Base64UrlUnpadded::encode_string(bytes),
        format!("> {}\n", lines.join("\n> ")),
        format!(
            "\"{}\"",
            lines
                .join("\\n")
                .replace('/', "\\/")
                .replace('=', "\\u003d")
        ),
        base64,
    ];
    let binary = [bytes.to_vec(), [bytes, b"\n"].concat()];
    texts.map(Vec::from).into_iter().chain(binary).collect()
}

#[test]
fn a_raw_key_is_read_in_any_form_given_its_scheme() {
    let folder = Folder::with("ml-kem-768");
    folder
        .run("convert key --to expanded --der --out expanded")
        .ok();
    for (key, len) in [("pub", 1184), ("key", 64), ("expanded", 2400)] {
        let raw = folder.run(&format!("convert {key} --to raw")).0.stdout;
        assert_eq!(raw.len(), len);
        let pem = folder.run(&format!("convert {key} --to pem")).ok();
        for form in forms(&raw) {
            folder.write("raw", form);
            assert_eq!(
                folder.run("convert raw --scheme ml-kem-768 --to pem").ok(),
                pem
            );
        }
        folder.write("raw", &raw);
        folder
            .run("inspect raw")
            .fails(1, "ml-kem-768")
            .fails(1, "--scheme");
        (folder.run("inspect raw --scheme x-wing"))
            .fails(1, &format!("has {len} bytes, but x-wing"));
    }
    folder
        .run("inspect pub --scheme x-wing")
        .fails(1, "for ml-kem-768, not for x-wing");
    folder
        .run("inspect raw --scheme newhope")
        .fails(2, "one-time");

    // These 64 bytes have the size of a seed.
    folder.write("cut", &folder.read("expanded")[..64]);
    folder
        .run("inspect cut --scheme ml-kem-768")
        .fails(1, "truncated");
}

#[test]
fn every_command_takes_a_raw_key() {
    let folder = Folder::with("x-wing");
    let run = |line: &str| folder.run(&format!("{line} --scheme x-wing")).ok();
    run("convert key --to raw --out k");
    run("convert pub --to raw --out p");
    assert_eq!(run("pubkey k").as_bytes(), folder.read("pub"));
    assert_eq!(run("encap p --ct ct"), run("decap k --ct ct"));
    run("encrypt -r p -R p -o age pub");
    assert_eq!(run("decrypt -i k age").as_bytes(), folder.read("pub"));
}

#[test]
fn a_ciphertext_is_read_in_the_same_forms() {
    let folder = Folder::with("ml-kem-512");
    let secret = folder.run("encap pub --ct ct").ok();
    for form in forms(&folder.read("ct")) {
        assert_eq!(folder.command("decap key --ct -").feed(form).ok(), secret);
    }
}

#[test]
fn a_quoted_key_is_read() {
    let folder = Folder::with("x-wing");
    let pem = folder.run("pubkey pub").ok();
    let age = folder.run("convert pub --to age").ok();
    let (start, end) = age.split_at(1000);
    let der = folder.run("pubkey pub --der").0.stdout;
    let texts = [
        format!("Zoë wrote:\n> > {}", pem.replace('\n', "\n> > ")),
        serde_json::json!({"key": pem}).to_string(),
        format!("# Zoë\r\n> {start}\r\n> {end}"),
        serde_json::json!(age).to_string(),
    ];
    for form in texts.map(Vec::from).into_iter().chain(forms(&der)) {
        assert_eq!(folder.command("pubkey -").feed(form).ok(), pem);
    }
}

#[test]
fn every_form_gives_the_same_key_back() {
    for (scheme, forms) in [
        ("ml-kem-1024", "pem der raw age expanded"),
        ("frodo976shake-p384", "pem der raw age"),
        ("frodokem-976-aes", "pem der raw expanded"),
        ("fsxy-x-wing", "pem der raw"),
    ] {
        let folder = Folder::with(scheme);
        for form in forms.split(' ') {
            for key in ["key", "pub"]
                .into_iter()
                .filter(|&key| (key, form) != ("pub", "expanded"))
            {
                folder
                    .run(&format!("convert {key} --to {form} --out new --force"))
                    .ok();
                assert_eq!(
                    folder.run(&format!("inspect new --scheme {scheme}")).ok(),
                    folder.run(&format!("inspect {key}")).ok()
                );
            }
        }
    }
}

#[test]
fn a_form_that_a_key_lacks_is_refused() {
    let folder = Folder::with("ml-kem-512");
    folder.run("convert key --to expanded --out expanded").ok();
    folder.run("keygen x-wing --out hybrid").ok();
    folder.run("keygen frodokem-640-aes --out frodo").ok();
    for (options, code, cause) in [
        ("expanded --to age", 1, "this key has none"),
        ("hybrid --to expanded", 1, "no expanded form"),
        ("frodo --to age", 1, "frodo976aes-p384"),
        ("pub --to expanded", 1, "a private key is needed"),
        ("pub --to pem --passphrase", 1, "a private key is needed"),
        ("key --to age --out hybrid", 1, "--force"),
        ("key --to age --out key --force", 2, "given twice"),
    ] {
        folder.run(&format!("convert {options}")).fails(code, cause);
    }
    (folder.command("convert key --to age").run_unheard()).fails(1, "cannot write");
}

#[test]
fn a_tls_group_points_to_its_kem() {
    let folder = Folder::with("x-wing");
    for (group, kem) in [
        ("p384_frodo976aes", "frodo976aes-p384"),
        ("SecP384r1MLKEM1024", "mlkem1024-p384"),
        ("SecP256r1MLKEM768", "mlkem768-p256"),
        ("X25519MLKEM768", "x-wing"),
    ] {
        folder
            .run(&format!("keygen {group} --out new"))
            .fails(2, kem);
    }
}
