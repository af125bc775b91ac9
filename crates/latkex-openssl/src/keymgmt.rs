//! Making keys and passing their shares: `provider-keymgmt(7)`.

use std::ffi::{c_int, c_void};

use latkex::tls::{self, Group};

use crate::abi::{self, Dispatch, Table, dispatch};
use crate::host::Host;
use crate::key::{self, Key};
use crate::param::{self, Param};

pub(crate) static FUNCTIONS: Table<[Dispatch; 12]> = dispatch![
    abi::KEYMGMT_GEN_INIT => gen_init,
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
];

pub(crate) struct Generator {
    host: Host,
    selection: c_int,
    group: Option<&'static Group>,
}

pub(crate) unsafe extern "C" fn gen_init(
    host: &Host,
    selection: c_int,
    params: *const Param,
) -> Option<Box<Generator>> {
    let mut generator = Box::new(Generator {
        host: *host,
        selection,
        group: None,
    });
    // SAFETY: `params` is a list of values.
    (unsafe { gen_set_params(&mut generator, params) } == 1).then_some(generator)
}

unsafe extern "C" fn gen_set_params(generator: &mut Generator, params: *const Param) -> c_int {
    generator.host.status(|| {
        // SAFETY: `params` is a list of values.
        for param in unsafe { param::given(params) }.filter(|param| param.key() == b"group") {
            generator.group = Some(tls::find(key::groups(), param.text()?)?);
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
                b"encoded-pub-key" => param.set_octets(key.share()?)?,
                _ => {}
            }
        }
        Ok(())
    })
}

extern "C" fn gettable_params(_: *const c_void) -> *const Param {
    static GETTABLE: Table<[Param; 6]> = Table([
        Param::described(c"bits", abi::INTEGER),
        Param::described(c"security-bits", abi::INTEGER),
        Param::described(c"max-size", abi::INTEGER),
        Param::described(c"group", abi::UTF8_STRING),
        SHARE,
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

const SHARE: Param = Param::described(c"encoded-pub-key", abi::OCTET_STRING);
