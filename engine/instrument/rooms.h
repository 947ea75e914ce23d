// A room as a body of an instrument: one bank, with one field and one grid.
#pragma once

#include "engine/instrument/attachments.h"
#include "engine/room/room.h"

// The model behind expected times: cell updates a second, in a room with absorbing walls.
#define TW_CORE_CELLS_PER_S 2.5e9
#define TW_GPU_CELLS_PER_S 300e9  // An H100.

struct TwRoomBody {
    TwRoom air;
    TwRoomFacts facts;
    int latency;            // Frames from its drives to its taps, beyond the sound's own way.
    double transit_frames;  // From a drive until the direct sound has passed every tap.
    double ringing_frames;  // From then until it has died away. INFINITY without loss.
};

// Builds body `index`, with a drive or a tap for each of its attachments, and adds its grid.
TwStatus tw_add_room(TwInstrument *instrument, const TwPreset *preset, int index,
                     const TwAttachment *attachments, int n_attachments, TwError *error);

// Takes NULL too.
void tw_room_body_free(TwRoomBody *room);

TwRoomInfo tw_room_body_info(const TwRoomBody *room);

// The strength at 0 dB of a feed that has a room at either end.
double tw_room_feed_scale(const TwInstrument *instrument, const TwLinkSpec *link, int key);
