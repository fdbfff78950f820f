//! Converting, inspecting, validating and comparing.

mod kit;
mod bridge;
mod hooks;
mod documents;
mod cursor;
mod robustness;
mod other_clients;
mod usage;
mod repositories;
mod union;
mod validate;
mod inspect;
mod laws;
mod patches;
mod pitfalls;
mod safety;
mod secrets;
