//! Where a workload is measured.

use frisk_device::Core;
use serde::{Deserialize, Serialize};

use super::node::find;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Target {
    Host,
    M33,
    Hazard3,
}

impl Target {
    pub const ALL: [Self; 3] = [Self::Host, Self::M33, Self::Hazard3];
    pub(super) const SPELLINGS: &[(Self, &[&str])] = &[
        (Self::Host, &["host"]),
        (Self::M33, &["m33", "cortex-m33", "cm33", "arm"]),
        (Self::Hazard3, &["hazard3", "rv32", "rv32imac", "riscv", "riscv32"]),
    ];

    pub fn name(self) -> &'static str {
        Self::SPELLINGS[self as usize].1[0]
    }

    pub fn core(self) -> Option<Core> {
        match self {
            Self::Host => None,
            Self::M33 => Some(Core::M33),
            Self::Hazard3 => Some(Core::Hazard3),
        }
    }
}

impl std::str::FromStr for Target {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        find(Self::SPELLINGS, text).ok_or("use `host`, `m33` or `hazard3`")
    }
}
