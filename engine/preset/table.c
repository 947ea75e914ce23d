// Every value of the preset format. After a change, build the target `preset_docs` to update the manual.
#include "engine/preset/schema.h"

#include "engine/preset/ends.h"
#include "kernels/room.h"
#include "kernels/work.h"

#include <assert.h>

const TwUnit tw_length_units[] = {{"m", 1},      {"cm", 1e-2L},   {"mm", 1e-3L},   {"um", 1e-6L},
                                  {"µm", 1e-6L}, {"in", 0.0254L}, {"ft", 0.3048L}, {0}};
static const TwUnit seconds[] = {{"s", 1}, {"ms", 1e-3L}, {0}};
static const TwUnit hertz[] = {{"Hz", 1}, {"kHz", 1e3L}, {0}};
static const TwUnit decibels[] = {{"dB", 1}, {0}};
static const TwUnit cents[] = {{"cents", 1}, {"cent", 1}, {"semitones", 100}, {"semitone", 100}, {0}};
static const TwUnit semitones[] = {{"semitones", 1}, {"semitone", 1}, {"cents", 1e-2L}, {0}};
static const TwUnit speeds[] = {{"m/s", 1}, {"cm/s", 1e-2L}, {"km/s", 1e3L}, {0}};
static const TwUnit masses[] = {{"kg", 1}, {"g", 1e-3L}, {0}};
static const TwUnit forces[] = {{"N", 1}, {"kN", 1e3L}, {0}};
static const TwUnit stiffnesses[] = {{"N/m", 1}, {"kN/m", 1e3L}, {"N/mm", 1e3L}, {0}};
static const TwUnit pressures[] = {{"Pa", 1}, {"kPa", 1e3L}, {"MPa", 1e6L}, {"GPa", 1e9L}, {0}};
static const TwUnit densities[] = {{"kg/m^3", 1},   {"kg/m3", 1},    {"kg/m³", 1}, {"g/cm^3", 1e3L},
                                   {"g/cm3", 1e3L}, {"g/cm³", 1e3L}, {0}};
static const TwUnit per_cent[] = {{"%", 1}, {0}};
static const TwUnit celsius[] = {{"C", 1}, {"°C", 1}, {0}};

static const char *const body_types[] = {"string", "bar", "membrane", "plate", "room", NULL};
static const char *const exciter_types[] = {"impulse", "mallet", "pluck", "bow", "input", NULL};
static const char *const link_types[] = {"feed", "spring", "bridge", "rattle", "air", NULL};

enum {
    STRING = 1 << TW_BODY_STRING,
    BAR = 1 << TW_BODY_BAR,
    MEMBRANE = 1 << TW_BODY_MEMBRANE,
    PLATE = 1 << TW_BODY_PLATE,
    SOLID = STRING | BAR | MEMBRANE | PLATE,
    ROOM = 1 << TW_BODY_ROOM,
    IMPULSE = 1 << TW_EXCITER_IMPULSE,
    MALLET = 1 << TW_EXCITER_MALLET,
    PLUCK = 1 << TW_EXCITER_PLUCK,
    BOW = 1 << TW_EXCITER_BOW,
    INPUT = 1 << TW_EXCITER_INPUT,
    FEED = 1 << TW_LINK_FEED,
    SPRING = 1 << TW_LINK_SPRING,
    BRIDGE = 1 << TW_LINK_BRIDGE,
    RATTLE = 1 << TW_LINK_RATTLE,
    AIR = 1 << TW_LINK_AIR,
};

// A row starts with one of these; its key is the member's name.
#define FIELD(part, member, what) .name = #member, .kind = TW_KIND_##what, .offset = offsetof(part, member)
#define TOP(member, what) FIELD(TwPreset, member, what)
#define BODY(member, what) FIELD(TwBodySpec, member, what)
#define EXCITER(member, what) FIELD(TwExciterSpec, member, what)
#define LINK(member, what) FIELD(TwLinkSpec, member, what)
#define PICKUP(member, what) FIELD(TwPickupSpec, member, what)

#define RANGE(low, high) .min = (low), .max = (high)
#define GAIN .units = decibels, RANGE(-200, 200), .flags = TW_FIELD_ADDITIVE, .fallback = "0"
#define PLACE(on_string, on_surface)                                                                         \
    RANGE(0, 1), .flags = TW_FIELD_ADDITIVE, .fallback = (on_string), .surface_fallback = (on_surface)
#define FAR_PLACE PLACE("0.9", "[0.72, 0.64]")
#define SPRING_PLACE PLACE("0.995", "[0.72, 0.64]")
#define RATTLE_PLACE PLACE("0.7", "[0.72, 0.64]")
#define ROOM_SOURCE .room_fallback = "[0.31, 0.43, 0.37]"
#define ROOM_LISTENER .room_fallback = "[0.72, 0.64, 0.58]"
#define ONLY_BODY .otherwise = "the only body"
#define DECAY .units = seconds, RANGE(1e-4, 1e6), .flags = TW_FIELD_NONE_INFINITE
#define EXTENT .units = tw_length_units, RANGE(1e-3, TW_MAX_METRES)
#define THICKNESS .units = tw_length_units, RANGE(1e-6, 1)
#define WAVE_SPEED .units = speeds, RANGE(0.1, 20000)
#define QUOTED(text) #text
#define TEXT_OF(macro) QUOTED(macro)

const TwField tw_preset_fields[] = {
    {TOP(format, INTEGER), RANGE(1, 1), .fallback = "1", .help = "The version of this format"},
    {TOP(name, TEXT), .fallback = "Untitled", .help = "Shown in lists and reports"},
    {TOP(description, TEXT), .fallback = "''", .help = "One line about the sound"},
    {TOP(voices, INTEGER), RANGE(1, TW_MAX_VOICES), .fallback = "64",
     .help = "The most notes that sound at once"},
    {"gain", TW_KIND_NUMBER, offsetof(TwPreset, gain_db), GAIN, .help = "The level of the whole instrument"},
    {TOP(mix, NUMBER), RANGE(0, 1), .fallback = "1", .help = "0 is the dry input, 1 the instrument alone"},
    {"reference", TW_KIND_NUMBER, offsetof(TwPreset, reference_hz), .units = hertz, RANGE(100, 1000),
     .fallback = "440", .help = "The pitch of A4"},
    {"tuning", TW_KIND_TUNING, offsetof(TwPreset, tuning.scale), .otherwise = "equal temperament",
     .help = "The scale (`.scl`) that `pitch: key` follows"},
    {"tuning_map", TW_KIND_TUNING, offsetof(TwPreset, tuning.map),
     .otherwise = "a degree for each key, from middle C at its usual pitch",
     .help = "How the scale lies on the keys (`.kbm`). Its frequency takes the place of `reference`"},
    {TOP(bend_range, NUMBER), .units = semitones, RANGE(0, 48), .fallback = "2",
     .help = "The pitch bend that grids leave room for; a wider one is clamped"},
    {TOP(bodies, PARTS), .flags = TW_FIELD_REQUIRED, .help = "What vibrates"},
    {TOP(links, PARTS), .otherwise = "no links", .help = "What joins bodies"},
    {TOP(exciters, PARTS), .otherwise = "a mallet on each body that no link leads to; in a room, an impulse",
     .help = "What sets it moving"},
    {TOP(pickups, PARTS), .otherwise = "one on each body that no link leads from",
     .help = "Where it is heard"},
    {TOP(controls, PARTS), .otherwise = "no controls", .help = "Named knobs"},
    {0},
};

static const TwField body_fields[] = {
    {BODY(type, CHOICE), .choices = body_types, .flags = TW_FIELD_REQUIRED, .help = "The kind of body"},
    {BODY(pitch, PITCH), .types = SOLID, .units = hertz, RANGE(1, 30000),
     .otherwise = "the physical values decide",
     .help = "The lowest mode. It sets the tension; on a bar or plate, `size` if that is left out, else "
             "`thickness`"},
    {BODY(pitch_mode, INTEGER), .types = MEMBRANE | PLATE, RANGE(1, TW_MAX_MODES),
     .otherwise = "the lowest, as it is before any air loads it",
     .help = "The mode that has the `pitch`, counted from the lowest, with the load of any air. A circle's "
             "(1,1) mode is 2"},
    {BODY(per_note, SWITCH), .types = SOLID,
     .otherwise = "true with `pitch: key` and no air link, else false",
     .help = "One copy for each channel and key. Otherwise each note retunes the one copy"},
    {BODY(detune, COURSE), .types = SOLID, .units = cents, RANGE(-4800, 4800), .flags = TW_FIELD_ADDITIVE,
     .fallback = "0", .help = "Added to `pitch`. A list makes a course, struck together"},
    {BODY(decay, CURVE), .types = STRING, DECAY, .fallback = "4 s",
     .help = "The time to fall 60 dB at the lowest mode; `none` is lossless"},
    {BODY(decay, CURVE), .types = MEMBRANE, DECAY, .fallback = "0.8 s"},
    {BODY(decay, CURVE), .types = BAR | PLATE, DECAY, .fallback = "3 s"},
    {BODY(decay_high, CURVE), .types = SOLID, DECAY, .otherwise = "the same as `decay`",
     .help = "The time to fall 60 dB at 5 kHz, as nearly as the loss allows. A time longer than `decay` acts "
             "as `decay`"},
    {BODY(release, CURVE), .types = SOLID, .units = seconds, RANGE(1e-4, 1e6), .flags = TW_FIELD_NONE_ABSENT,
     .fallback = "none", .help = "The decay once key and pedal are up; `none` is no damper"},
    {BODY(damper, CHOICE), .types = SOLID, .choices = (const char *const[]){"key", "hand", "foot", NULL},
     .fallback = "key",
     .help =
         "What brings on `release`: the key's rise, aftertouch as on a cymbal, or that and the hi-hat pedal"},
    {BODY(choked_by, KEYS), .types = SOLID, .fallback = "[]",
     .help = "The keys that bring on `release` until another strikes it"},
    {BODY(sympathy, KEYS), .types = SOLID,
     .otherwise = "all keys of a string with a bridge and a `release`; else `[]`",
     .help = "The keys whose copies ring without being struck, while no damper is on them"},
    {BODY(shape, SHAPE), .types = MEMBRANE | PLATE,
     .choices = (const char *const[]){"rectangle", "circle", NULL}, .fallback = "rectangle",
     .help = "The outline. A PNG lies beside the preset, and its dark pixels are the body"},
    {BODY(shape, SHAPE), .types = ROOM, .choices = (const char *const[]){"box", NULL}, .fallback = "box",
     .help = "A model lies beside the preset, and is in metres"},
    {BODY(size, SIZE), .types = STRING, EXTENT,
     .otherwise = "from `pitch` and `wave_speed` if both are given; from a pitch f alone, "
                  "0.62 (261.6 / f)^0.9 m up to 2 m; else 0.65 m",
     .help = "The length"},
    {BODY(size, SIZE), .types = BAR, EXTENT, .otherwise = "from `pitch`, else 0.3 m"},
    {BODY(size, SIZE), .types = MEMBRANE, EXTENT, .otherwise = "0.35 m",
     .help = "`[x, y]`, the side of a square, the diameter of a circle, or a PNG's x extent"},
    {BODY(size, SIZE), .types = PLATE, EXTENT,
     .otherwise = "from `pitch`, else 0.6 by 0.4 m, or 0.6 m across"},
    {BODY(size, SIZE), .types = ROOM, EXTENT,
     .otherwise = "a model's own, else the least that `cells` allows, else `" TW_DEFAULT_BOX "`",
     .help = "`[x, y, z]`, the side of a cube, or a model's x extent"},
    {BODY(cells, CELLS), .types = STRING, RANGE(1, 4095), .otherwise = "chosen for the rate",
     .help = "Fixes the number of moving cells; refused if unstable"},
    {BODY(cells, CELLS), .types = BAR, RANGE(TW_LEAST_NAMED_BAR_CELLS, 254),
     .otherwise = "chosen for the rate"},
    {BODY(cells, CELLS), .types = MEMBRANE | PLATE, RANGE(1, 65536), .otherwise = "chosen for the rate",
     .help = "The same, as `[x, y]` or one number for both"},
    {BODY(cells, CELLS), .types = ROOM, RANGE(1, TW_MAX_ROOM_CELLS), .otherwise = "chosen for the rate",
     .help = "The same, as `[x, y, z]` or one number for all three"},
    {BODY(oversample, CURVE), .types = SOLID, RANGE(1, TW_MAX_OVERSAMPLE), .flags = TW_FIELD_WHOLE,
     .fallback = "1",
     .help = "Steps in each frame, on a finer grid, for a truer treble. Bodies joined both ways take the "
             "largest"},
    {BODY(max_cells, INTEGER), .types = SOLID | ROOM, RANGE(8, 65536), .otherwise = "no limit",
     .help = "The most cells across that are chosen, to save time at the cost of treble. Unlike `cells`, it "
             "suits every rate"},
    {BODY(inharmonicity, CURVE), .types = STRING, RANGE(0, 1), .otherwise = "from `thickness` and `material`",
     .help = "B in f(n) = n pitch sqrt((1 + B n^2) / (1 + B))"},
    {BODY(wave_speed, CURVE), .types = STRING, WAVE_SPEED, .otherwise = "from `pitch`, else 300 m/s",
     .help = "The speed of waves; `pitch` wins where they disagree"},
    {BODY(wave_speed, CURVE), .types = MEMBRANE, WAVE_SPEED, .otherwise = "from `pitch`, else 100 m/s"},
    {BODY(wave_speed, CURVE), .types = ROOM, WAVE_SPEED, .flags = TW_FIELD_FIXED, .fallback = "343 m/s",
     .help = "The speed of sound"},
    {BODY(thickness, CURVE), .types = STRING | PLATE, THICKNESS, .fallback = "1 mm",
     .help = "On a string, the diameter"},
    {BODY(thickness, CURVE), .types = BAR, THICKNESS, .fallback = "5 mm", .help = "Where it is thickest"},
    {BODY(thickness, CURVE), .types = MEMBRANE, THICKNESS, .fallback = "0.19 mm"},
    {BODY(width, CURVE), .types = BAR, THICKNESS, .fallback = "30 mm", .help = "It sets only the mass"},
    {BODY(overtones, RATIOS), .types = BAR, RANGE(1.5, 40), .otherwise = "an even thickness",
     .help =
         "Undercuts a free bar until its next modes are these multiples of the lowest, such as `[4, 10]`"},
    {BODY(material, MATERIAL), .types = STRING | BAR | PLATE, .fallback = "steel",
     .help = "What it is made of"},
    {BODY(material, MATERIAL), .types = MEMBRANE, .fallback = "mylar"},
    {BODY(edges, CHOICE), .types = PLATE,
     .choices = (const char *const[]){"supported", "clamped", "free", NULL}, .fallback = "supported",
     .help = "A supported edge may tilt; a clamped one may not. Only a rectangle can be supported, so other "
             "shapes are `free` if this is left out, or `clamped` in air"},
    {BODY(edges, CHOICE), .types = BAR,
     .choices = (const char *const[]){"supported", "clamped", "free", "clamped-free", NULL},
     .fallback = "free", .help = "Its ends. `clamped-free` is a tine, held at 0"},
    {BODY(nonlinear, CURVE), .types = STRING | MEMBRANE, RANGE(0, 1), .fallback = "0",
     .help = "How far a hard strike or pluck raises the pitch, which glides back as it dies away; 1 is the "
             "physical amount"},
    {BODY(nonlinear, CURVE), .types = BAR, RANGE(0, 1), .fallback = "0",
     .help = "A bar's ends may slide along it, so nothing stretches and the physical amount is none"},
    {BODY(nonlinear, CURVE), .types = PLATE, RANGE(0, 1), .fallback = "0",
     .help = "How far a hard strike's energy climbs to higher modes, as in a gong; 1 is the physical amount"},
    {BODY(absorption, ABSORPTION), .types = ROOM, RANGE(0, 1),
     .otherwise = "the surfaces that a model's materials name, else " TEXT_OF(TW_DEFAULT_ABSORPTION),
     .help =
         "At random incidence. A map's keys are walls (`x0` to `z1`) or a model's materials, and `default`"},
    {BODY(rate, CURVE), .types = ROOM, .units = hertz, RANGE(1000, 192000),
     .flags = TW_FIELD_FIXED | TW_FIELD_WHOLE, .otherwise = "the engine's",
     .help = "Its own, lower rate of steps. With an air link it only sets the size of the cells"},
    {BODY(tail, SWITCH), .types = ROOM, .fallback = "false",
     .help = "Adds a statistical reverberation above the valid band"},
    {BODY(air_absorption, SWITCH), .types = ROOM, .fallback = "true",
     .help = "Whether the air itself absorbs sound"},
    {BODY(humidity, NUMBER), .types = ROOM, .units = per_cent, RANGE(10, 100), .fallback = "50",
     .help = "Relative humidity, for the air's absorption"},
    {BODY(temperature, NUMBER), .types = ROOM, .units = celsius, RANGE(-20, 50), .fallback = "20",
     .help = "For the air's absorption; it leaves `wave_speed` alone"},
    {0},
};

const TwField tw_material_fields[] = {
    {FIELD(TwMaterial, youngs_modulus, CURVE), .units = pressures, RANGE(1e4, 1e13),
     .otherwise = "as in the body's default material", .help = "Resistance to stretching"},
    {FIELD(TwMaterial, density, CURVE), .units = densities, RANGE(1, 1e6),
     .otherwise = "as in the body's default material", .help = "Mass by volume"},
    {FIELD(TwMaterial, poisson, CURVE), RANGE(0, 0.5), .otherwise = "as in the body's default material",
     .help = "Poisson's ratio; with a grain, the larger of the two"},
    {FIELD(TwMaterial, youngs_modulus_across, CURVE), .units = pressures, RANGE(1e4, 1e13),
     .otherwise = "the same as along",
     .help = "Gives a plate a grain, which runs along x. Other bodies ignore it"},
    {FIELD(TwMaterial, shear_modulus, CURVE), .units = pressures, RANGE(1e4, 1e13),
     .otherwise = "from the other moduli", .help = "A plate's resistance to twisting"},
    {0},
};

// Round, typical figures. The plain woods are isotropic, with their modulus along the grain; the quartersawn
// ones add those across it and in shear.
const TwNamedMaterial tw_materials[] = {
    {"steel", {200e9, 7850, 0.3}},
    {"aluminium", {69e9, 2700, 0.33}},
    {"brass", {100e9, 8500, 0.34}},
    {"bronze", {110e9, 8700, 0.34}},
    {"glass", {70e9, 2500, 0.22}},
    {"spruce", {11e9, 420, 0.3}},
    {"maple", {12e9, 650, 0.3}},
    {"rosewood", {16e9, 850, 0.3}},
    {"quartersawn_spruce", {11e9, 420, 0.37, 0.86e9, 0.7e9}},
    {"quartersawn_cedar", {8e9, 340, 0.38, 0.65e9, 0.7e9}},
    {"quartersawn_maple", {12e9, 650, 0.42, 1.6e9, 1.3e9}},
    {"nylon", {4e9, 1140, 0.4}},
    {"gut", {5e9, 1300, 0.4}},
    {"mylar", {4e9, 1390, 0.38}},
    {"skin", {1e9, 1100, 0.4}},
    {0},
};

static const TwField exciter_fields[] = {
    {EXCITER(type, CHOICE), .choices = exciter_types, .flags = TW_FIELD_REQUIRED,
     .help = "The kind of exciter"},
    {EXCITER(body, BODY), ONLY_BODY, .help = "What it acts on"},
    {EXCITER(at, POSITION), PLACE("0.12", "[0.31, 0.43]"), ROOM_SOURCE, .help = "Where it acts"},
    {EXCITER(keys, KEYS), .fallback = "0..127", .help = "The keys that fire it"},
    {EXCITER(gain, CURVE), .types = IMPULSE | INPUT, GAIN,
     .help = "At 0 dB, a sample of 1.0 is 10 N; in free air it reaches a pickup 1 m away as 1.0"},
    {EXCITER(hardness, CURVE), .types = MALLET, RANGE(0, 1), .fallback = "0.5",
     .help = "When `stiffness` is left out, sets the time on a rigid surface: from 4 ms to 0.25 ms, and less "
             "on a body pitched above 400 Hz"},
    {EXCITER(hardness, CURVE), .types = PLUCK, RANGE(0, 1), .fallback = "1",
     .help = "How suddenly it lets go: from about 1 ms to 0.14 ms"},
    {EXCITER(mass, CURVE), .types = MALLET, .units = masses, RANGE(1e-6, 100),
     .otherwise = "10 g on a string, or 3/4 of its course if that is less; 20 g elsewhere, or 1/4 of it",
     .help = "The mass of the head"},
    {EXCITER(stiffness, CURVE), .types = MALLET, RANGE(1, 1e20), .otherwise = "from `hardness`",
     .help = "K in force = K compression^exponent, in newtons and metres"},
    {EXCITER(exponent, CURVE), .types = MALLET, RANGE(1, 5), .fallback = "2.3",
     .help = "Above 1, a harder strike is brighter"},
    {EXCITER(speed, CURVE), .types = MALLET, .units = speeds, RANGE(1e-3, 100),
     .otherwise =
         "4 m/s, and more on a string's top keys; on a bar or plate of M kg, 0.8 sqrt(M) m/s, from 0.3 to 4",
     .help = "Its speed at velocity 127"},
    {EXCITER(force, CURVE), .types = PLUCK, .units = forces, RANGE(1e-4, 1e4),
     .otherwise = "in proportion to the body's impedance: about 4 N on a steel string at C4",
     .help = "Its pull at velocity 127"},
    {EXCITER(rise, CURVE), .types = PLUCK, .units = seconds, RANGE(1e-4, 1), .fallback = "20 ms",
     .help = "How long it pulls before it lets go"},
    {EXCITER(speed, CURVE), .types = BOW, .units = speeds, RANGE(1e-3, 10), .fallback = "0.4 m/s",
     .help = "Its speed at velocity 127. Aftertouch can double it"},
    {EXCITER(pressure, CURVE), .types = BOW, RANGE(0.01, 4), .fallback = "0.38",
     .help = "Its force, where 1 is the most that lets a string sound cleanly at that speed and place"},
    {EXCITER(rise, CURVE), .types = BOW, .units = seconds, RANGE(5e-3, 10), .fallback = "40 ms",
     .help = "The time constant of its speed, as it sets out and as the hand changes"},
    {0},
};

static const TwField link_fields[] = {
    {LINK(type, CHOICE), .choices = link_types, .flags = TW_FIELD_REQUIRED,
     .help = "A feed goes one way, and the others both"},
    {LINK(from, BODY), ONLY_BODY, .help = "The first body"},
    {LINK(from_at, POSITION), .types = FEED, PLACE("1", "[0.72, 0.64]"), ROOM_LISTENER,
     .help = "The place on the first body"},
    {LINK(from_at, POSITION), .types = SPRING, SPRING_PLACE},
    {LINK(from_at, POSITION), .types = BRIDGE, PLACE("1", "[0.72, 0.64]"),
     .help = "The string's end: 0 or 1"},
    {LINK(from_at, POSITION), .types = RATTLE, RATTLE_PLACE, .help = "The place on the first body"},
    {LINK(from_at, POSITION), .types = AIR, PLACE("0.5", "[0.5, 0.5]"),
     .help = "Changes nothing, as the whole head meets the air"},
    {LINK(to, BODY), .types = FEED | SPRING | BRIDGE | AIR, ONLY_BODY, .help = "The second body"},
    {LINK(to, BODY), .types = RATTLE, .flags = TW_FIELD_ALONE, .otherwise = "something rigid, or the `mass`"},
    {LINK(to_at, POSITION), .types = FEED, FAR_PLACE, ROOM_SOURCE, .help = "The place on the second body"},
    {LINK(to_at, POSITION), .types = SPRING, SPRING_PLACE},
    {LINK(to_at, POSITION), .types = BRIDGE, FAR_PLACE},
    {LINK(to_at, POSITION), .types = RATTLE, RATTLE_PLACE},
    {LINK(to_at, POSITION), .types = AIR, PLACE("0.5", "[0.5, 0.5]"), .room_fallback = "[0.5, 0.5, 0.6]",
     .help = "The centre of the head, which lies level"},
    {LINK(shell, CHOICE), .types = AIR, .choices = (const char *const[]){"none", "bowl", "cylinder", NULL},
     .fallback = "none",
     .help = "A rigid wall under the head's rim. A cylinder is open, unless a second head lies at its end"},
    {LINK(depth, CURVE), .types = AIR, EXTENT, .flags = TW_FIELD_FIXED,
     .otherwise = "3/4 of the head's width for a bowl, and 0.45 of it for a cylinder",
     .help = "How far the shell reaches down"},
    {LINK(gain, CURVE), .types = FEED, GAIN,
     .help = "At 0 dB it passes on the force at a string's end, and elsewhere turns 1 m/s into 1 N"},
    {LINK(stiffness, CURVE), .types = SPRING, .units = stiffnesses, RANGE(0, 1e12), .fallback = "5000 N/m",
     .help = "The force for each metre of stretch"},
    {LINK(stiffness, CURVE), .types = RATTLE, .units = stiffnesses, RANGE(0, 1e12), .fallback = "1e5 N/m",
     .help = "The same, once the gap has closed"},
    {LINK(gap, CURVE), .types = RATTLE, .units = tw_length_units, RANGE(0, 1), .fallback = "0.05 mm",
     .help = "How far `from` moves before it touches, in the direction that a mallet pushes"},
    {LINK(mass, CURVE), .types = RATTLE, .units = masses, RANGE(1e-6, 100), .otherwise = "no loose mass",
     .help = "A loose mass in place of `to`, with the gap on either side of it"},
    {LINK(keys, KEYS), .types = SPRING | BRIDGE | RATTLE, .fallback = "0..127",
     .help = "The keys whose copies have it. Between shared bodies it always holds"},
    {0},
};

static const TwField pickup_fields[] = {
    {PICKUP(body, BODY), ONLY_BODY, .help = "What it listens to"},
    {PICKUP(at, POSITION), FAR_PLACE, ROOM_LISTENER,
     .help = "Where it reads the velocity, or in a room the pressure"},
    {PICKUP(gain, CURVE), GAIN,
     .help = "At 0 dB, 1.0 is 10 m/s on a string or membrane and 1 m/s on a bar or plate"},
    {PICKUP(pan, CURVE), RANGE(-1, 1), .flags = TW_FIELD_ADDITIVE, .otherwise = "not panned",
     .help = "Left to right, at constant power. If any pickup has it, all mix to stereo"},
    {0},
};

static const TwField control_fields[] = {
    {FIELD(TwControlSpec, cc, INTEGER), RANGE(0, 119), .otherwise = "no controller",
     .help = "The MIDI controller that moves it, on any channel"},
    {FIELD(TwControlSpec, aftertouch, SWITCH), .fallback = "false",
     .help = "Pressure on a note turns it towards 1, for that note alone"},
    {FIELD(TwControlSpec, set, TARGETS), .flags = TW_FIELD_REQUIRED,
     .help = "The values that it moves, and what its two ends do to each"},
    {0},
};

#define SECTION(member, part, limit)                                                                         \
    .name = #member, .max_parts = (limit), .part_size = sizeof(part),                                        \
    .parts_offset = offsetof(TwPreset, member), .count_offset = offsetof(TwPreset, n_##member)

const TwSection tw_sections[] = {
    {SECTION(bodies, TwBodySpec, TW_MAX_BODIES), .noun = "body", .fields = body_fields, .types = body_types},
    {SECTION(exciters, TwExciterSpec, TW_MAX_EXCITERS), .noun = "exciter", .fields = exciter_fields,
     .types = exciter_types, .fallback = "mallet: {type: mallet}", .find_hosts = tw_find_sources,
     .room_fallback = "impulse: {type: impulse}", .solid_types = MALLET | PLUCK | BOW},
    {SECTION(links, TwLinkSpec, TW_MAX_LINKS), .noun = "link", .fields = link_fields, .types = link_types,
     .solid_types = SPRING | BRIDGE | RATTLE},
    {SECTION(pickups, TwPickupSpec, TW_MAX_PICKUPS), .noun = "pickup", .fields = pickup_fields,
     .fallback = "out: {}", .find_hosts = tw_find_sinks},
    {SECTION(controls, TwControlSpec, TW_MAX_CONTROLS), .noun = "control", .fields = control_fields},
    {0},
};

#define HAS_HEAD(part) (offsetof(part, name) == 0 && offsetof(part, mark) == offsetof(TwPartHead, mark))
static_assert(HAS_HEAD(TwBodySpec) && HAS_HEAD(TwExciterSpec) && HAS_HEAD(TwLinkSpec) &&
                  HAS_HEAD(TwPickupSpec) && HAS_HEAD(TwControlSpec),
              "every part begins as TwPartHead does");
static_assert(sizeof(TwBodyType) == sizeof(int), "a choice is stored as an int");

const char *tw_body_type_name(TwBodyType type)
{
    return body_types[type];
}
