//! Installing a plugin into clients, and removing it again.
