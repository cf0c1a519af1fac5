// Matrices as glTF's translations, rotations and scales.
#include "formats/gltf/export.h"
#include "math/matrix.h"

void lr_gltf_set_pose(lr_gltf_export *export, int node, lr_pose pose)
{
    lr_gltf_output *output = &export->output;
    json_t *json = lr_gltf_node_at(export, node);
    lr_vec3 t = pose.position, s = pose.scale;
    lr_quat r = lr_quat_normalize(pose.rotation);
    if (t.x != 0 || t.y != 0 || t.z != 0)
        lr_gltf_set_numbers(output, json, "translation", (double[]){t.x, t.y, t.z}, 3);
    if (r.x != 0 || r.y != 0 || r.z != 0)
        lr_gltf_set_numbers(output, json, "rotation", (double[]){r.x, r.y, r.z, r.w}, 4);
    if (s.x != 1 || s.y != 1 || s.z != 1) lr_gltf_set_numbers(output, json, "scale", (double[]){s.x, s.y, s.z}, 3);
}

// Hestenes's one-sided Jacobi method: turns the matrix's columns until they are perpendicular, and returns the
// rotation that undoes that.
static lr_mat4 take_out_shear(lr_mat4 *matrix)
{
    static const lr_vec3 axes[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    lr_mat4 turned = lr_mat4_identity();
    for (int step = 0; step < 3 * 8; step++) {
        lr_vec3 a = lr_mat4_column(matrix, (step + 1) % 3), b = lr_mat4_column(matrix, (step + 2) % 3);
        if (lr_dot(a, b) == 0) continue;
        double radians = atan(2 * lr_dot(a, b) / (lr_dot(a, a) - lr_dot(b, b))) / 2;
        lr_mat4 turn = lr_mat4_rotation(axes[step % 3], lr_degrees(radians));
        *matrix = lr_mat4_multiply(*matrix, turn);
        turned = lr_mat4_multiply(turned, turn);
    }
    return lr_mat4_transpose(&turned);
}

int lr_gltf_set_matrix(lr_gltf_export *export, int node, const lr_mat4 *matrix)
{
    if (lr_mat4_is_identity(matrix)) return node;
    lr_pose pose;
    if (!lr_mat4_decompose(*matrix, &pose.position, &pose.rotation, &pose.scale)) {
        lr_mat4 outer = *matrix, inner = take_out_shear(&outer);
        lr_mat4_decompose(outer, &pose.position, &pose.rotation, &pose.scale);
        lr_gltf_set_pose(export, node, pose);
        node = lr_gltf_add_node(export, node);
        lr_mat4_decompose(inner, &pose.position, &pose.rotation, &pose.scale);
    }
    lr_gltf_set_pose(export, node, pose);
    return node;
}
