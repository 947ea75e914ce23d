# The instrument is a copy of piano.yaml, whose comments explain it.
format: 1
name: Piano in a room
description: The grand piano in a music room, simulated up to 375 Hz with a statistical tail above
voices: 96
gain: 8
bodies:
  wire: &wire
    type: string
    pitch: key
    detune: [{C4: -0.6, C8: -0.25}, {C4: 0.6, C8: 0.25}]
    size: {A0: 2 m, C2: 1.9 m, C4: 66 cm, C6: 18 cm, C7: 9.5 cm, C8: 5.2 cm}
    thickness: {C1: 2.9 mm, C2: 1.68 mm, C4: 1.23 mm, C6: 1.1 mm, C8: 0.95 mm}
    inharmonicity: {A0: 8e-5, C2: 5.1e-5, C3: 1.1e-4, C4: 3.1e-4, C6: 2.7e-3, C7: 7.7e-3, C8: 1.8e-2}
    decay: {C2: 15, C4: 6, C6: 2, C7: 1.1, C8: 0.6}
    decay_high: {C2: 0.8, C4: 0.9, C8: 0.55}
    release: {A0: 0.6, C4: 0.25, F6: 0.18, G6: 100}
  aftersound:
    <<: *wire
    detune: 0.15
    thickness: {C1: 4.1 mm, C2: 2.38 mm, C4: 1.74 mm, C6: 1.56 mm, C8: 1.34 mm}
    decay: {C2: 32, C4: 18, C6: 7, C7: 3.5, C8: 1.5}
    decay_high: {C2: 1.3, C4: 1.8, C8: 1.3}
  board:
    type: plate
    size: [1.83 m, 1.39 m]
    thickness: 13 mm
    material: spruce
    edges: clamped
    decay: 0.2
    decay_high: 5 ms
  room:
    type: room
    size: [8.6 m, 6.33 m, 4.07 m]
    absorption: {default: wood, x1: wood-panelling, y1: light-curtain, z0: wood-floor, z1: plasterboard-ceiling}
    rate: 5000
    tail: true
exciters:
  hammer: &hammer
    type: mallet
    body: wire
    keys: [A0..C8]
    at: {C6: 0.12, C8: 0.2}
    mass: {C1: 11 g, C2: 10.2 g, C4: 6.5 g, C5: 3.4 g, C6: 1.5 g, C7: 0.6 g, C8: 0.25 g}
    exponent: {C2: 2.5, C4: 2.8, C6: 3, C8: 4}
    hardness: {A0: 0.58, C4: 0.6, C5: 0.52, C6: 0.41, C7: 0.32, C8: 0.24}
    speed: 5.5 m/s
  aftersound: {<<: *hammer, body: aftersound}
links:
  bridge: &bridge
    type: feed
    from: wire
    from_at: 1
    to: board
    to_at: {A0: [0.27, 0.47], C4: [0.38, 0.37]}
    gain: {A0: 2, C4: 0, C5: 2, C6: 4, C7: 7, C8: 10}
  aftersound:
    <<: *bridge
    from: aftersound
    gain: {A0: -8, C4: -10, C5: -8, C6: -6, C7: -3, C8: 0}
  # The two places at which piano.yaml listens to the board play into the room.
  bass: {type: feed, from: board, from_at: [0.345, 0.404], to: room, to_at: [1.8 m, 3.6 m, 1 m]}
  treble: {type: feed, from: board, from_at: [0.407, 0.331], to: room, to_at: [1.8 m, 2.7 m, 1.1 m]}
pickups:
  left: {body: room, at: [4.1 m, 3.9 m, 1.4 m], gain: -6, pan: -1}
  right: {body: room, at: [4.4 m, 2.4 m, 1.4 m], gain: -6, pan: 1}
controls:
  hardness:
    cc: 74
    set: {exciters.hammer.hardness: [0.6, 1.3], exciters.aftersound.hardness: [0.6, 1.3]}
  decay:
    cc: 75
    set: {bodies.wire.decay: [0.25, 3], bodies.aftersound.decay: [0.25, 3]}
  release:
    cc: 72
    set: {bodies.wire.release: [0.4, 6], bodies.aftersound.release: [0.4, 6]}

# Beside the real instrument. The manual's validation.md has the method, and credits the [recordings].
#
# The instrument is that of piano.yaml, which has the figures. The room copies no real place.
