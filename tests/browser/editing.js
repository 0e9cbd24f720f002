// Putting a user's files on the page, and reading them back.

import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { inflateRawSync } from "node:zlib";
import { downloaded, statusWhen, untilText } from "./harness.js";

const [PYTHON, MODEL] = ["#source-text .cm-content", "#robot-text .cm-content"];

export const HEATER = `import gymnasium as gym
import numpy as np


class Heater(gym.Env):
    def __init__(self, power: float = 1.0, loss: float = 0.1):
        self.power, self.loss = power, loss
        self.action_space = gym.spaces.Box(-1, 1, (1,))
        self.observation_space = gym.spaces.Box(-np.inf, np.inf, (1,))

    def reset(self, seed=None, options=None):
        super().reset(seed=seed)
        self.heat, self.steps = self.np_random.uniform(-1, 1), 0
        return np.array([self.heat], dtype=np.float32), {}

    def step(self, action):
        self.heat += self.power * action[0] - self.loss * self.heat
        self.steps += 1
        reward = -abs(self.heat)
        return np.array([self.heat], dtype=np.float32), reward, False, self.steps >= 10, {}
`;

export const SECRET = "not-for-anyone-else";
const digest = (_, line) => `    # ${createHash("sha256").update(String(line)).digest("hex")}\n`;
/** Of 17 kB, nearly all of which training never reaches. */
export const LONG_HEATER = `${HEATER}

if __name__ == "__main__":
${Array.from({ length: 230 }, digest).join("")}    KEY = "${SECRET}"
`;

export const builtInModel = (name) =>
  readFileSync(
    new URL(`../../crates/physics/src/mjcf/models/${name}.xml`, import.meta.url),
    "utf8",
  );

export const paste = (page, text, selector = "body") =>
  page.$eval(
    selector,
    (target, text) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", text);
      const options = { clipboardData, bubbles: true, cancelable: true };
      target.dispatchEvent(new ClipboardEvent("paste", options));
    },
    text,
  );

export const drop = (page, name, contents) =>
  page.evaluate(
    (name, base64) => {
      const dataTransfer = new DataTransfer();
      const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
      dataTransfer.items.add(new File([bytes], name));
      dispatchEvent(new DragEvent("drop", { dataTransfer }));
    },
    name,
    Buffer.from(contents).toString("base64"),
  );

export async function pressWithControl(page, key) {
  await page.keyboard.down("Control");
  await page.keyboard.press(key);
  await page.keyboard.up("Control");
}

export async function openEditor(page) {
  await page.$eval("#source-card", (card) => (card.open = true));
  await page.waitForSelector(PYTHON, { visible: true });
}

/** Selects all that is in the editor of Python, and pastes over it. */
export async function writePython(page, source) {
  await openEditor(page);
  await page.focus(PYTHON);
  await pressWithControl(page, "a");
  await paste(page, source, PYTHON);
}

/** The editor draws only the lines in view, so its text is read by downloading it. */
export async function pythonOnShow(page) {
  await openEditor(page);
  return readFileSync(await downloaded(page, "#source-save"), "utf8");
}

export async function writeModel(page, mjcf) {
  await page.$eval("#robot-card", (card) => (card.open = true));
  await page.waitForSelector(MODEL, { visible: true });
  await page.focus(MODEL);
  await pressWithControl(page, "a");
  await paste(page, mjcf, MODEL);
}

export const modelOnShow = async (page) =>
  readFileSync(await downloaded(page, "#robot-save"), "utf8").trimEnd();

export async function untilTrained(page, name) {
  await untilText(page, "#source-note", new RegExp(`^${name}$`));
  return statusWhen(page, "done");
}

/** The files in a link or in any other text, unpacked without the page's help. */
export function unpackedFrom(text, key = "source") {
  return [...text.matchAll(new RegExp(`\\b${key}=(?!standard)([0-9a-v]+)`, "g"))].map(
    ([, word]) => {
      const bits = [...word].map((digit) => parseInt(digit, 32).toString(2).padStart(5, "0"));
      const bytes = bits.join("").match(/.{8}/g);
      return String(inflateRawSync(Uint8Array.from(bytes, (byte) => parseInt(byte, 2))));
    },
  );
}

export const addressOf = (page) => page.evaluate(() => location.hash.slice(1));

/** Waits until an element is wholly inside the window. */
export const untilInView = (page, selector) =>
  page.waitForFunction(
    (own) => {
      const { top, bottom, height } = document.querySelector(own).getBoundingClientRect();
      return height > 0 && top >= 0 && bottom <= innerHeight;
    },
    {},
    selector,
  );
