//! An engine's data in registers of each width. A step depends only on the state, so each step can
//! take whichever width suits its live lanes.

/// Declares `Batch`, which holds this data for all 16 lanes in each width. A part is made when its
/// lanes are first used, since a single episode needs only the first.
macro_rules! widths {
    ($data:ident) => {
        #[derive(Default)]
        struct Batch {
            plain: [Option<Box<$data<evotab_math::Vector>>>; 4],
            #[cfg(target_arch = "x86_64")]
            octets: [Option<Box<$data<evotab_math::avx::Octet>>>; 2],
            #[cfg(target_arch = "x86_64")]
            whole: [Option<Box<$data<evotab_math::avx::Sixteen>>>; 1],
        }
    };
}

/// Works on the parts of the width that is quickest for these lanes.
macro_rules! with_parts {
    ($batch:expr, $lanes:expr, |$parts:ident| $work:expr) => {
        match $lanes.vectors_in_use() {
            #[cfg(target_arch = "x86_64")]
            3.. if evotab_math::avx::Sixteen::is_at_hand() => {
                let $parts = &mut $batch.whole;
                $work
            }
            #[cfg(target_arch = "x86_64")]
            2.. if evotab_math::avx::Octet::is_at_hand() => {
                let $parts = &mut $batch.octets;
                $work
            }
            _ => {
                let $parts = &mut $batch.plain;
                $work
            }
        }
    };
}
