// Robots and Gymnasium files of any size.

/**
 * A chain that lies on the floor, with a motor at each hinge but the first.
 * @param {number} links At most 30.
 * @param {boolean} [touches] Whether its links collide with each other.
 * @returns {[string, string]} A file's name and text.
 */
export function snake(links, touches = false) {
  const names = Array.from({ length: links - 1 }, (_, index) => `hinge${index}`);
  const geom = `<geom type="capsule" size="0.04" fromto="0 0 0 0.2 0 0" conaffinity="${Number(touches)}"/>`;
  const body = (/** @type {string} */ name) =>
    `<body pos="0.2 0 0"><joint name="${name}" axis="0 1 0" range="-120 120" damping="1" armature="0.1"/>${geom}`;
  const motor = (/** @type {string} */ name) =>
    `<motor joint="${name}" gear="10" ctrlrange="-1 1"/>`;
  const model = `<mujoco><option timestep="0.002" integrator="RK4"/><worldbody>
<geom type="plane" size="9 9 1"/><body pos="0 0 0.05">
<joint type="slide" axis="1 0 0"/><joint type="slide" axis="0 0 1"/><joint axis="0 1 0"/>${geom}
${names.map(body).join("\n")}${"</body>".repeat(links)}
</worldbody><actuator>${names.map(motor).join("")}</actuator></mujoco>`;
  return ["robot.xml", model];
}

/**
 * A task whose step is these lines, which change `a`.
 * @param {string} lines
 * @returns {[string, string]} A file's name and text.
 */
export const taskWith = (lines) => [
  "task.py",
  `import gymnasium as gym, numpy as np
class Task(gym.Env):
  action_space = gym.spaces.Box(-1, 1, (1,))
  def reset(self):
    return 0.0, {}
  def step(self, action):
    a = action[0]
${lines.replace(/^/gm, "    ")}
    return a, a, False, False, {}
`,
];
