// Vertex colours in OBJ, which the format itself lacks: numbers after a position, or ZBrush's comments.
#include "base/text.h"
#include "formats/mesh_files/obj.h"

static int hexadecimal_digit(char c)
{
    c = lr_lower_case(c);
    return c >= '0' && c <= '9' ? c - '0' : c >= 'a' && c <= 'f' ? c - 'a' + 10 : 0;
}

static float channel_at(const char *text)
{
    return (float)(hexadecimal_digit(text[0]) * 16 + hexadecimal_digit(text[1])) / 255;
}

// Each vertex in turn has eight digits: a sculpting mask, red, green and blue.
static size_t add_polypaint(lr_text_span line, lr_color *colors, size_t done, size_t count)
{
    lr_text_span digits = lr_take_word(&line);
    for (const char *at = digits.start; digits.end - at >= 8 && done < count; at += 8)
        colors[done++] = (lr_color){channel_at(at + 2), channel_at(at + 4), channel_at(at + 6), -1};
    return done;
}

// Some programs write bytes, and others shares of 1 that rounding may have taken a little past it.
static void scale_bytes(lr_color *colors, size_t count)
{
    bool are_bytes = false;
    for (size_t i = 0; i < count; i++) are_bytes |= colors[i].r >= 2 || colors[i].g >= 2 || colors[i].b >= 2;
    for (size_t i = 0; are_bytes && i < count; i++)
        colors[i] = lr_color_multiply(colors[i], (lr_color){1 / 255.0f, 1 / 255.0f, 1 / 255.0f, 1 / 255.0f});
}

bool lr_gather_obj_colors(const lr_obj_file *file, lr_color **colors)
{
    const lr_obj_chunk *chunks = file->chunks.items, *end = chunks + file->chunks.count;
    size_t count = file->counts[LR_OBJ_POSITION], painted = 0;
    bool any = false;
    for (const lr_obj_chunk *chunk = chunks; chunk < end; chunk++) {
        any |= chunk->colors != NULL;
        for (size_t i = 0; i < chunk->statements.count; i++)
            any |= chunk->statements.items[i].keyword == LR_OBJ_POLYPAINT;
    }
    if (!any) return true;
    if (!(*colors = lr_allocate(file->reader->context, count, sizeof **colors)))
        return lr_fail_memory(file->reader->error);
    for (const lr_obj_chunk *chunk = chunks; chunk < end; chunk++)
        for (size_t i = 0; i < chunk->own[LR_OBJ_POSITION]; i++)
            (*colors)[chunk->before[LR_OBJ_POSITION] + i] = chunk->colors ? chunk->colors[i] : LR_OBJ_NO_COLOR;
    scale_bytes(*colors, count);
    for (const lr_obj_chunk *chunk = chunks; chunk < end; chunk++)
        for (size_t i = 0; i < chunk->statements.count; i++)
            if (chunk->statements.items[i].keyword == LR_OBJ_POLYPAINT)
                painted = add_polypaint(chunk->statements.items[i].text, *colors, painted, count);
    return true;
}

lr_mesh *lr_settle_obj_colors(lr_mesh *mesh, const lr_mtl_material *material)
{
    if (!lr_mesh_buffer_of(mesh, LR_COLOR)) return mesh;
    lr_color base = lr_mtl_base_color(material), *colors = (lr_color *)lr_mesh_edit_floats(mesh, LR_COLOR, 4);
    bool any = false, has_alpha = false, linear = lr_mtl_is_physical(material);
    for (size_t i = 0; colors && i < mesh->vertex_count; i++) {
        lr_color color = colors[i].r < 0 ? base : colors[i];
        any |= colors[i].r >= 0;
        color.a = base.a * (colors[i].a < 0 ? 1 : colors[i].a);
        has_alpha |= color.a < 1;
        colors[i] = linear ? lr_color_to_linear(color) : lr_color_clamp(color);
    }
    lr_array settled = {any ? colors : NULL, mesh->vertex_count, has_alpha ? 4 : 3, .stride = sizeof *colors};
    if (colors && lr_mesh_set_array(mesh, LR_COLOR, settled)) return mesh;
    lr_release(mesh);
    return NULL;
}
