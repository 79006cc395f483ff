// The table's sounds, made on the spot.

import { recall } from "./memory.js";

// Notes as [pitch in hertz, start, length] in seconds.
const TUNES = {
  knock: [
    [150, 0, 0.09],
    [130, 0.15, 0.11],
  ],
  turn: [[660, 0, 0.15]],
  win: [
    [523, 0, 0.15],
    [659, 0.11, 0.15],
    [784, 0.22, 0.15],
    [1047, 0.33, 0.35],
  ],
  lose: [
    [330, 0, 0.2],
    [247, 0.18, 0.35],
  ],
  even: [
    [440, 0, 0.15],
    [523, 0.13, 0.25],
  ],
};
let audio;

function note([pitch, delay, length]) {
  const start = audio.currentTime + delay;
  const voice = new OscillatorNode(audio, { type: "triangle", frequency: pitch });
  const volume = new GainNode(audio);
  volume.gain.setValueAtTime(pitch < 200 ? 0.7 : 0.13, start);
  volume.gain.exponentialRampToValueAtTime(0.001, start + length);
  voice.connect(volume).connect(audio.destination);
  voice.start(start);
  voice.stop(start + length);
}

function rustle() {
  const buffer = audio.createBuffer(1, Math.round(audio.sampleRate * 0.08), audio.sampleRate);
  const samples = buffer.getChannelData(0);
  for (let index = 0; index < samples.length; index++) {
    samples[index] = (Math.random() - 0.5) * 0.5 * (1 - index / samples.length) ** 2;
  }
  const source = new AudioBufferSourceNode(audio, { buffer });
  source
    .connect(new BiquadFilterNode(audio, { type: "bandpass", frequency: 2200 }))
    .connect(audio.destination);
  source.start();
}

export function sound(name) {
  if (!recall("sound") || navigator.userActivation?.hasBeenActive === false) return;
  // After the paint: opening the audio device can take longer than drawing the table.
  setTimeout(() => {
    try {
      audio ??= window.knockLabAudio ??= new AudioContext();
      if (audio.state === "suspended") audio.resume();
      if (name === "card") rustle();
      else TUNES[name].forEach(note);
    } catch {
      // A device without audio plays in silence.
    }
  }, 30);
}
