// Reads single texels of floats, as effects do from images of the screen. It needs no levels and no weights.
#include "cpu/kernels/taps.h"

void lr_fetch_texels(const lr_taps *taps, operand s, operand t, size_t vectors)
{
    const lr_cpu_level *level = taps->texture->levels;
    const floats width = splat((float)level->sides[0]), height = splat((float)level->sides[1]), zero = splat(0);
    // A result may have the register of a coordinate, so all places are found first.
    ints places[CHUNK_VECTORS];
    flags inside[CHUNK_VECTORS];
    for (size_t i = 0; i < vectors; i++) {
        const floats x = value_at(s, i) * width, y = value_at(t, i) * height;
        inside[i] = at_most(zero, x) & less(x, width) & at_most(zero, y) & less(y, height);
        places[i] = truncated(choose(inside[i], y, zero)) * level->sides[0] + truncated(choose(inside[i], x, zero));
    }
    // Places are read as memory, which is quicker than taking them from a register.
    volatile const uint32_t *place = (const uint32_t *)places;
    const float *texels = (const float *)level->faces[0];
    if (taps->texture->texel_size == sizeof(float)) {
        for (size_t i = 0; i < vectors && taps->sums[0]; i++, place += LANES) {
            quad rows[LANES];
            UNROLLED for (int k = 0; k < LANES; k += 4) rows[k] =
                (quad){texels[place[k]], texels[place[k + 1]], texels[place[k + 2]], texels[place[k + 3]]};
            taps->sums[0][i] = choose(inside[i], join_quads(rows), zero);
        }
        return;
    }
    for (size_t i = 0; i < vectors; i++, place += LANES) {
        quad rows[LANES];
        floats parts[4];
        UNROLLED for (int k = 0; k < LANES; k++) rows[k] = load_quad(texels + 4 * (size_t)place[k]);
        transpose_fours(join_quads(rows), join_quads(rows + 1), join_quads(rows + 2), join_quads(rows + 3), parts);
        UNROLLED for (int k = 0; k < 4; k++) if (taps->sums[k]) taps->sums[k][i] = choose(inside[i], parts[k], zero);
    }
}
