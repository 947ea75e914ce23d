# Lengths, masses and inharmonicity are rounded from published figures for a concert grand (Chabassier and
# Durufle, 2012; Chaigne and Askenfelt, 1994), as others quote them. The rest was set by measuring renders.
format: 1
name: Piano
description: A grand piano, with felt hammers, dampers and a soundboard
voices: 96
gain: 8
bodies:
  # A piano note falls quickly and then lingers. This pair of strings gives the first part, and the beats.
  wire: &wire
    type: string
    pitch: key
    detune: [{C4: -0.6, C8: -0.25}, {C4: 0.6, C8: 0.25}]
    size: {A0: 2 m, C2: 1.9 m, C4: 66 cm, C6: 18 cm, C7: 9.5 cm, C8: 5.2 cm}
    # Together they weigh as much as all of the key's strings: 66 g at C2, 12 g at C4, 2.7 g at C6.
    thickness: {C1: 2.9 mm, C2: 1.68 mm, C4: 1.23 mm, C6: 1.1 mm, C8: 0.95 mm}
    inharmonicity: {A0: 8e-5, C2: 5.1e-5, C3: 1.1e-4, C4: 3.1e-4, C6: 2.7e-3, C7: 7.7e-3, C8: 1.8e-2}
    decay: {C2: 15, C4: 6, C6: 2, C7: 1.1, C8: 0.6}
    decay_high: {C2: 0.8, C4: 0.9, C8: 0.55}
    # There are no dampers above F6: a release longer than the decay changes nothing.
    release: {A0: 0.6, C4: 0.25, F6: 0.18, G6: 100}
  # The part that lingers: one string of the same total mass, which reaches the board 10 dB weaker.
  aftersound:
    <<: *wire
    detune: 0.15
    thickness: {C1: 4.1 mm, C2: 2.38 mm, C4: 1.74 mm, C6: 1.56 mm, C8: 1.34 mm}
    decay: {C2: 32, C4: 18, C6: 7, C7: 3.5, C8: 1.5}
    decay_high: {C2: 1.3, C4: 1.8, C8: 1.3}
  # The thickness stands for the ribs too. The loss factor is 9%, where a real board has 2%, and the pickups
  # are close to the bridge. Both smooth the response, so that no key falls into a dip at any sample rate.
  board:
    type: plate
    size: [1.83 m, 1.39 m]
    thickness: 13 mm
    material: spruce
    edges: clamped
    decay: 0.2
    decay_high: 5 ms
exciters:
  hammer: &hammer
    type: mallet
    body: wire
    keys: [A0..C8]
    # The top strings have only a few cells, so they are struck further from the end than in a real piano.
    at: {C6: 0.12, C8: 0.2}
    # Real treble hammers weigh about 6 g. Here they would stay on the string and smother it.
    mass: {C1: 11 g, C2: 10.2 g, C4: 6.5 g, C5: 3.4 g, C6: 1.5 g, C7: 0.6 g, C8: 0.25 g}
    exponent: {C2: 2.5, C4: 2.8, C6: 3, C8: 4}
    hardness: {A0: 0.58, C4: 0.6, C5: 0.52, C6: 0.41, C7: 0.32, C8: 0.24}
    speed: 5.5 m/s
  aftersound: {<<: *hammer, body: aftersound}
links:
  # The gains even out the loudness along the keyboard.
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
pickups:
  left: {body: board, at: [0.345, 0.404], pan: -1}
  right: {body: board, at: [0.407, 0.331], pan: 1}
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
# Real, at C4: the tenth partial is 26 to 32 cents sharp, and the note decays in 5 s at first and more slowly later.
#   These are from Chabassier and Durufle (INRIA RT-0425) and Chaigne and Askenfelt (JASA 95, 1994), as public
#   transcriptions give them, and from one public fit to recordings of a Yamaha C5, which scatters severalfold. The
#   centroid at velocity 80 is 440 Hz [Salamander].
# Here: 27 cents; 5.7 s, and 14 s after 2 s; 460 Hz. The slow decay is a string of its own.
# Differs: the treble hammers are lighter than real ones, and the board is lossier than the published 2%. There are
#   no longitudinal modes, and no thump of the action.
