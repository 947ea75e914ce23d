# Strings and hammers are as in `piano`, but here there are all 230 strings and their ends ride the board. So
# the board takes their energy and passes it to the others, and the two-stage decay comes from the unisons.
format: 1
name: Grand piano
description: A concert grand whose 230 strings ride one soundboard and ring in sympathy. Needs a GPU.
voices: 104
gain: 26
bodies:
  trichord: &wire
    type: string
    pitch: key
    detune: [{C5: -0.5, C8: -0.25}, 0.1, {C5: 0.4, C8: 0.15}]
    size: {A0: 2 m, C2: 1.9 m, C4: 66 cm, C6: 18 cm, C7: 9.5 cm, C8: 5.2 cm}
    # Plain wire as heavy as each string, wound or not: 201 g at C1, 33 g at C2, 4.1 g at C4, 0.89 g at C6.
    thickness: {C1: 4.05 mm, C2: 1.68 mm, C3: 1.15 mm, C4: 1 mm, C6: 0.9 mm, C8: 0.78 mm}
    inharmonicity: {A0: 8e-5, C2: 5.1e-5, C3: 1.1e-4, C4: 3.1e-4, C6: 2.7e-3, C7: 7.7e-3, C8: 1.8e-2}
    # What the wire loses by itself. The board takes more.
    decay: {C2: 24, C4: 18, C6: 7, C7: 3.5, C8: 1.5}
    decay_high: {C2: 1.1, C4: 1.5, C8: 1.3}
    # There are no dampers above F6.
    release: {A0: 0.6, C4: 0.25, F6: 0.18, F#6: 100}
  bichord: {<<: *wire, detune: [-0.3, 0.3]}
  single: {<<: *wire, detune: 0}
  # The thickness and the material stand for the ribs and the bridge too.
  board:
    type: plate
    size: [1.8 m, 1.3 m]
    thickness: 22 mm
    material: {youngs_modulus: 22.5 GPa, density: 1000, poisson: 0.3}
    edges: clamped
    decay: 0.12
    decay_high: 6 ms
exciters:
  trichord: &hammer
    type: mallet
    body: trichord
    keys: [A2..C8]
    at: {C6: 0.12, C8: 0.2}
    # Real treble hammers weigh about 6 g. Here they would stay on the string and smother it.
    mass: {C1: 11 g, C2: 10.2 g, C4: 6.5 g, C5: 3.4 g, C6: 1.5 g, C7: 0.6 g, C8: 0.25 g}
    exponent: {C2: 2.5, C4: 2.8, C6: 3, C8: 4}
    hardness: {A0: 0.58, C4: 0.6, C5: 0.52, C6: 0.41, C7: 0.32, C8: 0.24}
    # Faster in the treble, which would otherwise be 10 dB too soft on the board.
    speed: {C4: 5.5 m/s, C6: 10 m/s, C8: 18 m/s}
  bichord: {<<: *hammer, body: bichord, keys: [G1..G#2]}
  single: {<<: *hammer, body: single, keys: [A0..F#1]}
links:
  trichord: &bridge
    type: bridge
    from: trichord
    to: board
    to_at: {A2: [0.29, 0.25], C4: [0.35, 0.27], C6: [0.385, 0.365]}
    keys: [A2..C8]
  # The bass has a bridge of its own, far from the long one. Under the pedal its strings' partials would
  # otherwise pull the tenor out of tune.
  bichord: {<<: *bridge, from: bichord, to_at: &bass {A0: [0.76, 0.73], G#2: [0.82, 0.66]}, keys: [G1..G#2]}
  single: {<<: *bridge, from: single, to_at: *bass, keys: [A0..F#1]}
pickups:
  left: {body: board, at: [0.31, 0.35], pan: -1}
  right: {body: board, at: [0.39, 0.33], pan: 1}
controls:
  hardness:
    cc: 74
    set:
      exciters.trichord.hardness: &softer [0.3, 1.3]
      exciters.bichord.hardness: *softer
      exciters.single.hardness: *softer
  decay:
    cc: 75
    set: {bodies.trichord.decay: &longer [0.1, 2], bodies.bichord.decay: *longer, bodies.single.decay: *longer}
  release:
    cc: 72
    set:
      bodies.trichord.release: &looser [0.4, 6]
      bodies.bichord.release: *looser
      bodies.single.release: *looser

# Beside the real instrument. The manual's validation.md has the method, and credits the [recordings].
#
# Real: see piano.yaml.
# Here, at C4: the tenth partial is 26 cents sharp; the note decays in 5.5 s, and in 11 s after 2 s; the centroid at
#   velocity 80 is 340 Hz. Over a note's first two seconds, 87 of the 88 keys are within a cent. With the pedal down
#   the other strings pull them too: 83 are, and the worst, G#5, is 1.4 cents sharp. The 19 top keys have no
#   dampers.
# Differs: as `piano` does, and the treble hammers are also faster than real ones. The board has an impedance of
#   about 5,600 kg/s, against 1,000 published at 100 Hz. That keeps it in tune under the pedal, but leaves C2 with a
#   single decay.
