//! Colours. The series are told apart by colour-blind readers too: they start from Okabe and
//! Ito's palette, and the heat scale is viridis.

use plotters::style::{BLACK, RGBAColor, RGBColor, TRANSPARENT};
use serde::Deserialize;

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Theme {
    #[default]
    Light,
    Dark,
    /// Light, in black ink and with axis lines.
    #[serde(skip)]
    Print,
}

const fn rgb(hex: u32) -> RGBColor {
    RGBColor((hex >> 16) as u8, (hex >> 8) as u8, hex as u8)
}

/// Each series has a colour for the light theme and one for the dark.
const SERIES: [(u32, u32); 10] = [
    (0x1769d2, 0x62a8ff),
    (0xd55e00, 0xff9248),
    (0x009e73, 0x3ed3a3),
    (0xc2569b, 0xf08fc8),
    (0xb98900, 0xf0d24a),
    (0x2aa5c9, 0x8fe0f5),
    (0x6f4fc9, 0xb29bff),
    (0x8a5a2b, 0xcfa47a),
    (0x5f7d00, 0xb4d65a),
    (0x55606e, 0xc0c8d4),
];

const HEAT: [u32; 5] = [0x440154, 0x3b528b, 0x21918c, 0x5ec962, 0xfde725];

impl Theme {
    fn pick(self, (light, dark): (u32, u32)) -> RGBColor {
        rgb(if self == Self::Dark { dark } else { light })
    }

    pub(super) fn paper(self) -> RGBColor {
        self.pick((0xffffff, 0x171c24))
    }

    pub(super) fn ink(self) -> RGBColor {
        if self == Self::Print { BLACK } else { self.pick((0x1c2430, 0xe6eaf0)) }
    }

    pub(super) fn muted(self) -> RGBColor {
        if self == Self::Print { BLACK } else { self.pick((0x5b6675, 0x9aa5b4)) }
    }

    /// The colour of the axis lines and their ticks.
    pub(super) fn axis(self) -> RGBAColor {
        if self == Self::Print { BLACK.into() } else { TRANSPARENT }
    }

    pub(super) fn grid(self) -> RGBColor {
        self.pick((0xe7eaef, 0x283040))
    }

    pub(super) fn goal(self) -> RGBColor {
        self.pick((0x0b8457, 0x3ecf94))
    }

    pub(super) fn series(self, index: usize) -> RGBColor {
        self.pick(SERIES[index % SERIES.len()])
    }

    /// From one colour through grey to another, for a share between 0 and 1.
    pub(super) fn diverging(self, share: f64) -> RGBColor {
        mixed(self.grid(), self.series(usize::from(share > 0.5)), (1.7 * (share - 0.5)).abs())
    }

    /// The members' colours, for the stage.
    pub fn series_css(self) -> Vec<String> {
        (0..SERIES.len()).map(|index| css(self.series(index))).collect()
    }

    /// The heat scale from cold to hot, for the stage.
    pub fn heat_css(steps: u8) -> Vec<String> {
        (0..steps).map(|step| css(heat(f64::from(step) / f64::from(steps - 1)))).collect()
    }
}

fn css(RGBColor(red, green, blue): RGBColor) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// The colour of a share between 0 and 1.
pub(super) fn heat(share: f64) -> RGBColor {
    let place = share.clamp(0.0, 1.0) * (HEAT.len() - 1) as f64;
    let index = (place as usize).min(HEAT.len() - 2);
    mixed(rgb(HEAT[index]), rgb(HEAT[index + 1]), place - index as f64)
}

/// This share of the way from one colour to another.
pub(super) fn mixed(low: RGBColor, high: RGBColor, share: f64) -> RGBColor {
    let mix = |a: u8, b: u8| (f64::from(a) + (f64::from(b) - f64::from(a)) * share) as u8;
    RGBColor(mix(low.0, high.0), mix(low.1, high.1), mix(low.2, high.2))
}
