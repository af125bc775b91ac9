//! What libssl never does, against a mock of OpenSSL's core. `interop/tls` has the real one.

use std::cell::RefCell;
use std::ffi::{CStr, CString, c_char, c_void};
use std::ptr;

use crate::abi::{self, dispatch};
use crate::host::Host;
use crate::key::{self, Key};
use crate::param::Param;
use crate::{kem, keymgmt};

#[test]
fn every_group_agrees_and_only_cca_secure_keys_serve_again() {
    for group in key::groups() {
        let client = generate(group.name(), abi::SELECT_PRIVATE_KEY).unwrap();
        let mut server = generate(group.name(), 0).unwrap();
        assert!(server.encapsulate().is_err());
        assert!(import(&mut server, client.share().unwrap()));

        let (reply, expected) = server.encapsulate().unwrap();
        let mut secret = vec![0; client.shared_bytes()];
        assert!(!decapsulate(&client, &reply, &mut secret[1..]));
        assert!(last_error().contains("too small"));
        assert!(decapsulate(&client, &reply, &mut secret));
        assert_eq!(secret, expected.as_bytes());

        let is_standard = latkex::tls::groups().any(|standard| standard == group);
        let serves_again = is_standard && !group.name().contains("efrodo");
        assert_eq!(decapsulate(&client, &reply, &mut secret), serves_again);
        assert_eq!(last_error().contains("one exchange"), !serves_again);
    }
}

#[test]
fn every_group_has_functions_of_its_own() {
    assert!(key::groups().count() <= keymgmt::FOR_GROUP.len());
}

#[test]
fn a_bad_share_is_refused_at_import() {
    let mut server = generate("MLKEM768", 0).unwrap();
    for (share, cause) in [
        (&[][..], "0 bytes, not 1184"),
        (&[0; 1185], "1185 bytes"),
        (&[0xFF; 1184], "out of range"),
    ] {
        assert!(!import(&mut server, share));
        assert!(last_error().contains(cause));
    }
}

#[test]
fn a_share_is_not_written_past_its_buffer() {
    let client = generate("MLKEM512", abi::SELECT_PRIVATE_KEY).unwrap();
    let mut buffer = [0; 800];
    let export = |room: &mut [u8]| {
        let mut params = [
            Param::new(c"encoded-pub-key", abi::OCTET_STRING, ptr::from_mut(room)),
            Param::END,
        ];
        // SAFETY: the list is terminated, and `room` is writable.
        unsafe { keymgmt::get_params(&client, params.as_mut_ptr()) }
    };
    assert_eq!((export(&mut buffer[..799]), buffer), (0, [0; 800]));
    assert_eq!(export(&mut buffer), 1);
    assert_eq!(buffer, client.share().unwrap());
}

#[test]
fn a_name_stays_text_in_an_error() {
    assert!(generate("%s%n", 0).is_none());
    assert!(last_error().contains("\"%%s%%n\""));
}

#[test]
fn a_panic_becomes_an_error() {
    assert_eq!(host().status(|| panic!("a bug")), 0);
    assert_eq!(last_error(), "internal error");
}

#[test]
fn the_shipped_list_fits_every_openssl_3() {
    let mut lines = include_str!("../openssl.cnf").lines();
    let list = lines
        .find_map(|line| line.strip_prefix("Groups = "))
        .unwrap();
    assert!(list.split(':').count() < 40);
}

#[test]
fn the_nginx_map_names_every_group() {
    for group in key::groups() {
        let line = format!("    {:#06x} {};", group.code_point(), group.name());
        assert!(
            include_str!("../nginx-groups.conf").contains(&line),
            "{line}"
        );
    }
}

thread_local! {
    static LAST_ERROR: RefCell<String> = RefCell::default();
}

fn last_error() -> String {
    LAST_ERROR.take()
}

fn host() -> Host {
    extern "C" fn new_error(_: *const c_void) {}
    unsafe extern "C" fn set_error(
        _: *const c_void,
        _: u32,
        format: *const c_char,
        _: *mut c_void,
    ) {
        // SAFETY: the format is a C string.
        LAST_ERROR.set(unsafe { CStr::from_ptr(format) }.to_string_lossy().into());
    }
    let core = dispatch![abi::CORE_NEW_ERROR => new_error, abi::CORE_VSET_ERROR => set_error,];
    // SAFETY: the table is terminated, and its functions ignore the handle.
    unsafe { Host::new(ptr::null(), core.0.as_ptr()) }
}

fn generate(group: &str, selection: i32) -> Option<Box<Key>> {
    let group = CString::new(group).unwrap();
    let params = [Param::text(c"group", &group), Param::END];
    // SAFETY: the list is terminated.
    let generator =
        unsafe { keymgmt::gen_init::<{ keymgmt::ANY }>(&host(), selection, params.as_ptr()) }?;
    keymgmt::generate(&generator, ptr::null(), ptr::null())
}

fn import(key: &mut Key, share: &[u8]) -> bool {
    let params = [
        Param::new(c"encoded-pub-key", abi::OCTET_STRING, share),
        Param::END,
    ];
    // SAFETY: the list is terminated.
    unsafe { keymgmt::set_params(key, params.as_ptr()) == 1 }
}

fn decapsulate(key: &Key, reply: &[u8], secret: &mut [u8]) -> bool {
    let (mut operation, mut len) = (kem::new(&host()), secret.len());
    kem::init(&mut operation, key, ptr::null());
    // SAFETY: the key is alive, and the lengths are those of the buffers.
    unsafe {
        kem::decapsulate(
            &operation,
            secret.as_mut_ptr(),
            &mut len,
            reply.as_ptr(),
            reply.len(),
        ) == 1
    }
}
