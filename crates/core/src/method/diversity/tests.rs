use crate::method::tests::Search;
use evotab_math::neighbours::mean_nearest_distance;
use serde::Deserialize;
use std::collections::BTreeMap;

#[derive(Deserialize)]
pub(super) struct Thompson {
    pub posteriors: [[f64; 2]; 2],
    pub second_wins: f64,
}

/// From scripts/fixtures/record_diversity.py.
#[derive(Deserialize)]
pub(super) struct Reference {
    pub members: Vec<Vec<f32>>,
    pub determinants: BTreeMap<String, f64>,
    pub thompson: Vec<Thompson>,
    archive: Vec<Vec<f32>>,
    queries: Vec<Vec<f32>>,
    novelty: Vec<f64>,
    novelty_among_themselves: Vec<f64>,
}

pub(super) fn reference() -> Reference {
    serde_json::from_str(include_str!("../../../../../tests/fixtures/diversity.json")).unwrap()
}

pub(super) fn slices(rows: &[Vec<f32>]) -> Vec<&[f32]> {
    rows.iter().map(Vec::as_slice).collect()
}

/// No reward at all: the weights are the behaviour.
fn plain(x: &[f32]) -> (f64, [f32; 2]) {
    (0.0, [x[0], x[1]])
}

#[test]
fn novelty_matches_scipys_k_d_tree() {
    let reference = reference();
    let (queries, archive) = (slices(&reference.queries), slices(&reference.archive));
    let everyone = [queries.clone(), archive.clone()].concat();
    for (found, expected) in [
        (mean_nearest_distance(&queries, &archive, 15, false), &reference.novelty),
        (mean_nearest_distance(&queries, &everyone, 15, true), &reference.novelty_among_themselves),
    ] {
        assert_eq!(found.len(), expected.len());
        assert!(
            found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() < 1e-12)
        );
    }
}

#[test]
fn close_members_are_driven_apart_by_diversity_and_not_without_it() {
    let closest = |id, settings: &str| {
        let mut search = Search::new(
            id,
            &format!("members=3&population=40&embedding=behaviour&{settings}"),
            &[0.0; 2],
            1,
        );
        (0..60).for_each(|_| _ = search.step(plain));
        search.reading("min_distance")
    };
    assert!(closest("dvd", "lambda=0.5") > 1.0);
    assert!(closest("dvd", "lambda=0") < 0.02);
    assert!(closest("ns-es", "") > 0.3);
    assert!(closest("nsr-es", "reward-weight=1&weight-decay=0") < 0.02);
}

#[test]
fn a_leader_that_follows_reward_ends_on_the_peak_while_the_others_keep_away() {
    let peak = |x: &[f32]| (-f64::from(x[0] * x[0] + x[1] * x[1]), [x[0], x[1]]);
    let distances = |leader| {
        let settings =
            format!("members=3&population=40&embedding=behaviour&lambda=0.8&leader={leader}");
        let mut search = Search::new("dvd", &settings, &[0.5; 2], 1);
        (0..200).for_each(|_| _ = search.step(peak));
        let means = search.method.means();
        evotab_math::inference::sorted(means.iter().map(|mean| (-peak(mean).0).sqrt()))
    };
    let (spared, mixed) = (distances("reward"), distances("mixed"));
    assert!(spared[0] < 0.1 && spared[1] > 0.5 && mixed[0] > 0.3, "{spared:?}, {mixed:?}");
}

#[test]
fn members_stop_once_their_step_size_has_decayed() {
    for id in ["dvd", "nsr-es"] {
        let moves_again = |decay| {
            let settings = format!("embedding=behaviour&lr-decay={decay}");
            let mut search = Search::new(id, &settings, &[0.0; 2], 1);
            let [first, second] = [(); 2].map(|()| {
                search.step(|x| (x[0].into(), [x[0], x[1]]));
                search.method.means().concat()
            });
            first != second
        };
        assert!(moves_again(0) && !moves_again(1), "{id}");
    }
}

#[test]
fn dvd_with_one_member_is_the_same_whatever_lambda() {
    let mean = |lambda| {
        let mut search = Search::new("dvd", &format!("members=1&lambda={lambda}"), &[0.0; 2], 1);
        (0..10).for_each(|_| _ = search.step(|x| (x[0].into(), [x[0], x[1]])));
        search.method.means()[0].to_vec()
    };
    assert!(mean(1)[0] > 0.4);
    assert_eq!(mean(1), mean(0));
}

#[test]
fn only_the_chosen_member_steps_and_only_it_is_archived_again() {
    for stepping in ["novelty", "mixed"] {
        let mut search = Search::new(
            "ns-es",
            &format!("members=4&population=6&stepping={stepping}"),
            &[0.0; 2],
            1,
        );
        let mut chosen = [0; 4];
        for iteration in 0..40 {
            let tried = search.step(plain);
            assert_eq!(tried.len(), 6 + 4);
            chosen[tried.members[0]] += 1;
            for (member, mean) in search.method.means().into_iter().enumerate() {
                assert_eq!(mean != tried.weights.row(6 + member), member == tried.members[0]);
            }
            assert_eq!(search.reading("archive"), f64::from(4 + iteration));
        }
        assert!(chosen.iter().filter(|count| **count > 0).count() >= 3, "{stepping}: {chosen:?}");
    }
}

#[test]
fn a_full_archive_drops_its_oldest() {
    let mut search = Search::new("ns-ga", "population=30&archive=12&additions=5", &[0.0; 2], 1);
    (0..50).for_each(|_| _ = search.step(plain));
    let kept: Vec<_> = search.method.archive().iter().flatten().collect();
    assert!(kept.len() == 12 && kept.iter().all(|elite| elite.iteration >= 48));
}

#[test]
fn grids_fill_and_each_elite_lies_in_its_own_cell() {
    for id in ["map-elites", "cma-mae"] {
        let mut search =
            Search::new(id, "cells=8&sigma=0.4&floor=-10&archive-lr=0.3", &[0.0; 2], 1);
        let mut score = 0.0;
        for _ in 0..150 {
            search.step(|x| (-evotab_math::matrix::norm(x), [x[0] / 4.0 + 0.5, x[1] / 4.0 + 0.5]));
            assert!(search.reading("qd_score") >= score);
            score = search.reading("qd_score");
        }
        assert_eq!(search.reading("coverage"), 1.0, "{id}");
        for (cell, elite) in search.method.archive().iter().flatten().enumerate() {
            let [column, row] = elite.behaviour.map(|share| ((share * 8.0) as usize).min(7));
            assert_eq!(row * 8 + column, cell);
        }
    }
}

/// The sphere of Fontaine et al. (2020), as pyribs' documentation sets it up.
fn sphere(x: &[f32]) -> (f64, [f32; 2]) {
    let cost: f64 = x.iter().map(|&x| f64::from(x) - 2.048).map(|gap| gap * gap).sum();
    let measure =
        |half: &[f32]| half.iter().map(|&x| if x.abs() > 5.12 { 5.12 / x } else { x }).sum::<f32>();
    (100.0 - cost / (7.168 * 7.168), [&x[..50], &x[50..]].map(|half| measure(half) / 512.0 + 0.5))
}

#[test]
#[ignore = "takes minutes: npm run bench -- sphere"]
fn sphere_benchmark() {
    use rayon::prelude::*;
    for (id, settings) in
        [("map-elites", "population=540"), ("cma-mae", "emitters=15&population=36")]
    {
        (1..=4).into_par_iter().for_each(|seed| {
            let mut search =
                Search::new(id, &format!("{settings}&sigma=0.5&cells=100"), &[0.0; 100], seed);
            // On a thread of its own, so that the method does not share its work with the other seeds.
            std::thread::scope(|scope| {
                _ = scope.spawn(|| (0..10_000).for_each(|_| _ = search.step(sphere)))
            });
            assert_eq!(search.evaluations, 5_400_000);
            println!(
                "sphere,{id},{seed},{},{}",
                search.reading("qd_score"),
                search.reading("coverage")
            );
        });
    }
}
