//! The bundled tasks. They are built on the public API, as yours would be.
