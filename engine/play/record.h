// Writing a stretch of a voice's past into a request: its fields' spans, and all that it sends.
#pragma once

#include "engine/play/draft.h"

typedef struct TwVoiceStretch {
    const TwInstrument *instrument;
    TwDraft *draft;
    const TwVoice *voice;  // As it has been from its `since`
    int64_t until;         // to here.
    int begin, end;        // The same in frames of the request.
    int index;             // Of the voice.
    TwBodies shared_awake, after_volume;
    const TwKnobs *knobs;
    TwSetting *settings;  // Of every field.
} TwVoiceStretch;

// Returns the cell updates that the stretch takes.
uint64_t tw_record(const TwVoiceStretch *stretch);
