#include "tests/support/gpu.h"

#include "tautwave.h"
#include "tests/support/suite.h"

#include <stdlib.h>

void require_gpu(void)
{
    static const char text[] = "bodies: {it: {type: string}}";
    TwPreset *preset = NULL;
    TwInstrument *instrument = NULL;
    TwEngine *engine = NULL;
    TwError error;
    TwStatus status = tw_preset_parse(text, sizeof text - 1, "probe", NULL, 0, &preset, &error);
    if (status == TW_OK)
        status = tw_instrument_new(preset, 48000, &instrument, &error);
    if (status == TW_OK)
        status = tw_engine_new(instrument, &(TwEngineConfig){.backend = TW_BACKEND_CUDA}, &engine, &error);
    tw_engine_free(engine);
    tw_instrument_free(instrument);
    tw_preset_free(preset);
    if (status == TW_NO_DEVICE)
        test_skip(error.message);
    setenv("CK_FORK", "no", 1);
}
