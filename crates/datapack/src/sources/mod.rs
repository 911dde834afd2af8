//! The optional inputs. They are read before the dump, so that a fault in them shows at once.

pub mod page_props;
pub mod query_log;
