// Materials, split into the traits that a program depends on and the values that it reads from the material table.
#include "shading/structure.h"

#include <string.h>

_Static_assert(sizeof(lr_materials) <= sizeof(lr_material_row) && sizeof(lr_pbr_material) <= sizeof(lr_material_row),
               "a row holds either kind of material");

bool lr_is_black(lr_color color) { return color.r == 0 && color.g == 0 && color.b == 0; }
static bool is_same(lr_color a, lr_color b) { return a.r == b.r && a.g == b.g && a.b == b.b && a.a == b.a; }

static uint32_t classic_traits(const lr_material *front, const lr_material *back)
{
    bool alike = is_same(front->ambient, back->ambient) && is_same(front->diffuse, back->diffuse) &&
                 is_same(front->specular, back->specular) && is_same(front->emission, back->emission) &&
                 front->shininess == back->shininess;
    return (uint32_t)front->tracking << LR_MATERIAL_TRACKING_SHIFT | (alike ? LR_MATERIAL_FACES_ALIKE : 0) |
           (lr_is_black(front->specular) ? 0 : LR_MATERIAL_FRONT_SPECULAR) |
           (lr_is_black(back->specular) ? 0 : LR_MATERIAL_BACK_SPECULAR);
}

static uint32_t physical_traits(const lr_pbr_material *material)
{
    bool white = material->base_color.r == 1 && material->base_color.g == 1 && material->base_color.b == 1;
    return (white ? LR_MATERIAL_WHITE : 0) | (lr_is_black(material->emissive) ? 0 : LR_MATERIAL_EMISSIVE) |
           (material->unlit ? LR_MATERIAL_UNLIT : 0) | (material->opaque ? LR_MATERIAL_OPAQUE : 0) |
           (material->double_sided ? LR_MATERIAL_DOUBLE_SIDED : 0) |
           (material->metallic == 0 ? LR_MATERIAL_DIELECTRIC : 0);
}

uint32_t lr_material_traits(lr_setting setting, const void *value)
{
    const lr_materials *faces = value;
    return setting == LR_SETTING_PBR ? physical_traits(value) : classic_traits(&faces->front, &faces->back);
}

// A user's shader ignores it.
static const lr_pbr_material *physical_of(const lr_settings *settings)
{
    const lr_pbr_material *material = lr_settings_find(settings, LR_SETTING_PBR, 0);
    return material && !lr_settings_shader(settings) ? material : NULL;
}

bool lr_blends_linearly(const lr_settings *settings)
{
    return physical_of(settings) && lr_settings_on(settings, LR_MODE_BLEND, 0);
}

bool lr_transmits(const lr_settings *settings)
{
    const lr_pbr_layers *layers = lr_settings_find(settings, LR_SETTING_PBR_LAYERS, 0);
    return layers && layers->transmission > 0 && physical_of(settings) && !physical_of(settings)->unlit;
}

uint8_t lr_layers_of(const lr_pbr_layers *layers)
{
    const bool has_volume = layers->transmission > 0 && layers->thickness > 0;
    return LR_LAYER_SPECULAR | (layers->clearcoat > 0 ? LR_LAYER_CLEARCOAT : 0) |
           (lr_is_black(layers->sheen_color) ? 0 : LR_LAYER_SHEEN) |
           (layers->transmission > 0 ? LR_LAYER_TRANSMISSION : 0) |
           (has_volume && layers->attenuation_distance > 0 ? LR_LAYER_ATTENUATION : 0) |
           (has_volume && layers->dispersion > 0 ? LR_LAYER_DISPERSION : 0) |
           (layers->anisotropy > 0 ? LR_LAYER_ANISOTROPY : 0) | (layers->iridescence > 0 ? LR_LAYER_IRIDESCENCE : 0);
}

const lr_entry *lr_settings_material(const lr_settings *settings)
{
    const lr_entry *physical = lr_settings_entry(settings, LR_SETTING_PBR, 0);
    return physical ? physical : lr_settings_entry(settings, LR_SETTING_MATERIAL, 0);
}

lr_material_row lr_material_row_of(const lr_settings *settings)
{
    lr_material_row row = {0};
    const lr_entry *entry = lr_settings_material(settings);
    if (entry)
        memcpy(&row, entry->value, entry->size);
    else
        memcpy(&row, lr_settings_value(settings, LR_SETTING_MATERIAL, 0), sizeof(lr_materials));
    return row;
}
