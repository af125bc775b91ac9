//! Races our provider against OpenSSL 3.5's own hybrids, through the EVP calls that libssl makes.
//!
//! Arguments: the paths of that OpenSSL's `libcrypto.so.3` and of `liblatkex_openssl.so`.

use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::ptr::{null, null_mut};
use std::sync::OnceLock;
use std::time::Duration;

use latkex_peers::timing::{Runner, medians, timed};

const GROUPS: [&CStr; 3] = [
    c"X25519MLKEM768",
    c"SecP256r1MLKEM768",
    c"SecP384r1MLKEM1024",
];

fn main() {
    let paths = std::env::args().skip(1).map(|path| {
        let path = std::fs::canonicalize(&path).unwrap_or_else(|error| panic!("{path}: {error}"));
        CString::new(path.into_os_string().into_encoded_bytes()).expect("a path has no NUL")
    });
    let Ok([libcrypto, provider]) = <[CString; 2]>::try_from(Vec::from_iter(paths)) else {
        eprintln!("usage: evp LIBCRYPTO PROVIDER");
        std::process::exit(2);
    };
    // SAFETY: the names are C strings, and the user vouches for the libraries.
    unsafe {
        let library = dlopen(libcrypto.as_ptr(), RTLD_NOW);
        assert!(!library.is_null(), "cannot load {libcrypto:?}");
        LIBCRYPTO.get_or_init(|| library as usize);
        for name in [c"default", &provider] {
            let loaded = OSSL_PROVIDER_load(null_mut(), name.as_ptr());
            assert!(!loaded.is_null(), "cannot load {name:?}");
        }
    }

    println!("Median µs for the client's share, the server's answer and the client's finish.");
    for group in GROUPS {
        let [ours, theirs] = [c"latkex", group].map(|key_type| Side { key_type, group });
        exchange(ours, theirs);
        exchange(theirs, ours);
        let mut runners =
            [ours, theirs].map(|side| Box::new(move || exchange(side, side)) as Runner);
        let times = medians(&mut runners, Duration::from_millis(1500));
        let totals = [0, 1].map(|row| times[row].iter().sum::<f64>());
        println!("\n{}", group.to_string_lossy());
        for (row, name) in ["latkex", "OpenSSL"].into_iter().enumerate() {
            let ([share, answer, finish], total) = (times[row], totals[row]);
            println!("  {name:20}{share:10.1}{answer:10.1}{finish:10.1}{total:10.1}");
        }
        println!("  {:50}{:9.2}×", "OpenSSL / latkex", totals[1] / totals[0]);
    }
}

/// OpenSSL 3.5 has a key type for each of these groups, so only the type `latkex` reaches our code.
#[derive(Clone, Copy)]
struct Side {
    key_type: &'static CStr,
    group: &'static CStr,
}

fn exchange(client: Side, server: Side) -> [Duration; 3] {
    // SAFETY: each object is freed once, after its last use, and each buffer comes with its length.
    unsafe {
        let ((key, share), first) = timed(|| {
            let key = client.generate(EVP_PKEY_keygen_init);
            let mut share = null_mut();
            let length = EVP_PKEY_get1_encoded_public_key(key, &mut share);
            (key, std::ptr::slice_from_raw_parts_mut(share, length))
        });
        let (mut reply, mut sent, mut received) = ([0; 2048], [0; 128], [0; 128]);
        let mut lengths = [reply.len(), sent.len(), received.len()];
        let [reply_len, sent_len, received_len] = &mut lengths;

        let ((), second) = timed(|| {
            let peer = server.generate(EVP_PKEY_paramgen_init);
            ok(EVP_PKEY_set1_encoded_public_key(
                peer,
                share.cast(),
                share.len(),
            ));
            let context = EVP_PKEY_CTX_new_from_pkey(null_mut(), peer, null());
            ok(EVP_PKEY_encapsulate_init(context, null()));
            ok(EVP_PKEY_encapsulate(
                context,
                reply.as_mut_ptr(),
                reply_len,
                sent.as_mut_ptr(),
                sent_len,
            ));
            EVP_PKEY_CTX_free(context);
            EVP_PKEY_free(peer);
        });
        let ((), third) = timed(|| {
            let context = EVP_PKEY_CTX_new_from_pkey(null_mut(), key, null());
            ok(EVP_PKEY_decapsulate_init(context, null()));
            ok(EVP_PKEY_decapsulate(
                context,
                received.as_mut_ptr(),
                received_len,
                reply.as_ptr(),
                *reply_len,
            ));
            EVP_PKEY_CTX_free(context);
            EVP_PKEY_free(key);
        });
        CRYPTO_free(share.cast(), null(), 0);
        assert_eq!(sent[..*sent_len], received[..*received_len]);
        [first, second, third]
    }
}

impl Side {
    /// `init` chooses between a key pair, and an empty key for a peer's share.
    unsafe fn generate(self, init: unsafe fn(Object) -> c_int) -> Object {
        // SAFETY: the names are C strings, and the context lives until it is freed here.
        unsafe {
            let context = EVP_PKEY_CTX_new_from_name(null_mut(), self.key_type.as_ptr(), null());
            assert!(!context.is_null(), "this OpenSSL lacks {:?}", self.key_type);
            ok(init(context));
            ok(EVP_PKEY_CTX_set_group_name(context, self.group.as_ptr()));
            let mut key = null_mut();
            ok(EVP_PKEY_generate(context, &mut key));
            EVP_PKEY_CTX_free(context);
            key
        }
    }
}

#[track_caller]
fn ok(status: c_int) {
    assert_eq!(status, 1, "an EVP call failed");
}

type Object = *mut c_void;
type Text = *const c_char;

const RTLD_NOW: c_int = 2;
static LIBCRYPTO: OnceLock<usize> = OnceLock::new();

unsafe extern "C" {
    fn dlopen(path: Text, flags: c_int) -> Object;
    fn dlsym(library: Object, name: Text) -> Object;
}

/// Finds each function on its first call, so that building the race needs no OpenSSL.
macro_rules! libcrypto {
    ($(fn $name:ident($($argument:ident: $type:ty),*) -> $result:ty;)*) => {$(
        #[allow(non_snake_case, reason = "it is OpenSSL's name")]
        unsafe fn $name($($argument: $type),*) -> $result {
            type Function = unsafe extern "C" fn($($type),*) -> $result;
            static FUNCTION: OnceLock<Function> = OnceLock::new();
            // SAFETY: this is the function's type in OpenSSL's headers, and null becomes `None`.
            let function = FUNCTION.get_or_init(|| unsafe {
                let name = concat!(stringify!($name), "\0").as_ptr().cast();
                let symbol = dlsym(*LIBCRYPTO.wait() as Object, name);
                std::mem::transmute::<Object, Option<Function>>(symbol).expect(stringify!($name))
            });
            // SAFETY: the caller vouches for the arguments.
            unsafe { function($($argument),*) }
        }
    )*};
}

libcrypto! {
    fn OSSL_PROVIDER_load(library: Object, name: Text) -> Object;
    fn CRYPTO_free(memory: Object, file: Text, line: c_int) -> ();
    fn EVP_PKEY_CTX_new_from_name(library: Object, name: Text, query: Text) -> Object;
    fn EVP_PKEY_CTX_new_from_pkey(library: Object, key: Object, query: Text) -> Object;
    fn EVP_PKEY_CTX_set_group_name(context: Object, name: Text) -> c_int;
    fn EVP_PKEY_CTX_free(context: Object) -> ();
    fn EVP_PKEY_keygen_init(context: Object) -> c_int;
    fn EVP_PKEY_paramgen_init(context: Object) -> c_int;
    fn EVP_PKEY_generate(context: Object, key: *mut Object) -> c_int;
    fn EVP_PKEY_get1_encoded_public_key(key: Object, share: *mut *mut u8) -> usize;
    fn EVP_PKEY_set1_encoded_public_key(key: Object, share: *const u8, length: usize) -> c_int;
    fn EVP_PKEY_encapsulate_init(context: Object, params: *const c_void) -> c_int;
    fn EVP_PKEY_encapsulate(
        context: Object, reply: *mut u8, reply_len: *mut usize, secret: *mut u8, secret_len: *mut usize
    ) -> c_int;
    fn EVP_PKEY_decapsulate_init(context: Object, params: *const c_void) -> c_int;
    fn EVP_PKEY_decapsulate(
        context: Object, secret: *mut u8, secret_len: *mut usize, reply: *const u8, reply_len: usize
    ) -> c_int;
    fn EVP_PKEY_free(key: Object) -> ();
}
