// Choosing and starting a back end.
#pragma once

#include "engine/instrument/instrument.h"
#include "kernels/backend.h"

typedef struct TwChoice {
    TwBackend *backend;
    TwBackendKind kind;
    char reason[384];  // Why `auto` chose it.
} TwChoice;

// The plan outlives the back end.
TwStatus tw_backend_start(const TwInstrument *instrument, const TwPlan *plan, const TwEngineConfig *config,
                          TwChoice *choice, TwError *error);

TwStatus tw_fault_status(const TwFault *fault, TwError *error);
