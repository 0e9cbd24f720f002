// Records one episode of the stage as a video.

import { motion } from "./motion.js";

const [SHORTEST_MS, LONGEST_MS] = [1000, 20_000];
const TYPES = ["video/mp4;codecs=avc1", "video/webm;codecs=vp9", "video/webm", "video/mp4"];

/** @param {number} delay */
const after = (delay) => new Promise((resolve) => setTimeout(resolve, delay));

/**
 * @param {import("./stage.js").Stage} stage
 * @returns {Promise<Blob>}
 */
export async function recordClip(stage) {
  const mimeType = TYPES.find((type) => globalThis.MediaRecorder?.isTypeSupported(type));
  if (!mimeType) throw new Error("this browser cannot record video.");
  const { canvas } = stage.painter;
  canvas.scrollIntoView({ block: "center" });
  const stream = canvas.captureStream(30);
  const recorder = new MediaRecorder(stream, { mimeType, videoBitsPerSecond: 2_500_000 });
  /** @type {Promise<Blob>} */
  const recorded = new Promise((resolve, reject) => {
    recorder.ondataavailable = (event) => resolve(event.data);
    recorder.onerror = () => reject(new Error("the browser's video encoder failed."));
  });
  motion.playing = true;
  stage.recording = true;
  try {
    const episode = stage.playOnce();
    recorder.start();
    await Promise.race([Promise.all([episode, after(SHORTEST_MS)]), recorded, after(LONGEST_MS)]);
  } finally {
    stage.recording = false;
    recorder.stop();
    stream.getTracks().forEach((track) => track.stop());
  }
  const clip = await recorded;
  if (clip.size === 0) throw new Error("nothing was recorded. Keep the stage in view meanwhile.");
  return clip;
}
