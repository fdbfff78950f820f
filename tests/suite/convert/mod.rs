//! Converting, inspecting, validating and comparing.

mod bridge;
mod cursor;
mod documents;
mod hooks;
mod inspect;
mod kit;
mod laws;
mod other_clients;
mod patches;
mod pitfalls;
mod repositories;
mod robustness;
mod safety;
mod secrets;
mod union;
mod usage;
mod validate;
