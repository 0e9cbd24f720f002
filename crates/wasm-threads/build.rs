//! Only this module's memory is shared, so these arguments cannot be given to the whole build.

fn main() {
    if std::env::var("CARGO_CFG_TARGET_ARCH").is_ok_and(|arch| arch == "wasm32") {
        println!("cargo::rustc-link-arg=--shared-memory");
        println!("cargo::rustc-link-arg=--import-memory");
        // wasm-bindgen needs these to give each thread its own stack and thread-local storage.
        for name in ["__wasm_init_tls", "__tls_size", "__tls_align", "__tls_base", "__heap_base"] {
            println!("cargo::rustc-link-arg=--export={name}");
        }
    }
}
