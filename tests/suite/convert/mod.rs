//! Converting, inspecting, validating and comparing.

mod kit;
mod laws;
mod patches;
mod pitfalls;
mod safety;
mod secrets;
