use super::OpDef;
pub(super) const TABLES: &[&[OpDef]] = &[];
