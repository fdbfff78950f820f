//! OpenCode, which loads no plugins of these kinds. Its projects are read, and plugins are installed in them.

pub mod install;
pub mod workspace;
