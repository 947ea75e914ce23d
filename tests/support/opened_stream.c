#include "tests/support/opened_stream.h"

PaStreamCallback *callback;
void *callback_user;

PaError Pa_OpenStream(PaStream **stream, const PaStreamParameters *inputParameters,
                      const PaStreamParameters *outputParameters, double sampleRate,
                      unsigned long framesPerBuffer, PaStreamFlags streamFlags,
                      PaStreamCallback *streamCallback, void *userData)
{
    (void)inputParameters, (void)outputParameters, (void)sampleRate, (void)framesPerBuffer, (void)streamFlags;
    callback = streamCallback;
    callback_user = userData;
    *stream = opened_stream;
    return paNoError;
}
