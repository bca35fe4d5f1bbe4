#!/usr/bin/env python3
"""Makes short sounds from recipes: `scripts/synthesise.py modes/sounds/recipes.txt` writes a WAV beside it for each.

A recipe is a line such as `coin: square 990 0.06 | square 1320 0.2 at=0.06`. It mixes voices, which `|` separates.
A voice is a wave (sine, triangle, square, saw or noise), a pitch in Hz and a length in seconds, and then any of the
settings of `Voice`. The pitch may slide, as in `900>200`, or be a tune of equal notes, as in `523,659,784`. The pitch
of noise is how often it changes, so lower is duller. The mix is scaled to full volume, and `#` starts a comment.
"""

import math
import random
import struct
import sys
import wave
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

RATE_HZ = 16000
PEAK = 0.9 * 32767
LENGTH_MAX_S = 60
WAVES: dict[str, Callable[[float], float]] = {
    "sine": lambda phase: math.sin(math.tau * phase),
    "triangle": lambda phase: 4 * abs(phase % 1 - 0.5) - 1,
    "square": lambda phase: 0.6 if phase % 1 < 0.5 else -0.6,
    "saw": lambda phase: 1.4 * (phase % 1 - 0.5),
    "noise": lambda phase: random.Random(int(phase)).uniform(-1, 1),
}


@dataclass
class Voice:
    shape: Callable[[float], float]
    notes: list[list[float]]  # Each has one pitch, or the two ends of a slide.
    seconds: float
    at: float = 0  # When it starts.
    volume: float = 1
    attack: float = 0.003  # How long each note takes to swell.
    fade: float = 2  # How sharply each note dies away: 1 is evenly, and 0.2 holds it almost to its end.
    cutoff: float = 4000  # In Hz. What is higher is muffled.
    vibrato: float = 0  # By what share of itself the pitch wavers,
    vibrato_hz: float = 8  # and how often.

    def samples(self) -> Iterator[float]:
        count = round(self.seconds * RATE_HZ / len(self.notes))
        smoothing = 1 - math.exp(-math.tau * self.cutoff / RATE_HZ)
        phase = level = 0.0
        for note in self.notes:
            for index in range(count):
                time_s, share = index / RATE_HZ, index / count
                waver = 1 + self.vibrato * math.sin(math.tau * self.vibrato_hz * time_s)
                phase += note[0] * math.pow(note[-1] / note[0], share) * waver / RATE_HZ
                level += smoothing * (self.shape(phase) - level)
                swell = time_s / self.attack if time_s < self.attack else 1
                yield self.volume * swell * math.pow(1 - share, self.fade) * level


def read_voice(text: str) -> Voice:
    words = text.split()
    if len(words) < 3 or words[0] not in WAVES:
        raise ValueError(f"a voice starts with a wave ({', '.join(WAVES)}), a pitch and a length")
    notes = [[float(end) for end in note.split(">")] for note in words[1].split(",")]
    settings = {key: float(value) for key, _, value in (word.partition("=") for word in words[3:])}
    voice = Voice(WAVES[words[0]], notes, float(words[2]), **settings)
    if any(end <= 0 for note in notes for end in note) or not 0 <= voice.at < voice.at + voice.seconds <= LENGTH_MAX_S:
        raise ValueError(f"a pitch is above 0, and a voice lies within {LENGTH_MAX_S} s")
    return voice


def write_mix(path: Path, voices: list[Voice]) -> None:
    mix: list[float] = []
    for voice in voices:
        for index, sample in enumerate(voice.samples(), round(voice.at * RATE_HZ)):
            mix += [0.0] * (index + 1 - len(mix))
            mix[index] += sample
    scale = PEAK / (max(abs(sample) for sample in mix) or 1)
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, RATE_HZ, len(mix), "NONE", ""))
        file.writeframes(struct.pack(f"={len(mix)}h", *(round(sample * scale) for sample in mix)))


def synthesise(recipes: Path) -> None:
    for number, line in enumerate(recipes.read_text(encoding="utf-8-sig").splitlines(), 1):
        name, _, voices = line.partition("#")[0].partition(":")
        try:
            if name.strip():
                write_mix(recipes.parent / f"{name.strip()}.wav", [read_voice(text) for text in voices.split("|")])
        except (TypeError, ValueError) as error:
            sys.exit(f"{recipes}:{number}: {error}")


if __name__ == "__main__":
    if len(sys.argv) != 2 or not Path(sys.argv[1]).is_file():
        sys.exit(__doc__)
    synthesise(Path(sys.argv[1]))
