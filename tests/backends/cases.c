// A GPU's first seam is at point 108 of a surface and 492 of a string, with 16 points of halo to each side.
// Two threads cut 215 rows at 108 too. In a room, its first seams are at cells 60 in x and 44 in y, if it
// has more than 64 and 48.
//
// Mallets that strike again and again at a low rate are light and soft. One too hard for the rate to resolve
// chatters chaotically, and no two precisions agree on that.
//
// A room below a `rate` of about 3,000 has too narrow a band for its walls to need branches.
#include "tests/backends/cases.h"

#include "tests/backends/air_cases.h"
#include "tests/backends/bar_cases.h"
#include "tests/backends/drawn_cases.h"
#include "tests/backends/link_cases.h"
#include "tests/backends/oversampled_cases.h"
#include "tests/backends/sheet_cases.h"

#define TWO_PICKUPS "pickups: {a: {body: it, at: [0.72, 0.64]}, b: {body: it, at: [0.03, 0.98]}}\n"

// 157 x 215 cells of 3 mm. A mallet crosses both halos, past pickups on the seams and beside them.
#define SEAMS(physics)                                                                                       \
    "bodies: {it: {size: [0.474, 0.648], cells: [157, 215], decay: 2, decay_high: 0.5, " physics "}}\n"      \
    "exciters: {e: {type: mallet, at: {36: [252 mm, 252 mm], 84: [396 mm, 396 mm]}, mass: 0.1 g, hardness: " \
    "0}}\n"                                                                                                  \
    "pickups: {a: {at: [321 mm, 321 mm]}, b: {at: [324 mm, 324 mm]}, c: {at: [327 mm, 318 mm]}, d: {at: "    \
    "[0.55, 0.37]}}\n"

// For a room of 69 x 51 cells of 0.1 m: across the seams, against walls and in a corner.
#define ROOM_SEAMS                                                                                           \
    "exciters: {l: {type: input, at: [6 m, 4.4 m, 0.23 m]}, r: {type: input, at: [6.85 m, 4.36 m, 0.05 "     \
    "m]}}\n"                                                                                                 \
    "pickups: {a: {at: [5.98 m, 4.43 m, 0.3 m]}, b: {at: [6.05 m, 3.7 m, 0.05 m]}, "                         \
    "c: {at: [5.3 m, 4.35 m, 0.36 m]}, d: {at: [6.85 m, 5.05 m, 0.45 m]}}\n"

const Case cases[] = {
    OVERSAMPLED_CASES,
    {"a string of one cell", 48000, ONE_NOTE, false,
     "bodies: {it: {type: string, pitch: 440, cells: 1}}\n"
     "exciters: {e: {type: impulse}}\n"},
    {"a plucked bass string", 44100, ONE_NOTE, false,
     "bodies: {it: {type: string, pitch: 27.5, inharmonicity: 0.0002, decay: 20, decay_high: 1}}\n"
     "exciters: {e: {type: pluck}}\n"
     "pickups: {p: {at: 0.2}}\n"},
    {"a string of three tiles, driven at a seam", 8000, ONE_NOTE, false,
     "bodies: {it: {type: string, size: 12.38, cells: 1237, wave_speed: 60, inharmonicity: 0, decay: 3, "
     "decay_high: 1}}\n"
     "exciters: {e: {type: input, at: 4.925 m}}\n"
     "pickups: {a: {at: 4.915 m}, b: {at: 4.93 m}}\n"},
    {"mallets across a string's halo", 8000, SWEEP, true,
     "bodies: {it: {type: string, size: 3.5, cells: 699, wave_speed: 30, inharmonicity: 0, decay: 2, "
     "decay_high: 0.5}}\n"
     "exciters: {e: {type: mallet, at: {36: 2.34 m, 84: 2.58 m}, mass: 0.2 g, hardness: 0}}\n"
     "pickups: {a: {at: 2.455 m}, b: {at: 2.46 m}}\n"},
    {"a narrow membrane with oblong cells", 48000, ONE_NOTE, false,
     "bodies: {it: {type: membrane, size: [0.31, 0.11], cells: [61, 29], decay: 2, decay_high: 0.5}}\n"
     "exciters: {e: {type: impulse}}\n" TWO_PICKUPS},
    {"a membrane that just fills a block", 8000, ONE_NOTE, true,
     "bodies: {it: {type: membrane, size: 0.381, cells: 126, wave_speed: 16, decay: 3, decay_high: "
     "1}}\n" TWO_PICKUPS},
    {"a membrane one cell too wide for a block", 8000, ONE_NOTE, false,
     "bodies: {it: {type: membrane, size: [0.384, 0.102], cells: [127, 33], wave_speed: 16, decay: 3, "
     "decay_high: 1}}\n"
     "exciters: {e: {type: pluck, at: [0.84, 0.5]}}\n" TWO_PICKUPS},
    {"a tiled disc", 8000, ONE_NOTE, true,
     "bodies: {it: {type: membrane, shape: circle, size: 0.5, cells: 163, wave_speed: 16, decay: 3, "
     "decay_high: 1}}\n"
     "exciters: {e: {type: mallet, at: [0.65, 0.66]}}\n"},
    {"a supported plate", 48000, ONE_NOTE, false,
     "bodies: {it: {type: plate, size: [0.7, 0.61], cells: [53, 47], decay: 5, decay_high: 1}}\n"
     "exciters: {e: {type: impulse}}\n" TWO_PICKUPS},
    {"a clamped plate that just fills a block's width", 16000, ONE_NOTE, true,
     "bodies: {it: {type: plate, edges: clamped, size: [2.6, 0.8], cells: [126, 37], decay: 5, decay_high: "
     "1}}\n" TWO_PICKUPS},
    {"a tiled clamped plate with two inputs", 8000, ONE_NOTE, false,
     "bodies: {it: {type: plate, edges: clamped, size: [4.1, 6.7], cells: [131, 215], decay: 4, decay_high: "
     "1}}\n"
     "exciters: {l: {type: input, at: [0.82, 0.5]}, r: {type: input, at: [0.02, 0.97]}}\n" TWO_PICKUPS},
    {"mallets across a membrane's halos", 8000, SWEEP, true, SEAMS("type: membrane, wave_speed: 16")},
    {"mallets across a plate's halos", 8000, SWEEP, true,
     SEAMS("type: plate, thickness: 0.2 mm, material: {youngs_modulus: 10 MPa, density: 2400}")},
    {"a string on a spring to a tiled plate", 8000, ONE_NOTE, true,
     "bodies:\n"
     "  wire: {type: string, pitch: 110, decay: 4, decay_high: 1}\n"
     "  it: {type: plate, size: [4.1, 1.3], cells: [139, 43], decay: 2, decay_high: 0.5}\n"
     "exciters: {e: {type: mallet, body: wire}}\n"
     "links: {s: {type: spring, from: wire, to: it, to_at: [0.771, 0.4], stiffness: 1e5}}\n"
     "pickups: {a: {body: it}, b: {body: wire}}\n"},
    {"pairs of strings on springs", 48000, PERFORMANCE, false,
     "voices: 3\n"
     "bodies: {a: {type: string, pitch: key, release: 0.1}, b: {type: string, pitch: key, detune: [-7, 690], "
     "release: 0.1}}\n"
     "exciters: {e: {type: pluck, body: a}}\n"
     "links: {s: {type: spring, from: a, to: b, stiffness: 300}}\n"},
    {"voices on springs to one head", 16000, PERFORMANCE, true,
     "voices: 20\n"
     "bodies: {wire: {type: string, pitch: key, detune: [-1, 0, 1.5]}, it: {type: membrane, size: 0.3, "
     "decay_high: 0.2}}\n"
     "links: {s: {type: spring, from: wire, to: it, to_at: {40: [0.2, 0.3], 80: [0.8, 0.6]}}}\n"},
    {"keyed discs", 24000, PERFORMANCE, true,
     "voices: 3\n"
     "bodies: {it: {type: membrane, shape: circle, pitch: key, decay: 1, decay_high: 0.2, release: 0.1}}\n"},
    {"one string for all keys", 48000, PERFORMANCE, false,
     "bodies: {it: {type: string, pitch: key, per_note: false, decay: 1}}\n"
     "exciters: {e: {type: pluck, keys: [40..80]}}\n"},
    {"tiled voices", 8000, PERFORMANCE, true,
     "voices: 2\n"
     "bodies: {it: {type: membrane, per_note: true, size: [0.7, 0.06], cells: [230, 19], wave_speed: 15, "
     "decay_high: 0.3}}\n"
     "exciters: {e: {type: mallet, mass: 0.1 g, hardness: 0}}\n"},
    {"a room with flat walls, across seams", 8000, ONE_NOTE, false,
     "bodies: {it: {type: room, size: [6.9, 5.1, 0.9], cells: [69, 51, 9], rate: 1700, wave_speed: 95, "
     "absorption: {x1: 0.3, z0: 0, default: 0.05}}}\n" ROOM_SEAMS},
    {"a room with branches, an open wall and a tail, across seams", 11025, ONE_NOTE, false,
     "bodies: {it: {type: room, size: [6.9, 5.1, 0.5], cells: [69, 51, 5], rate: 3500, wave_speed: 200, "
     "tail: true, absorption: {x0: open, y1: [0.5, 0.1, 0.4], z1: 0.02, default: [0.03, 0.2, "
     "0.05]}}}\n" ROOM_SEAMS},
    {"a tall room, whole vectors wide", 8000, ONE_NOTE, false,
     "bodies: {it: {type: room, size: [4.8, 1.1, 4.4], cells: [48, 11, 44], rate: 1000, wave_speed: 55}}\n"
     "exciters: {e: {type: impulse, at: [0.9, 0.93, 0.9]}}\n"
     "pickups: {a: {at: [0.99, 0.99, 0.99]}, b: {at: [0.8, 0.9, 0.85]}}\n"},
    {"a duct at the engine's rate", 8000, ONE_NOTE, false,
     "bodies: {it: {type: room, size: [11.3, 0.33, 0.5], cells: [113, 3, 4], absorption: {x1: open, default: "
     "0.01}}}\n"
     "exciters: {e: {type: impulse, at: [6 m, 0.1 m, 0.2 m]}}\n"
     "pickups: {a: {at: [11.2 m, 0.2 m, 0.3 m]}, b: {at: [0.05 m, 0.05 m, 0.45 m]}}\n"},
    {"a tiny, vented room with many branches", 48000, ONE_NOTE, false,
     "bodies: {it: {type: room, size: [0.09, 0.07, 0.04], cells: [7, 5, 3], absorption: {x1: open, "
     "z0: [0.02, 0.1, 0.02, 0.1, 0.02, 0.1], default: [0.06, 0.01, 0.05, 0.02, 0.08]}}}\n"
     "exciters: {e: {type: input}}\n"},
    {"strings that feed a room that feeds a plate", 16000, PERFORMANCE, false,
     "voices: 3\n"
     "bodies:\n"
     "  wire: {type: string, pitch: key, release: 0.1}\n"
     "  air: {type: room, size: [1.9, 1.3, 1.1], rate: 3000, wave_speed: 170, tail: true}\n"
     "  it: {type: plate, size: [0.7, 0.5], cells: [19, 13], decay: 1}\n"
     "exciters: {e: {type: pluck, body: wire}}\n"
     "links:\n"
     "  in: {type: feed, from: wire, to: air, to_at: [0.3, 0.4, 0.35]}\n"
     "  out: {type: feed, from: air, from_at: [0.6, 0.5, 0.7], to: it}\n"
     "pickups: {a: {body: it}, b: {body: air}}\n"},
    // A room with a solid beside it gets another build of the GPU's kernel than a room alone.
    {"a string that feeds a room with branches, across seams", 8000, ONE_NOTE, false,
     "bodies:\n"
     "  wire: {type: string, pitch: 110}\n"
     "  it: {type: room, size: [6.9, 5.1, 0.5], cells: [69, 51, 5], rate: 3500, wave_speed: 200,\n"
     "    absorption: {z1: 0.02, default: [0.03, 0.2, 0.05]}}\n"
     "exciters: {e: {type: pluck, body: wire}}\n"
     "links: {in: {type: feed, from: wire, to: it, to_at: [6 m, 4.4 m, 0.23 m]}}\n"
     "pickups: {a: {body: it, at: [5.98 m, 4.43 m, 0.3 m]}, b: {body: it, at: [6.85 m, 5.05 m, 0.45 m]}}\n"},
    {"an open room that sleeps and wakes", 8000, SWEEP, false,
     "bodies: {it: {type: room, size: [1.7, 1.5, 1.3], cells: [17, 15, 13], rate: 4001, wave_speed: 225, "
     "absorption: open}}\n"
     "exciters: {e: {type: impulse, keys: [36, 84]}}\n"},
#ifdef WEDGE_MODEL
    {"a slanted model, across seams", 8000, ONE_NOTE, false,
     "bodies: {it: {type: room, shape: '" WEDGE_MODEL "', rate: 3000, wave_speed: 146, "
     "absorption: {floor: [0.05, 0.3], walls: 0.04}}}\n"
     "exciters: {e: {type: impulse, at: [5.1 m, 3.7 m, 0.8 m]}}\n"
     "pickups: {a: {at: [5.8 m, 4.05 m, 0.2 m]}, b: {at: [3 m, 1 m, 0.3 m]}}\n"},
#endif
    SHEET_CASES,
    DRAWN_CASES,
    LINK_CASES,
    AIR_CASES,
    {"chokes and a note's own knobs", 24000, PERFORMANCE, true,
     "bodies:\n"
     "  hat: {type: membrane, pitch: 300, max_cells: 20, release: 0.05, damper: foot, choked_by: [54..60]}\n"
     "  wire: {type: string, pitch: key, max_cells: 40, release: 0.1, choked_by: [45, 47]}\n"
     "controls: {ring: {cc: 64, aftertouch: true, set: {bodies.wire.decay: [0.2, 2], gain: [-6, 0]}}}\n"},
    BAR_CASES,
    {"piano", 48000, PERFORMANCE, true, "piano"},
    {"guitar", 44100, PERFORMANCE, false, "guitar"},
    {"tom", 48000, PERFORMANCE, true, "tom"},
    {"plate-reverb", 22050, ONE_NOTE, false, "plate-reverb"},
};

const int n_cases = sizeof cases / sizeof *cases;
