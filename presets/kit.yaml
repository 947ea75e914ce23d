format: 1
name: Kit
description: A General MIDI drum kit with percussion, a hi-hat pedal and cymbals that can be choked
voices: 16
bend_range: 0
gain: -2
bodies:
  kick:
    <<: &head {type: membrane, shape: circle, material: mylar, thickness: 0.36 mm, max_cells: 46}
    size: 22 in
    pitch: {35: 50, 36: 58}
    decay: {35: 0.45, 36: 0.3}
    decay_high: 6 ms
    max_cells: 30
  snare: {<<: *head, size: 14 in, thickness: 0.25 mm, pitch: 190, decay: 0.3, decay_high: 15 ms}
  # Four wires stand for twenty. They bounce on the head, and that is the snare's hiss.
  wires:
    type: string
    size: 0.33 m
    thickness: 0.5 mm
    pitch: 70
    inharmonicity: 0.0002
    detune: [-410, -130, 170, 460]
    decay: 0.3
    decay_high: 0.2
    max_cells: 126
  hoop:
    <<: &block {type: plate, material: maple, edges: supported}
    size: [0.17, 0.06]
    pitch: 520
    decay: 0.09
    decay_high: 40 ms
  toms:
    <<: *head
    per_note: true
    size: {41: 18 in, 43: 16 in, 45: 14 in, 47: 13 in, 48: 12 in, 50: 10 in}
    pitch: {41: 68, 43: 82, 45: 100, 47: 118, 48: 140, 50: 172}
    decay: {41: 1.6, 50: 1}
    decay_high: 12 ms
    nonlinear: {41: 0.45, 50: 1}
  hi_hat:
    <<: &cymbal {type: plate, shape: circle, edges: free, material: bronze, damper: hand, release: 0.12}
    size: 14 in
    thickness: 1.6 mm
    decay: 2.2
    decay_high: 1.8
    release: 0.25
    damper: foot
    choked_by: [22, 42, 44]
  crash: {<<: *cymbal, size: 16 in, thickness: 1.2 mm, nonlinear: 1, decay: 4, decay_high: 2.8}
  crash_2: {<<: *cymbal, size: 17 in, thickness: 1.35 mm, nonlinear: 1, decay: 4.5, decay_high: 3}
  ride: {<<: *cymbal, size: 20 in, thickness: 1.9 mm, decay: 8, decay_high: 3.8}
  # The ride's cup, which is stiff enough to ring by itself.
  bell: {<<: *cymbal, size: 5.5 in, thickness: 2.6 mm, decay: 2.5, decay_high: 1.8}
  china: {<<: *cymbal, size: 14 in, thickness: 0.95 mm, nonlinear: 1, decay: 2.2, decay_high: 1.5}
  splash: {<<: *cymbal, size: 10 in, thickness: 0.82 mm, nonlinear: 1, decay: 2.6, decay_high: 2}
  # Dense modes that die at once make a burst of noise, the brighter the nearer to an edge it is struck
  # and heard. `film` is the slap of a stroke on a head, whose own grid is too coarse to carry it.
  film: {type: plate, size: [0.16, 0.1], thickness: 0.6 mm, decay: 60 ms, decay_high: 40 ms}
  hands: {type: plate, size: [0.21, 0.13], thickness: 0.6 mm, decay: 0.2, decay_high: 0.14}
  jingles: {type: plate, material: brass, size: [0.11, 0.07], thickness: 0.6 mm, decay: 0.4}
  beads: {type: plate, size: [0.19, 0.11], thickness: 0.4 mm, decay: {69: 0.2, 70: 0.12}}
  bells:  # Cowbell and agogos.
    type: plate
    edges: clamped
    per_note: true
    size: [0.15, 0.085]
    pitch: {56: 560, 67: 900, 68: 660}
    decay: {56: 1, 67: 0.8}
    decay_high: 0.2
  # A vibraslap's rod swings against its box.
  box: {<<: *block, size: [0.12, 0.07], pitch: 1100, decay: 0.1, decay_high: 60 ms}
  rod: {type: string, size: 0.3 m, thickness: 3 mm, pitch: 17, inharmonicity: 1, decay: 2, decay_high: 20 ms, max_cells: 14}
  bongos:  # And timbales.
    <<: *head
    material: skin
    thickness: 0.8 mm
    per_note: true
    size: {60: 7 in, 61: 8.5 in, 65: 13 in, 66: 14 in}
    pitch: {60: 420, 61: 310, 65: 270, 66: 200}
    decay: {61: 0.25, 65: 0.6}
    decay_high: {61: 15 ms, 65: 50 ms}
  congas:  # The muted stroke stops the open ones.
    <<: *head
    material: skin
    thickness: 1.2 mm
    per_note: true
    size: {63: 11.75 in, 64: 12.5 in}
    pitch: {62: 260, 63: 235, 64: 175}
    decay: {62: 0.09, 63: 0.45}
    decay_high: 10 ms
    release: 60 ms
    damper: hand
    choked_by: [62]
  blocks:
    <<: *block
    per_note: true
    size: [0.15, 0.05]
    pitch: {75: 2500, 76: 1050, 77: 780}
    decay: {75: 0.2, 76: 0.1}
    decay_high: 50 ms
  triangle:  # Straightened out.
    type: bar
    edges: free
    size: 0.45 m
    pitch: 230
    decay: 4
    decay_high: 3.5
    release: 0.15
    damper: hand
    choked_by: [80]
  # A guiro's scraper chatters on its gourd as the vibraslap's rod does.
  scraper:
    type: string
    size: 0.15 m
    thickness: 2 mm
    pitch: {73: 50, 74: 32}
    inharmonicity: 1
    decay: {73: 0.7, 74: 2}
    decay_high: 20 ms
    max_cells: 14
  gourd: {<<: *block, size: [0.14, 0.06], pitch: 950, decay: 30 ms, decay_high: 20 ms}
  cuica:  # A hard blow's glide stands for the hand on the head.
    <<: *head
    material: skin
    thickness: 0.5 mm
    size: 8 in
    pitch: {78: 470, 79: 280}
    decay: {78: 0.25, 79: 0.6}
    decay_high: 15 ms
    nonlinear: 1
    max_cells: 14
  # Two tones beat as a whistle's pea does.
  whistle:
    type: string
    size: 0.1 m
    thickness: 0.3 mm
    pitch: {71: 2500, 72: 2200}
    detune: [-12, 12]
    decay: {71: 0.4, 72: 1.5}
    decay_high: 0.1
  # Treble radiates better than bass. A dead string, fed and heard near its end, is that filter.
  treble_left: &treble {type: string, size: 0.1 m, pitch: 2000, inharmonicity: 0, decay: 1 ms}
  treble_right: *treble
links:
  ridges: {type: rattle, from: scraper, from_at: 0.45, to: gourd, to_at: [0.35, 0.4], gap: 0.01 mm, stiffness: 1e6}
  snares: {type: rattle, from: snare, from_at: [0.64, 0.68], to: wires, to_at: 0.43, gap: 0.01 mm, stiffness: 1e7}
  teeth: {type: rattle, from: rod, from_at: 0.45, to: box, to_at: [0.35, 0.4], gap: 0.05 mm, stiffness: 1e6}
  hat_left: {<<: &left {type: feed, to: treble_left, to_at: 0.12}, from: hi_hat, from_at: [0.33, 0.2], gain: 45}
  hat_right: {<<: &right {type: feed, to: treble_right, to_at: 0.12}, from: hi_hat, from_at: [0.79, 0.66], gain: 39}
  crash_left: {<<: *left, from: crash, from_at: [0.33, 0.2], gain: 22}
  crash_right: {<<: *right, from: crash, from_at: [0.79, 0.66], gain: 12}
  crash_2_left: {<<: *left, from: crash_2, from_at: [0.33, 0.2], gain: 12}
  crash_2_right: {<<: *right, from: crash_2, from_at: [0.79, 0.66], gain: 22}
  ride_left: {<<: *left, from: ride, from_at: [0.33, 0.2], gain: 29}
  ride_right: {<<: *right, from: ride, from_at: [0.79, 0.66], gain: 37}
  china: {<<: *right, from: china, from_at: [0.79, 0.66], gain: 19}
  splash: {<<: *left, from: splash, from_at: [0.79, 0.66], gain: 21}
exciters:
  beater: {type: mallet, body: kick, keys: [35, 36], at: [0.45, 0.48], mass: 30 g, hardness: {35: 0.2, 36: 0.35}, speed: 6 m/s}
  snare:
    <<: &stick {type: mallet, at: [0.4, 0.45], mass: 4 g, hardness: 0.38, exponent: 3, speed: 8 m/s}
    body: snare
    keys: [38]
  rimshot: {<<: *stick, body: snare, keys: [40], at: [0.27, 0.43], hardness: 0.6}
  rim: {<<: *stick, body: hoop, keys: [37, 40], at: [0.23, 0.37], hardness: 0.9, speed: 3 m/s}
  toms: {<<: *stick, body: toms, keys: [41, 43, 45, 47, 48, 50], mass: 8 g}
  slap: {type: mallet, body: film, keys: [35, 36, 41, 43, 45, 47, 48, 50, 60..66], mass: 0.5 g, hardness: 0.9, speed: 8 m/s}
  hat_tip:
    <<: &tip {type: mallet, mass: 3 g, stiffness: 2e9, exponent: 1.5, speed: 8 m/s}
    body: hi_hat
    keys: [42, 46]
    at: [0.06, 0.43]
    mass: 0.5 g
  hat_edge: {<<: *tip, body: hi_hat, keys: [22, 26], at: [0.09, 0.35], mass: 0.8 g, speed: 6 m/s}
  hat_foot: {<<: *tip, body: hi_hat, keys: [44], at: [0.6, 0.07], mass: 1 g, speed: 5 m/s}
  crash:
    <<: &shoulder {type: mallet, at: [0.06, 0.43], mass: 8 g, hardness: 1, speed: 14 m/s}
    body: crash
    keys: [49]
  crash_2: {<<: *shoulder, body: crash_2, keys: [57]}
  china: {<<: *shoulder, body: china, keys: [52], mass: 5 g}
  splash: {<<: *shoulder, body: splash, keys: [55], mass: 3 g}
  ride_tip: {<<: *tip, body: ride, keys: [51], at: [0.22, 0.43], mass: 1 g}
  ride_edge: {<<: *tip, body: ride, keys: [59], at: [0.06, 0.45], mass: 2 g}
  ride_cup: {<<: *tip, body: ride, keys: [53], at: [0.43, 0.46], mass: 1 g, speed: 5 m/s}
  bell: {<<: *tip, body: bell, keys: [53], at: [0.2, 0.4], mass: 6 g}
  # Three hands, a little apart in time.
  clap: &clap {type: pluck, body: hands, keys: [39], at: [0.04, 0.43], rise: 0.2 ms, force: 10}
  clap_2: {<<: *clap, at: [0.62, 0.06], rise: 9 ms}
  clap_3: {<<: *clap, at: [0.05, 0.71], rise: 19 ms}
  tambourine: {<<: *tip, body: jingles, keys: [54], at: [0.07, 0.12], mass: 0.1 g}
  shaker: {<<: *tip, body: beads, keys: [69, 70], at: [0.04, 0.07], mass: 0.03 g}
  bells: {<<: *tip, body: bells, keys: [56, 67, 68], mass: 8 g, stiffness: 2e8}
  vibraslap: {type: mallet, body: rod, keys: [58], at: 0.6, mass: 20 g, hardness: 0.1, speed: 2 m/s}
  bongos: {<<: *stick, body: bongos, keys: [60, 61, 65, 66], at: [0.27, 0.43], hardness: 0.5}
  congas: {<<: *stick, body: congas, keys: [62..64], at: [0.3, 0.43], mass: 15 g}
  blocks: {<<: *tip, body: blocks, keys: [75..77], mass: 5 g, stiffness: {75: 2e8, 76: 2e7}}
  triangle: {<<: *tip, body: triangle, keys: [80, 81], at: 0.21, mass: 1 g}
  guiro: {type: mallet, body: scraper, keys: [73, 74], at: 0.75, mass: 5 g, hardness: 0.1, speed: 2 m/s}
  cuica: {type: mallet, body: cuica, keys: [78, 79], at: [0.5, 0.5], mass: 4 g, hardness: 0.35, speed: 25 m/s}
  whistle: {type: pluck, body: whistle, keys: [71, 72], at: 0.5, rise: 2 ms}
# As the drummer sits: hi-hat on the left, floor toms and ride on the right.
pickups:
  kick: {body: kick, at: [0.56, 0.45], gain: 6, pan: 0}
  snare: {body: snare, at: [0.55, 0.47], gain: 5, pan: -0.1}
  wires_left: {body: wires, at: 0.008, gain: 3, pan: -0.4}
  wires_right: {body: wires, at: 0.99, gain: 3, pan: 0.2}
  hoop: {body: hoop, gain: -8, pan: -0.1}
  toms: {body: toms, at: [0.62, 0.41], gain: 1, pan: {41: 0.65, 45: 0.3, 50: -0.4}}
  hat_left: {body: hi_hat, at: [0.33, 0.2], gain: -8, pan: -0.7}
  hat_right: {body: hi_hat, at: [0.79, 0.66], gain: -8, pan: -0.25}
  crash_left: {body: crash, at: [0.33, 0.2], gain: -16, pan: -0.85}
  crash_right: {body: crash, at: [0.79, 0.66], gain: -16, pan: -0.1}
  crash_2_left: {body: crash_2, at: [0.33, 0.2], gain: -16, pan: 0.1}
  crash_2_right: {body: crash_2, at: [0.79, 0.66], gain: -16, pan: 0.85}
  ride_left: {body: ride, at: [0.33, 0.2], gain: -4, pan: 0.15}
  ride_right: {body: ride, at: [0.79, 0.66], gain: -4, pan: 0.75}
  bell: {body: bell, at: [0.83, 0.66], gain: -12, pan: 0.45}
  china: {body: china, at: [0.79, 0.66], gain: -13, pan: 0.7}
  splash: {body: splash, at: [0.79, 0.66], gain: -12, pan: -0.3}
  film:
    body: film
    at: [0.92, 0.64]
    gain: -8
    pan: {36: 0, 41: 0.65, 45: 0.3, 50: -0.4, 60: 0.5, 61: 0.45, 62: -0.35, 64: -0.5, 65: 0.3}
  hands: {body: hands, at: [0.95, 0.64], gain: 15, pan: 0.1}
  jingles: {body: jingles, at: [0.93, 0.87], gain: -4, pan: 0.4}
  beads: {body: beads, at: [0.96, 0.93], gain: 9, pan: -0.5}
  bells: {body: bells, gain: -20, pan: {56: 0.25, 67: -0.5, 68: -0.4}}
  box: {body: box, gain: -3, pan: -0.55}
  bongos: {body: bongos, at: [0.62, 0.41], gain: 4, pan: {60: 0.55, 61: 0.45, 65: 0.25, 66: 0.35}}
  congas: {body: congas, at: [0.62, 0.41], gain: 2, pan: {63: -0.35, 64: -0.5}}
  blocks: {body: blocks, gain: -20, pan: {75: 0.3, 77: 0.55}}
  triangle: {body: triangle, at: 0.78, gain: 9, pan: -0.6}
  gourd: {body: gourd, gain: 6, pan: 0.5}
  cuica: {body: cuica, at: [0.55, 0.45], gain: -15, pan: -0.4}
  whistle: {body: whistle, at: 0.5, gain: -8, pan: 0.2}
  treble_left: {body: treble_left, at: 0.12, pan: -0.8}
  treble_right: {body: treble_right, at: 0.12, pan: 0.8}
controls:
  tuning:
    cc: 70
    set: {bodies.kick.pitch: &third [0.8, 1.25], bodies.snare.pitch: *third, bodies.toms.pitch: *third}
  drum_decay:
    cc: 75
    set:
      bodies.kick.decay: &ring [0.3, 2.5]
      bodies.snare.decay: *ring
      bodies.toms.decay: *ring
      bodies.bongos.decay: *ring
      bodies.congas.decay: *ring
  cymbal_decay:
    cc: 72
    set:
      bodies.hi_hat.decay: &wash [0.25, 2]
      bodies.hi_hat.decay_high: *wash
      bodies.crash.decay: *wash
      bodies.crash.decay_high: *wash
      bodies.crash_2.decay: *wash
      bodies.crash_2.decay_high: *wash
      bodies.ride.decay: *wash
      bodies.ride.decay_high: *wash
  hardness:
    cc: 74
    set:
      exciters.beater.hardness: &hard [0.4, 1.5]
      exciters.snare.hardness: *hard
      exciters.toms.hardness: *hard
      exciters.bongos.hardness: *hard
      exciters.congas.hardness: *hard
      pickups.film.gain: [-15, 5]
  snares: {cc: 71, set: {pickups.wires_left.gain: &wires [-30, 4], pickups.wires_right.gain: *wires}}

# Beside the real instrument. The manual's validation.md has the method, and credits the [recordings].
#
# The pieces are cut down so that all can play at once. These figures are in the order of those in the file that is
#   named, which has the real ones.
# Snare (snare.yaml): 1.0 kHz, then 2.2 kHz; -11 dB and 0.33 s; 191 Hz. It is brighter, as the wires lie on the
#   struck head.
# Middle tom (tom.yaml): decays of 1.2 and 0.3 s; -27 dB. It has one head.
# Hi-hat (hi-hat.yaml): 6.3 kHz; 1.6 s open and 0.25 s closed. It does not sizzle when half open.
# Crash (cymbal.yaml): 4.6 kHz; 3.2 and 2.5 s. Its treble is there at once.
# Ride (ride.yaml): 5.5 kHz; 5.4 and 3.1 s.
# Bass drum: real ones have a centroid of 58 to 200 Hz, a decay of 0.2 to 1 s and a level of -18 to -40 dB at 4 kHz
#   [Hydrogen]. Here: 85 Hz; 0.3 s; -27 dB. It has one head and no air, and the attack comes from a small plate.
#
# The rest were set against one recording each [Hydrogen, Philharmonia]. The cymbals' decays are at 4 kHz.
#                   centroid, kHz  here  decay, s  here
#   China cymbal              3.7   4.5       1.9   1.5
#   Splash                    6.0   4.9       2.9   2.0
#   Side stick                1.5   1.0      0.41  0.09
#   Clap                      1.7   1.4      0.22  0.18
#   Tambourine                6.0   6.1      0.59  0.40
#   Cowbell                   0.6   1.1       1.5   0.9
#   High agogo                3.4   1.7       0.8   0.7
#   High bongo                0.4   0.5      0.22  0.25
#   Cabasa                     10   5.8      0.19  0.20
#   Claves                    2.3   3.0      0.15  0.20
#   Wood block                1.1   2.3      0.07  0.09
# Clap, tambourine and shakers are thin plates, not hands or beads. The guiro and vibraslap are darker and shorter
#   than their recordings. Congas, timbales, triangle, whistles and cuica were not compared. The whistles are
#   plucked, so they fade, and the cuica is struck, not rubbed.
