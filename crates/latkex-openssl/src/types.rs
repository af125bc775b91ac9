//! The key types and TLS groups that we offer to this OpenSSL.

use std::ffi::{CStr, CString, c_int, c_uint};

use latkex::tls::Group;

use crate::abi::{self, Algorithm, Result};
use crate::host::Host;
use crate::param::Param;
use crate::{kem, key, keymgmt};

/// As with OpenSSL's own `EC`, this type serves every group, and takes the group as a parameter.
const ANY_GROUP: &CStr = c"latkex";

pub(crate) struct Types {
    groups: Vec<(&'static Group, CString)>,
    /// Two terminated lists, which point to the names in `groups`.
    keymgmt: Vec<Algorithm>,
    kem: Vec<Algorithm>,
}

impl Types {
    pub(crate) fn new(host: Host) -> Result<Self> {
        // OpenSSL 3.5 has every ML-KEM group. A second type of the same name could be taken in
        // place of its own, which can also read and write key files.
        let has_ml_kem = host.version()? >= (3, 5);
        let mut types = Self {
            groups: Vec::new(),
            keymgmt: vec![Algorithm::new(ANY_GROUP, &keymgmt::FOR_ANY_GROUP.0)],
            kem: vec![Algorithm::new(ANY_GROUP, &kem::FUNCTIONS.0)],
        };
        for (index, group) in key::groups().enumerate() {
            if !(has_ml_kem && group.name().contains("MLKEM")) {
                let name = CString::new(group.name())?;
                (types.keymgmt).push(Algorithm::new(&name, &keymgmt::FOR_GROUP[index].0));
                types.kem.push(Algorithm::new(&name, &kem::FUNCTIONS.0));
                types.groups.push((group, name));
            }
        }
        types.keymgmt.push(Algorithm::END);
        types.kem.push(Algorithm::END);
        Ok(types)
    }

    pub(crate) fn algorithms(&self, operation: c_int) -> Option<&[Algorithm]> {
        match operation {
            abi::OP_KEYMGMT => Some(&self.keymgmt),
            abi::OP_KEM => Some(&self.kem),
            _ => None,
        }
    }

    /// Gives `take` a terminated description of each group, as libssl wants it.
    pub(crate) fn describe_groups(&self, mut take: impl FnMut(&[Param]) -> bool) -> Result<()> {
        const TLS_1_3: c_int = 0x0304;
        const NO_LIMIT: c_int = 0;
        const NEVER: c_int = -1;

        for (group, name) in &self.groups {
            // OpenSSL 3.0 minds the case of a name, but takes the internal one too. So that is
            // oqs-provider's spelling, such as `mlkem768`.
            let lower_case = CString::new(group.name().to_ascii_lowercase())?;
            let (id, bits) = (c_uint::from(group.code_point()), key::security_bits(group));
            let description = [
                Param::text(c"tls-group-name", name),
                Param::text(c"tls-group-name-internal", &lower_case),
                Param::text(c"tls-group-alg", ANY_GROUP),
                Param::unsigned(c"tls-group-id", &id),
                Param::unsigned(c"tls-group-sec-bits", &bits),
                Param::unsigned(c"tls-group-is-kem", &1),
                Param::signed(c"tls-min-tls", &TLS_1_3),
                Param::signed(c"tls-max-tls", &NO_LIMIT),
                Param::signed(c"tls-min-dtls", &NEVER),
                Param::signed(c"tls-max-dtls", &NEVER),
                Param::END,
            ];
            if !take(&description) {
                return Err(format!("libssl refused the group {}", group.name()).into());
            }
        }
        Ok(())
    }
}
