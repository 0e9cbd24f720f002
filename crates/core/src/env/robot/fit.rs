//! Whether a model starts as its task assumes. If it does not, training would only measure that.

use evotab_math::stats::larger;
use evotab_physics::model::{Joint, Model};
use evotab_text::digits::significant;
use evotab_text::error::quoted;

/// The share of its height that a robot may start under the floor, as one that stands on it does.
const DEEPEST: f64 = 0.02;

/// The open range that a joint's position must keep to, and the settings that give it.
pub(super) struct Healthy {
    pub joint: usize,
    pub range: [f32; 2],
    pub keys: &'static str,
}

pub(super) fn under_the_floor(model: &Model) -> Option<String> {
    let floor = model.floor?;
    let spans = model.floor_contacts.iter().map(|&(geom, _)| {
        let [low, high] = model.geoms[geom].z_range();
        (model.geoms[geom].body, low - floor, high - floor)
    });
    let (body, bottom, _) = spans.clone().min_by(|a, b| a.1.total_cmp(&b.1))?;
    let top = spans.map(|span| span.2).fold(model.root_pos()[2] - floor, larger);
    (-bottom > DEEPEST * (top - bottom)).then(|| {
        let depth = significant(-bottom);
        let body = model.welded_names(body).next().map(|it| format!("'s body {}", quoted(it)));
        format!(
            "The robot{} starts {depth} m under the floor, which would throw it out. Add {depth} \
             or more to the last number of pos in the model's outermost <body>.",
            body.unwrap_or_default()
        )
    })
}

pub(super) fn rises(slide: &Joint) -> bool {
    slide.axis[2].abs() > 0.9
}

/// Gymnasium pays for the first joint's velocity, whichever way that joint points.
pub(super) fn paid_for_rising(model: &Model) -> Option<String> {
    rises(&model.joints[0]).then(|| {
        format!(
            "This task pays for the speed of the model's first joint, and {} slides up and down. \
             Put the joint that slides forwards first. If the robot should not run, set \
             forward-reward-weight=0 and give it a reward of your own with a wrapper.",
            quoted(&model.joints[0].name)
        )
    })
}

pub(super) fn unhealthy(model: &Model, Healthy { joint, range, keys }: Healthy) -> Option<String> {
    let own = &model.joints[joint];
    (own.qpos0 <= range[0] || own.qpos0 >= range[1]).then(|| {
        let [start, low, high] = [own.qpos0, range[0], range[1]].map(|it| significant(it.into()));
        format!(
            "Every episode would end at its first step. The robot counts as fallen unless its \
             joint {} is between {low} and {high}, and that joint starts at {start}. Change \
             {keys}, or give the joint a ref in that range, which is the value that it starts at.",
            quoted(&own.name)
        )
    })
}

#[cfg(test)]
mod tests {
    use crate::env::robot::source::packed;
    use crate::spec::Spec;

    const WALKER: &str = evotab_physics::mjcf::models::WALKER;

    fn text(mjcf: &str, settings: &str) -> String {
        format!("env=Walker2d&model={}{settings}", packed(mjcf).unwrap())
    }

    fn is_taken(mjcf: &str, settings: &str) -> bool {
        text(mjcf, settings).parse::<Spec>().is_ok()
    }

    fn refusal(mjcf: &str) -> String {
        assert!(Spec::stored(&text(mjcf, "")).is_ok());
        text(mjcf, "").parse::<Spec>().unwrap_err().to_string()
    }

    #[test]
    fn a_robot_under_the_floor_is_told_how_far_to_rise() {
        let at = |height: f32| WALKER.replace("pos=\"0 0 1.25\"", &format!("pos=\"0 0 {height}\""));
        assert!(refusal(&at(1.0)).contains("\"right_foot\" starts 0.21 m under the floor"));
        assert!(is_taken(&at(1.0 + 0.21), "") && is_taken(&at(1.2), ""));
    }

    #[test]
    fn a_robot_that_has_fallen_at_the_start_is_refused_until_a_setting_allows_it() {
        let tall = WALKER.replace("1.25", "2.25");
        assert!(refusal(&tall).contains("starts at 2.25. Change healthy-z-min and healthy-z-max"));
        assert!(is_taken(&tall, "&healthy-z-max=3"));
        assert!(is_taken(&tall, "&terminate-when-unhealthy=off"));
        let leaning = "env=Hopper&healthy-angle-min=0.1".parse::<Spec>().unwrap_err();
        assert!(leaning.to_string().contains("\"pitch\" is between 0.1 and 0.2"), "{leaning}");
    }

    #[test]
    fn a_first_joint_that_slides_upwards_is_not_paid_as_running() {
        let swapped = WALKER
            .replace("axis=\"0 0 1\"", "axis=\"1 0  0\"")
            .replace("axis=\"1 0 0\"", "axis=\"0 0 1\"");
        assert!(refusal(&swapped).contains("\"x\" slides up and down"));
        assert!(is_taken(&swapped, "&forward-reward-weight=0"));
    }
}
