format: 1
name: Guitar
description: A plucked guitar with a spruce top
voices: 24
bodies:
  string:
    type: string
    pitch: key
    inharmonicity: 3e-5
    decay: {E2: 7, E5: 2.5}
    decay_high: 0.4
    release: 0.12
  top:
    type: plate
    size: [0.45, 0.33]
    pitch: 105
    material: spruce
    edges: clamped
    decay: 0.3
    decay_high: 30 ms
exciters:
  finger: {type: pluck, body: string, at: 0.18}
links:
  bridge: {type: feed, from: string, from_at: 1, to: top, to_at: [0.33, 0.44]}
pickups:
  left: {body: top, at: [0.21, 0.37], pan: -0.6}
  right: {body: top, at: [0.74, 0.58], pan: 0.6}
