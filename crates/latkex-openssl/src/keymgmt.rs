//! Making keys and passing their shares: `provider-keymgmt(7)`.

use std::ffi::{c_int, c_void};

use latkex::tls::{self, Group};

use crate::abi::{self, Dispatch, Table, dispatch};
use crate::host::Host;
use crate::key::{self, Key};
use crate::param::{self, Param};

type Functions = Table<[Dispatch; 17]>;

pub(crate) static FOR_ANY_GROUP: Functions = functions::<ANY>();

/// OpenSSL does not tell a function which type it was called for. So each type has its own, which
/// knows its place in [`key::groups`].
pub(crate) static FOR_GROUP: [Functions; 48] = {
    macro_rules! each {
        ($($index:literal)*) => { [$(functions::<$index>()),*] };
    }
    each!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23
        24 25 26 27 28 29 30 31 32 33 34 35 36 37 38 39 40 41 42 43 44 45 46 47)
};

/// The place of no group.
pub(crate) const ANY: usize = usize::MAX;

const fn functions<const GROUP: usize>() -> Functions {
    dispatch![
        abi::KEYMGMT_NEW => new::<GROUP>,
        abi::KEYMGMT_GEN_INIT => gen_init::<GROUP>,
        abi::KEYMGMT_GEN_SET_PARAMS => gen_set_params,
        abi::KEYMGMT_GEN_SETTABLE_PARAMS => gen_settable_params,
        abi::KEYMGMT_GEN => generate,
        abi::KEYMGMT_GEN_CLEANUP => abi::free::<Generator>,
        abi::KEYMGMT_FREE => abi::free::<Key>,
        abi::KEYMGMT_GET_PARAMS => get_params,
        abi::KEYMGMT_GETTABLE_PARAMS => gettable_params,
        abi::KEYMGMT_SET_PARAMS => set_params,
        abi::KEYMGMT_SETTABLE_PARAMS => settable_params,
        abi::KEYMGMT_HAS => has,
        abi::KEYMGMT_IMPORT => import,
        abi::KEYMGMT_IMPORT_TYPES => portable_params,
        abi::KEYMGMT_EXPORT => export,
        abi::KEYMGMT_EXPORT_TYPES => portable_params,
    ]
}

/// An empty key, for [`import`].
extern "C" fn new<const GROUP: usize>(host: &Host) -> Option<Box<Key>> {
    host.guard(|| {
        let group = key::groups().nth(GROUP);
        let group = group.ok_or("to import a key, use its group's name as the type")?;
        Ok(Box::new(Key::empty(*host, group)))
    })
}

pub(crate) struct Generator {
    host: Host,
    selection: c_int,
    group: Option<&'static Group>,
    /// Whether the key type allows other groups.
    is_open: bool,
}

pub(crate) unsafe extern "C" fn gen_init<const GROUP: usize>(
    host: &Host,
    selection: c_int,
    params: *const Param,
) -> Option<Box<Generator>> {
    let mut generator = Box::new(Generator {
        host: *host,
        selection,
        group: key::groups().nth(GROUP),
        is_open: GROUP == ANY,
    });
    // SAFETY: `params` is a list of values.
    (unsafe { gen_set_params(&mut generator, params) } == 1).then_some(generator)
}

unsafe extern "C" fn gen_set_params(generator: &mut Generator, params: *const Param) -> c_int {
    generator.host.status(|| {
        // SAFETY: `params` is a list of values.
        for param in unsafe { param::given(params) }.filter(|param| param.key() == b"group") {
            let group = tls::find(key::groups(), param.text()?)?;
            if !generator.is_open && generator.group != Some(group) {
                return Err(format!("{} is another key type", group.name()).into());
            }
            generator.group = Some(group);
        }
        Ok(())
    })
}

extern "C" fn gen_settable_params(_: *const c_void, _: *const c_void) -> *const Param {
    static SETTABLE: Table<[Param; 2]> =
        Table([Param::described(c"group", abi::UTF8_STRING), Param::END]);
    SETTABLE.0.as_ptr()
}

/// A client asks for a key pair. A server asks only for parameters, and then sets the share.
pub(crate) extern "C" fn generate(
    generator: &Generator,
    _progress: *const c_void,
    _argument: *const c_void,
) -> Option<Box<Key>> {
    generator.host.guard(|| {
        let group = generator
            .group
            .ok_or("the parameter \"group\" is not set")?;
        Ok(Box::new(
            match generator.selection & (abi::SELECT_PRIVATE_KEY | abi::SELECT_PUBLIC_KEY) {
                0 => Key::empty(generator.host, group),
                _ => Key::generate(generator.host, group)?,
            },
        ))
    })
}

pub(crate) unsafe extern "C" fn get_params(key: &Key, params: *mut Param) -> c_int {
    key.host.status(|| {
        // SAFETY: `params` is a list of requests.
        for param in unsafe { param::requests(params) } {
            match param.key() {
                b"bits" => param.set_number(8 * key.group.entry().message_bytes()[0])?,
                b"security-bits" => param.set_number(key::security_bits(key.group) as usize)?,
                b"max-size" => param.set_number(key.reply_bytes())?,
                b"group" => param.set_text(key.group.name())?,
                b"encoded-pub-key" | b"pub" => param.set_octets(key.share()?)?,
                _ => {}
            }
        }
        Ok(())
    })
}

extern "C" fn gettable_params(_: *const c_void) -> *const Param {
    static GETTABLE: Table<[Param; 7]> = Table([
        Param::described(c"bits", abi::INTEGER),
        Param::described(c"security-bits", abi::INTEGER),
        Param::described(c"max-size", abi::INTEGER),
        Param::described(c"group", abi::UTF8_STRING),
        SHARE,
        PUBLIC,
        Param::END,
    ]);
    GETTABLE.0.as_ptr()
}

pub(crate) unsafe extern "C" fn set_params(key: &mut Key, params: *const Param) -> c_int {
    key.host.status(|| {
        // SAFETY: `params` is a list of values.
        unsafe { param::given(params) }
            .filter(|param| param.key() == b"encoded-pub-key")
            .try_for_each(|param| key.import(param.octets()?))
    })
}

extern "C" fn settable_params(_: *const c_void) -> *const Param {
    static SETTABLE: Table<[Param; 2]> = Table([SHARE, Param::END]);
    SETTABLE.0.as_ptr()
}

extern "C" fn has(key: Option<&Key>, selection: c_int) -> c_int {
    let has = key.is_some_and(|key| {
        (selection & abi::SELECT_PUBLIC_KEY == 0 || key.share().is_ok())
            && (selection & abi::SELECT_PRIVATE_KEY == 0 || key.has_secret())
    });
    has.into()
}

unsafe extern "C" fn import(key: &mut Key, _selection: c_int, params: *const Param) -> c_int {
    key.host.status(|| {
        // SAFETY: `params` is a list of values.
        for param in unsafe { param::given(params) } {
            match param.key() {
                b"pub" => key.import(param.octets()?)?,
                b"priv" => return Err(STAYS_INSIDE.into()),
                _ => {}
            }
        }
        key.share().map(drop)
    })
}

unsafe extern "C" fn export(
    key: &Key,
    selection: c_int,
    callback: unsafe extern "C" fn(*const Param, *mut c_void) -> c_int,
    argument: *mut c_void,
) -> c_int {
    let taken = key.host.guard(|| {
        // To give the public part alone would pass for a copy of the whole key.
        if selection & abi::SELECT_PRIVATE_KEY != 0 && key.has_secret() {
            return Err(STAYS_INSIDE.into());
        }
        let list = [
            Param::new(c"pub", abi::OCTET_STRING, key.share()?),
            Param::END,
        ];
        // SAFETY: the list is terminated, and what it points to outlives the call.
        Ok(unsafe { callback(list.as_ptr(), argument) })
    });
    taken.unwrap_or(0)
}

extern "C" fn portable_params(_selection: c_int) -> *const Param {
    static PORTABLE: Table<[Param; 2]> = Table([PUBLIC, Param::END]);
    PORTABLE.0.as_ptr()
}

const STAYS_INSIDE: &str = "a private key cannot enter or leave this provider";
/// The share has two names: libssl's, and that of the calls for raw keys.
const SHARE: Param = Param::described(c"encoded-pub-key", abi::OCTET_STRING);
const PUBLIC: Param = Param::described(c"pub", abi::OCTET_STRING);
