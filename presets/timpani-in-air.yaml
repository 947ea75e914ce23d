format: 1
name: Timpani in air
description: The kettledrum, heard only through the 2 cubic metres of air around it. Needs a GPU.
gain: 3.5
bend_range: 1  # Any more would cost it the top key at 8 kHz.
bodies:
  head:
    type: membrane
    shape: circle
    size: 26 in
    thickness: 0.19 mm
    material: mylar
    pitch: key
    pitch_mode: 2  # The (1,1) mode.
    max_cells: 62  # Half a block of a GPU holds it.
    decay: 4
    decay_high: 0.1
  air: {type: room, size: [1.29, 1.29, 1.24], max_cells: 103, absorption: open}
exciters:
  mallet: {type: mallet, body: head, at: [0.14, 0.45], keys: [C2..C4], mass: 25 g, hardness: 0.3}
links:
  kettle: {type: air, from: head, to: air, to_at: [0.5, 0.5, 0.75 m], shell: bowl, depth: 0.5 m}
pickups:
  left: {body: air, at: [0.26, 0.42, 0.7], pan: -0.4}
  right: {body: air, at: [0.32, 0.66, 0.7], pan: 0.4}
controls:
  position: {cc: 71, set: {exciters.mallet.at: [-0.05, 0.2]}}
  hardness: {cc: 74, set: {exciters.mallet.hardness: [0.2, 2]}}
  decay: {cc: 75, set: {bodies.head.decay: [0.05, 2]}}

# Beside the real instrument. The manual's validation.md has the method, and credits the [recordings].
#
# Real: modes (1,1) to (3,1) are nearly as 2 : 3 : 4 [1]. At G2 they are as 1 : 1.50 : 1.97, and decay in 3.0, 5.6
#   and 5.0 s [FluidR3]. Concentric modes die soonest [2].
# Here, at D3: 1 : 1.504 : 1.982 : 2.447, with decays of 1.7, 3.2 and 4.3 s. A blow on the centre is a thud.
# Differs: one drum plays every key, so a new note retunes what still rings.
# [1] The abstract of The acoustics of timpani,
#   https://discovery.researcher.life/article/the-acoustics-of-timpani/73e5b4b29890371e91a2bce9a2ae5d3c
# [2] R. K. Jones, In Search of the Missing Fundamental, on spectra, http://wtt.pauken.org/?page_id=859&page=2 and
#   on Sullivan's measurements, https://wtt.pauken.org/chapter-3/legacy/2
