const CAR =
  "env=MountainCar&algo=ars&seed=1&policy=linear&init=zero&episodes=4&iterations=60&test=100";

/** @type {import("../types.js").Lesson} */
export default {
  id: "ars",
  title: "Why ARS normalises",
  summary: "Two divisions that free a search from the units of its task.",
  steps: [
    {
      spec: `${CAR}&filter=off&panels=stage.network.curve&controls=seed`,
      intro:
        "To get up the hill, the car must push the way that it is already moving. It senses its position, about −0.5, and its speed, which never passes 0.07. ARS gives every weight the same noise.",
      question: "Will it find out that the speed is what matters?",
      options: ["Yes, quickly", "No, the position drowns it out"],
      answer: 1,
      seen: ["After 60 iterations the policy still scores −200: it never reaches the flag."],
      why: "The same change of a weight does far less when its input is small. So nearly every candidate acts on its position alone.",
    },
    {
      spec: `${CAR}&filter=on&panels=stage.network.curve&controls=seed.filter`,
      intro:
        "The same run, but each input now has its running mean taken off, and is divided by its running standard deviation.",
      question: "Does that little change help?",
      options: ["No, the policy is still linear", "Yes, a lot"],
      answer: 1,
      seen: [
        "The policy reaches the flag within 15 iterations.",
        "The filter enlarges the speed over ten times as much as the position.",
      ],
      why: "Now both inputs vary by about 1, so one size of noise suits both weights.",
    },
    {
      spec: "env=Harmony&algo=ars&seed=1&init=zero&iterations=20&payoffs=4000x4000x3000x2000x2000x3000x1000x1000&panels=stage.payoffs.rule&controls=payoffs",
      intro:
        "ARS moves by differences of return, not by ranks. This game usually pays 1 to 4. Here it pays a thousand times as much.",
      question: "What will that do to the updates?",
      options: ["They will be a thousand times as long", "Nothing"],
      answer: 1,
      seen: ["The learners took the same path as with the usual payoffs, to within 0.001."],
      why: "ARS divides each update by the standard deviation of the returns, which is a thousand times as large too. One learning rate then serves for any unit of reward.",
    },
  ],
};
