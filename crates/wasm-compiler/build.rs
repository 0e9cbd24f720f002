//! The tracer recurses as deeply as the user's code does, so this module gets a large stack.

fn main() {
    if std::env::var("CARGO_CFG_TARGET_ARCH").is_ok_and(|it| it == "wasm32") {
        println!("cargo::rustc-link-arg-cdylib=-zstack-size={}", 32 << 20);
    }
}
