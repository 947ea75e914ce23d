format: 1
name: Piano
description: A grand piano, with felt hammers, dampers and a soundboard
voices: 96
bodies:
  wire:
    type: string
    pitch: key
    detune: [-0.5, 0.5]
    size: {A0: 2.0, C2: 1.9, C4: 0.66, C6: 0.18, C7: 0.095, C8: 0.052}
    thickness: {A0: 4 mm, C2: 1.7 mm, C4: 1.23 mm, C6: 1.1 mm, C8: 1 mm}
    inharmonicity: {A0: 1e-4, C2: 5.1e-5, C4: 3.1e-4, C6: 2.7e-3, C7: 7.7e-3, C8: 1.8e-2}
    decay: {A0: 22, C2: 18, C4: 9, C6: 3.5, C8: 0.9}
    decay_high: 0.8
    release: {A0: 0.4, C4: 0.2, E6: 0.15, F6: 3}
  board:
    type: plate
    size: [1.6, 1.1]
    thickness: 18 mm
    material: spruce
    edges: clamped
    decay: 0.5
    decay_high: 22 ms
exciters:
  hammer:
    type: mallet
    body: wire
    at: 0.12
    keys: [A0..C8]
    mass: {C1: 11 g, C4: 8.7 g, C5: 5 g, C6: 2.7 g, C7: 1.2 g, C8: 0.6 g}
    stiffness: {C1: 7.2e7, C2: 3.1e8, C4: 5.8e9, C5: 2.5e10, C6: 1.1e12, C7: 4.8e13, C8: 1e15}
    exponent: {C2: 2.28, C4: 2.42, C6: 2.84, C7: 3.15}
links:
  bridge: {type: feed, from: wire, from_at: 1, to: board, to_at: [0.3, 0.6]}
pickups:
  left: {body: board, at: [0.21, 0.37], pan: -0.8}
  right: {body: board, at: [0.74, 0.58], pan: 0.8}
