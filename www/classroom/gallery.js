// Ready runs. A test trains each, and checks that it reaches its task's target if there is one.

/** @type {{ title: string, summary: string, spec: string }[]} */
export const GALLERY = [
  {
    title: "Swing up and balance",
    summary: "A small network, with its units at work and a pole to push.",
    spec: "env=CartPoleSwingUp&algo=ars&seed=1&panels=stage.hands.network.curve.tools",
  },
  {
    title: "A pendulum’s map",
    summary: "The torque that it learns for every angle and angular velocity.",
    spec: "env=Pendulum&algo=ga&seed=1&panels=stage.actions.curve.landscape.tools",
  },
  {
    title: "Race the car",
    summary: "CMA-ES finds a fast way up. Take the controls and try to beat it.",
    spec: "env=MountainCar&algo=cma-es&seed=1&panels=stage.hands.actions.curve.tools",
  },
  {
    title: "The acrobot",
    summary: "One motor, at the elbow, and a line to reach.",
    spec: "env=Acrobot&algo=ga&seed=1",
  },
  {
    title: "Novelty against reward",
    summary: "Two searches side by side, past a row of dead ends.",
    spec: "env=MazeMedium&algo=ns-ga&seed=1&beside=ga",
  },
  {
    title: "A policy for every spot",
    summary: "MAP-Elites fills the maze. Click a cell to send the robot there.",
    spec: "env=MazeHard&algo=map-elites&seed=1",
  },
  {
    title: "Five ways round a wall",
    summary: "DvD keeps its members apart until one gets through.",
    spec: "env=PointWide&algo=dvd&seed=1",
  },
  {
    title: "A policy gradient",
    summary: "TRPO learns from single steps, where evolution uses whole episodes.",
    spec: "env=InvertedPendulum&algo=trpo&seed=1",
  },
  {
    title: "Leap to the high peak",
    summary: "Two soft Q-learners that must jump together.",
    spec: "env=TwoQuadratics&algo=masql&seed=1",
  },
  {
    title: "Tag",
    summary: "Three chasers and their prey evolve against each other.",
    spec: "env=Tag&algo=es&seed=1",
  },
  {
    title: "Outguess the others",
    summary: "Five players aim at 70% of their mean guess.",
    spec: "env=BeautyContest&algo=es&seed=1&players=5",
  },
  {
    title: "Homework, as an example",
    summary: "Balance the pole on a budget, and hand in the link.",
    spec: "env=CartPole&algo=es&seed=1&title=-.42alance-on-a-budget&prompt=-.54hese-settings-solve-the-task-.2c-but-wastefully.--.46ind-some-that-stay-within-the-budget-.2e&controls=all-run.population.sigma.lr.episodes&panels=stage.curve&budget=100000",
  },
];
