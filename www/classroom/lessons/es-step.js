const HILLS = "env=TwoQuadratics&algo=es&seed=1&population=12&sigma=0.25&weight-decay=0&init=zero";

/** @type {import("../types.js").Lesson} */
export default {
  id: "es-step",
  title: "How an ES update works",
  summary: "Try, rank and move, on a landscape that you can see whole.",
  steps: [
    {
      spec: `${HILLS}&lr=0.25&iterations=1&panels=landscape.rule&controls=seed.population.sigma`,
      intro:
        "A team of two agents has one weight each, so the landscape can show every policy there is. Brighter is better. The evolution strategy cannot see it. It knows only how its twelve candidates rank, with 1 the best.",
      question: "Where will the policy, the pink dot, go?",
      options: [
        "Towards the highest peak",
        "Towards the side with the better ranks",
        "Onto the best candidate",
      ],
      answer: 1,
      seen: [
        "It moved down and to the left, the side of its best candidate.",
        "It did not land on that candidate.",
        "The highest peak is the other way, at the top right.",
      ],
      why: "ES averages all of its random changes, each weighted by its rank. That estimates the slope where the policy stands, with no derivative and no map.",
    },
    {
      spec: `${HILLS}&lr=0.1&iterations=40&panels=landscape.curve.stage&controls=seed.sigma.lr`,
      intro:
        "Now it makes forty smaller updates. The wide hill is 0 at its top, and the narrow peak is 10. The game’s own picture has the same hills, over the numbers that the two weights make the agents play.",
      question: "Where will it end?",
      options: ["On the narrow peak", "On the wide hill", "Between the two"],
      answer: 1,
      seen: [
        "It ended on the wide hill, with a return just below 0.",
        "After the first five iterations, no candidate came near the peak.",
      ],
      why: "Each update is right where it is made, and together they lead to a local optimum. Drag the Iteration slider to see any one of them again.",
    },
    {
      spec: "env=MountainCarContinuous&algo=cma-es&seed=1&policy=linear&bias=none&init=zero&filter=off&episodes=2&test=100&sigma=5&population=24&iterations=4&panels=landscape.stage&controls=seed.sigma.iterations",
      intro:
        "This car’s throttle is one weight times its position plus another times its speed. The speed is a tiny number, so its weight must be large to matter. CMA-ES also learns the shape of its noise, the ring.",
      question: "What will become of the ring?",
      options: [
        "It stays round",
        "It grows wide, along the weight on position",
        "It grows tall, along the weight on speed",
      ],
      answer: 2,
      seen: ["The ring became over twice as tall as it is wide.", "The car now reaches the flag."],
      why: "CMA-ES stretches its noise along the directions in which good candidates were found. So it moves far where that is safe, and a little where it is not.",
    },
  ],
};
