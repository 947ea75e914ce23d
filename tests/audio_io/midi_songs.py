"""Writes that many random MIDI files with mido, as songs/NUMBER.mid. The number is the seed."""
import os
import random
import sys

import mido


def channel_message(draw):
    status = draw.choice([0x80, 0x90, 0x90, 0x90, 0xA0, 0xB0, 0xC0, 0xD0, 0xE0]) + draw.choice([0, 0, 0, 9, 15])
    n_data = 1 if 0xC0 <= status < 0xE0 else 2
    return mido.Message.from_bytes([status] + [draw.randrange(128) for _ in range(n_data)])


def other_message(draw):
    data = [draw.randrange(128) for _ in range(draw.choice([3, 200]))]
    return draw.choice([
        mido.MetaMessage("set_tempo", tempo=draw.randrange(200_000, 2_000_000)),
        mido.MetaMessage("text", text="\xe9" * len(data)),
        mido.Message("sysex", data=[draw.choice([0x41, 0x7E, 0x7F])] + data),
    ])


def track(draw, beat):
    """Few statuses recur, so that mido uses running status. Half of the events share a tick with the last."""
    messages = [channel_message(draw) if draw.random() < 0.9 else other_message(draw) for _ in range(200)]
    messages.append(mido.MetaMessage("end_of_track"))
    return mido.MidiTrack(message.copy(time=draw.choice([0, 0, 1, draw.randrange(4 * beat)])) for message in messages)


os.mkdir("songs")
for seed in range(int(sys.argv[1])):
    generator = random.Random(seed)
    n_tracks, ticks = generator.choice([1, 2, 5]), generator.choice([24, 96, 480, 15360])
    song = mido.MidiFile(type=int(n_tracks > 1), ticks_per_beat=ticks)
    song.tracks.extend(track(generator, ticks) for _ in range(n_tracks))
    song.save(f"songs/{seed}.mid")
