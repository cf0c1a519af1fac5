// Numbers from the glTF 2.0 specification.
#pragma once

enum {
    LR_GLB_MAGIC = 0x46546C67,
    LR_GLB_JSON = 0x4E4F534A,
    LR_GLB_BINARY = 0x004E4942,

    LR_GLTF_BYTE = 5120,
    LR_GLTF_UNSIGNED_BYTE = 5121,
    LR_GLTF_SHORT = 5122,
    LR_GLTF_UNSIGNED_SHORT = 5123,
    LR_GLTF_UNSIGNED_INT = 5125,
    LR_GLTF_FLOAT = 5126,

    LR_GLTF_VERTEX_BUFFER = 34962,
    LR_GLTF_INDEX_BUFFER = 34963,
};

// Vertex attributes that larch has no name for take the generic ones from the last down: some OpenGL drivers keep the
// first for the classic arrays.
enum { LR_GLTF_CUSTOM_ATTRIBUTES = 16 };
#define LR_GLTF_CUSTOM_ATTRIBUTE(number) ((lr_attribute)(LR_ATTRIBUTE_COUNT - 1 - (number)))
#define LR_GLTF_GENERIC_NAME "_GENERIC_%d" // For one that has no other.

// The lux under which a white surface that faces the light shows as white: a light's colour of 1 in larch.
#define LR_GLTF_WHITE_LIGHT 3.14159265358979323846
