//! The flags that several commands take.

use clap::Args;
use evotab_session::native::cores;

#[derive(Args)]
pub(super) struct RunOptions {
    /// Threads to train on; the result is the same [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=512))]
    pub(super) threads: Option<u16>,
    /// Print the result as JSON, with one line for each run, arm or student
    #[arg(long)]
    pub(super) json: bool,
    /// The address of a published page, to put before the link
    #[arg(long, value_name = "URL", env = "EVOTAB_BASE_URL", value_parser = base_url)]
    pub(super) base_url: Option<String>,
}

impl RunOptions {
    pub(super) fn threads(&self) -> usize {
        self.threads.map_or_else(cores, usize::from)
    }

    pub(super) fn whole_link(&self, link: &str) -> String {
        self.base_url.as_ref().map_or_else(|| link.to_owned(), |base| format!("{base}#{link}"))
    }
}

fn base_url(text: &str) -> Result<String, &'static str> {
    let host = text.strip_prefix("https://").or_else(|| text.strip_prefix("http://"));
    let is_odd = |c: char| c == '#' || c.is_whitespace();
    if host.is_none_or(|rest| rest.is_empty() || rest.contains(is_odd)) {
        return Err("it must start with https:// or http:// and have no # or space");
    }
    Ok(text.to_owned())
}
