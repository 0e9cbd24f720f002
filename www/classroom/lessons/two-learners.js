/** @type {import("../types.js").Lesson} */
export default {
  id: "two-learners",
  title: "Two learners",
  summary: "What happens when the landscape learns too.",
  pictured: 1,
  steps: [
    {
      spec: "env=PrisonersDilemma&algo=gradient-ascent&seed=1&iterations=20&panels=stage.payoffs.curve&controls=payoffs.seed",
      intro:
        "Each of two prisoners may keep quiet or tell. Both quiet earns 3 each, and both telling 2. Each learner shifts towards whatever pays it more.",
      question: "Where will they end?",
      options: ["Both keep quiet", "Both tell", "One of each"],
      answer: 1,
      seen: ["Both learned to tell.", "Each gets 2, where both could have had 3."],
      why: "Whatever the other does, telling pays 1 more. Two learners that each climb their own reward can sink together.",
    },
    {
      spec: "env=Cycling&algo=gradient-ascent&seed=1&panels=stage.payoffs.curve&controls=payoffs.seed.ascent-rate",
      intro:
        "In this game, each one’s best reply depends on the other. The only equilibrium is the ring, where both mix evenly.",
      question: "Will they settle there?",
      options: ["Yes", "No, they end in a corner", "No, they circle it"],
      answer: 2,
      seen: ["They went round it more than twice.", "They ended further from it than they began."],
      why: "Each climbs a slope that the other is moving. Each update runs along the circle’s tangent, so the circle even widens.",
    },
    {
      spec: "env=Cycling&algo=pr2-q&seed=1&panels=stage.curve.rule&controls=seed.agent-2.temperature",
      intro:
        "These learners remember how the other has answered each of their actions, and choose with that in mind.",
      question: "Will they circle too?",
      options: ["Yes", "No, they settle"],
      answer: 1,
      seen: ["They ended within 0.1 of the equilibrium."],
      why: "A long memory of the other’s answers damps the chase. Below, set agent 2 to gradient-ascent, the learner that circled, and see what one such partner does.",
    },
  ],
};
