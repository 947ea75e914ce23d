// The band above a room's valid one: the direct sound, and a feedback delay network.
//
// Each drive feeds every line, and each tap reads every line, with delays and signs of their own. So 256
// echoes arrive before any has gone round, and no two drives or taps are alike. What comes round the lines
// and what is fed to them is filtered, for the decay of each octave, and then mixed by a Hadamard matrix.
#pragma once

#include "kernels/schemes/resample.h"

enum {
    TW_TAIL_WAVE = 32  // Frames that a section filters before the next one may.
};

// `echoes` has n_each for every drive.
TW_INLINE TwBundle tw_sum_drives(const TwChunk *c, const TwEcho *echoes, int n_each, unsigned time)
{
    TwBundle sum = tw_silence();
    TW_EACH_AWAKE (drive, c)
        sum = tw_add_echoes(c, sum, c->tables->tail.drives, echoes + drive * n_each, n_each, time);
    return sum;
}

TW_INLINE void tw_carry_direct_sound(const TwChunk *c)
{
    const TwTail *tail = &c->tables->tail;
    TW_SHARE (item, tw_count_pieces(c->tables->n_taps, c->frames), c->team) {
        const TwPiece piece = tw_piece(item, c->frames);
        const TwEcho *echoes =
            tw_echoes(c, tail->direct_echoes) + piece.row * c->tables->n_drives * TW_DIRECT_ECHOES;
        tw_piece_to_ring(c, tail->direct.frames, piece,
                         tw_sum_drives(c, echoes, TW_DIRECT_ECHOES, piece.time));
    }
}

TW_INLINE TwReal *tw_lanes_at(const TwChunk *c, int frame)
{
    return c->samples + c->tables->tail.lanes + frame * TW_TAIL_LANES;
}

TW_INLINE void tw_fill_lanes(const TwChunk *c)
{
    const TwTail *tail = &c->tables->tail;
    TW_SHARE (item, tw_count_pieces(TW_TAIL_LINES, c->frames), c->team) {
        const TwPiece piece = tw_piece(item, c->frames);
        const TwBundle returned = tw_add_echoes(c, tw_silence(), tail->lines,
                                                tw_echoes(c, tail->returns) + piece.row, 1, piece.time);
        const TwBundle fed =
            tw_sum_drives(c, tw_echoes(c, tail->feeds) + piece.row * c->tables->n_drives, 1, piece.time);
        TwReal *lane = tw_lanes_at(c, piece.offset) + piece.row;
        for (int i = 0; i < piece.n; i++) {
            lane[i * TW_TAIL_LANES] = returned.of[i];
            lane[i * TW_TAIL_LANES + TW_TAIL_LINES] = fed.of[i];
        }
    }
}

TW_INLINE TwBundle tw_bundle_at(const TwReal *samples)
{
    TwBundle bundle;
    for (int i = 0; i < TW_BUNDLE; i++)
        bundle.of[i] = samples[i];
    return bundle;
}

// One section, for a bundle of lanes, in place. Each sample is loaded a frame early, as in the intake.
TW_INLINE void tw_filter_lanes(const TwTailSection *__restrict__ section, int lane,
                               TwReal *__restrict__ memory, TwReal *__restrict__ samples, int n_frames)
{
    TwBundle s1 = tw_bundle_at(memory), s2 = tw_bundle_at(memory + TW_TAIL_LANES),
             next = tw_bundle_at(samples);
    for (int frame = 0; frame < n_frames; frame++, samples += TW_TAIL_LANES) {
        const TwBundle x = next;
        next = tw_bundle_at(frame + 1 < n_frames ? samples + TW_TAIL_LANES : samples);
        for (int i = 0; i < TW_BUNDLE; i++) {
            const TwReal y = section->b0[lane + i] * x.of[i] + s1.of[i];
            s1.of[i] = (section->b1[lane + i] * x.of[i] + s2.of[i]) - section->a1[lane + i] * y;
            s2.of[i] = section->b2[lane + i] * x.of[i] - section->a2[lane + i] * y;
            samples[i] = y;
        }
    }
    for (int i = 0; i < TW_BUNDLE; i++) {
        memory[i] = s1.of[i];
        memory[TW_TAIL_LANES + i] = s2.of[i];
    }
}

// The sections all work at once, each a wave behind the one before it. It ends with the team's barrier.
TW_INLINE void tw_filter_all_lanes(const TwChunk *c)
{
    const TwTail *tail = &c->tables->tail;
    const TwTailSection *sections = (const TwTailSection *)tw_table(c, tail->sections);
    const int n_bundles = TW_TAIL_LANES / TW_BUNDLE;
    for (int wave = 0; wave < tw_parts(c->frames.n, TW_TAIL_WAVE) + tail->n_sections - 1; wave++) {
        TW_SHARE (item, tail->n_sections * n_bundles, c->team) {
            const int section = item / n_bundles, lane = item % n_bundles * TW_BUNDLE;
            const int frame = (wave - section) * TW_TAIL_WAVE;
            if (frame >= 0 && frame < c->frames.n)
                tw_filter_lanes(sections + section, lane,
                                c->samples + tail->memory + 2 * section * TW_TAIL_LANES + lane,
                                tw_lanes_at(c, frame) + lane, tw_min(TW_TAIL_WAVE, c->frames.n - frame));
        }
        tw_team_sync();
    }
}

// The Hadamard matrix of order 4, over every `stride`th value. It doubles the amplitude.
TW_INLINE void tw_scatter_four(TwReal *x, int stride)
{
    const TwReal a = x[0] + x[stride], b = x[0] - x[stride];
    const TwReal c = x[2 * stride] + x[3 * stride], d = x[2 * stride] - x[3 * stride];
    x[0] = a + c;
    x[stride] = b + d;
    x[2 * stride] = a - c;
    x[3 * stride] = b - d;
}

TW_INLINE void tw_scatter_into_lines(const TwChunk *c)
{
    const TwSampleRing lines = c->tables->tail.lines;
    TW_SHARE (frame, c->frames.n, c->team) {
        const TwReal *lanes = tw_lanes_at(c, frame);
        TwReal x[TW_TAIL_LINES];
        for (int line = 0; line < TW_TAIL_LINES; line++)
            x[line] = (lanes[line] + lanes[TW_TAIL_LINES + line]) * (TwReal)0.25;
        for (int i = 0; i < 4; i++)
            tw_scatter_four(x + 4 * i, 1);
        for (int i = 0; i < 4; i++)
            tw_scatter_four(x + i, 4);
        for (int line = 0; line < TW_TAIL_LINES; line++)
            tw_ring_put(c, tw_ring_row(lines, line), c->frames.time + (unsigned)frame, x[line]);
    }
}

// Brings the direct sound, at both rates, and the lines up to the chunk's end.
TW_INLINE void tw_advance_tail(const TwChunk *c)
{
    const TwTail *tail = &c->tables->tail;
    tw_record_drives(c, tail->drives);
    tw_team_sync();
    tw_carry_direct_sound(c);
    if (tail->n_sections > 0)
        tw_fill_lanes(c);
    tw_team_sync();
    tw_descend(c, tail->direct, c->tables->n_taps, NULL);
    if (tail->n_sections > 0) {
        tw_filter_all_lanes(c);
        tw_scatter_into_lines(c);
    }
    tw_team_sync();
}

// The reverberation at a tap, and the whole of its direct sound.
TW_INLINE TwBundle tw_tail_sound(const TwChunk *c, TwPiece piece)
{
    const TwTail *tail = &c->tables->tail;
    const TwBundle direct = tw_bundle_at(tw_ring_at(c, tw_ring_row(tail->direct.frames, piece.row),
                                                    piece.time - (unsigned)c->passage.plan->latency));
    return tw_add_echoes(c, direct, tail->lines, tw_echoes(c, tail->outputs) + piece.row * TW_TAIL_LINES,
                         tail->n_sections > 0 ? TW_TAIL_LINES : 0, piece.time);
}
