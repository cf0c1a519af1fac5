// Lights and cameras, which Assimp lists apart from the nodes and ties to them by name.
#include "formats/assimp/worker/worker.h"
#include "math/vector.h"

#include <stdlib.h>
#include <string.h>

// One of the two is NULL.
typedef struct attachment {
    uint32_t node, order;
    const struct aiLight *light;
    const struct aiCamera *camera;
} attachment;

enum { FILE_ROOT = 1, SPOT_CHUNK = 0x4610, LIGHT_OFF_CHUNK = 0x4620 };

// Lights
// ---------------------------------------------------------------------------------------------------------------

// Attenuation works on distances in metres.
static void take_attenuation(const translation *job, const struct aiLight *given, lr_light *light)
{
    double constant = given->mAttenuationConstant, linear = given->mAttenuationLinear,
           quadratic = given->mAttenuationQuadratic;
    if (job->file->format == LR_ASSIMP_3DS) return;
    if (job->file->format == LR_ASSIMP_FBX) {
        // Assimp gives twice the inverse of the distance at which decay starts. At 0, the decay is physical.
        constant = isfinite(linear + quadratic);
        linear = isfinite(linear) ? linear / 2 : 1;
        quadratic = isfinite(quadratic) ? quadratic / 2 : 1;
    }
    if (constant < 0 || linear < 0 || quadratic < 0 || !(constant + linear + quadratic > 0)) return;
    light->constant_attenuation = (float)constant;
    light->linear_attenuation = (float)(linear / job->metres);
    light->quadratic_attenuation = (float)(quadratic / (job->metres * job->metres));
}

// All three formats give the whole angle of a cone.
static void take_cone(const translation *job, const struct aiLight *given, lr_light *light)
{
    double inner = lr_degrees(given->mAngleInnerCone), outer = lr_degrees(given->mAngleOuterCone);
    light->direction = vector_of(given->mDirection);
    float spot[5]; // The target, the hot spot and the falloff.
    const char *chunk = job->file->format == LR_ASSIMP_3DS
                            ? find_3ds_light(job->file, given->mName.data, SPOT_CHUNK, sizeof spot)
                            : NULL;
    if (chunk) {
        memcpy(spot, chunk, sizeof spot);
        light->direction = lr_subtract(lr_vec3_of_floats(spot), vector_of(given->mPosition));
        outer = spot[4];
    }
    // COLLADA's own cone has one angle, to which Assimp adds a wide guess.
    if (job->file->format == LR_ASSIMP_COLLADA && outer - inner > 45) outer = inner;
    light->spot_cutoff = (float)fmin(fmax(outer / 2, 0), 90);
    light->spot_inner = (float)fmin(fmax(inner / 2, 0), light->spot_cutoff);
}

static void send_light(const translation *job, const struct aiLight *given)
{
    enum { BRIGHTEST = 10 };
    lr_light light = {.position = {given->mPosition.x, given->mPosition.y, given->mPosition.z, 1},
                      .direction = {0, 0, -1},
                      .ambient = {.a = 1},
                      .constant_attenuation = 1,
                      .spot_cutoff = 180,
                      .spot_inner = -1};
    if (given->mType == aiLightSource_DIRECTIONAL)
        light.position = (lr_vec4){-given->mDirection.x, -given->mDirection.y, -given->mDirection.z, 0};
    else
        take_attenuation(job, given, &light);
    if (given->mType == aiLightSource_SPOT) take_cone(job, given, &light);

    // Blender writes a lamp's watts as its colour, with no decay to match, which would burn all that it shines on.
    struct aiColor3D color = given->mColorDiffuse;
    float peak = LR_MAX(color.r, LR_MAX(color.g, color.b));
    float scale = light.constant_attenuation > 0 && peak > BRIGHTEST ? 1 / peak : 1;
    light.diffuse = light.specular = (lr_color){color.r * scale, color.g * scale, color.b * scale, 1};
    SEND_RECORD(LR_ASSIMP_LIGHT, light);
    send_text(given->mName.data);
}

// Cameras
// --------------------------------------------------------------------------------------------------------------

static lr_mat4 place_of(lr_vec3 position, lr_vec3 forward, lr_vec3 up, double roll_degrees)
{
    lr_mat4 place;
    if (lr_length(lr_cross(lr_normalize(forward), up)) < 1e-6) up = (lr_vec3){0, 1, 0};
    if (!lr_mat4_invert(lr_mat4_look_at(position, lr_add(position, forward), up), &place))
        return lr_mat4_translation(position);
    return lr_mat4_multiply(place, lr_mat4_rotation((lr_vec3){0, 0, 1}, roll_degrees));
}

// `width` is in degrees, or if negative is half the width of an orthographic view. As in glTF, a camera takes no scale
// from its node, so the lengths become metres.
static lr_mat4 projection_of(const translation *job, const struct aiCamera *given, double width)
{
    enum { USUAL_DEGREES = 40 };
    double aspect = given->mAspect > 0 && isfinite(given->mAspect) ? given->mAspect : 1;
    double z_near = (given->mClipPlaneNear > 0 ? given->mClipPlaneNear : 0.1) * job->metres;
    double z_far = given->mClipPlaneFar * job->metres;
    if (!(z_far > z_near && isfinite(z_far))) z_far = z_near * 1e7;
    if (width < 0) {
        double x = -width * job->metres;
        return lr_mat4_orthographic(-x, x, -x / aspect, x / aspect, z_near, z_far);
    }
    if (!(width > 0 && width < 180)) width = USUAL_DEGREES;
    return lr_mat4_perspective(2 * lr_degrees(atan(tan(lr_radians(width) / 2) / aspect)), aspect, z_near, z_far);
}

static void send_camera(const translation *job, struct aiCamera given)
{
    enum { LENS_TIMES_DEGREES = 2400 };
    double width = lr_degrees(given.mHorizontalFOV);
    lr_mat4 place = place_of(vector_of(given.mPosition), vector_of(given.mLookAt), vector_of(given.mUp), 0);
    float numbers[8]; // The position, the target, the roll in degrees and the lens in millimetres.
    const char *chunk =
        job->file->format == LR_ASSIMP_3DS ? find_3ds_camera(job->file, given.mName.data, sizeof numbers) : NULL;
    if (chunk) {
        memcpy(numbers, chunk, sizeof numbers);
        lr_vec3 eye = lr_vec3_of_floats(numbers);
        place = place_of(eye, lr_subtract(lr_vec3_of_floats(numbers + 3), eye), (lr_vec3){0, 0, 1}, -numbers[6]);
        width = numbers[7] > 0 ? LENS_TIMES_DEGREES / numbers[7] : 0;
        given.mAspect = 4.0f / 3;
        given.mClipPlaneNear = given.mClipPlaneFar = 0; // The file's ranges are those of the atmosphere.
    } else if (job->file->format == LR_ASSIMP_FBX && assimp_is_at_least(5, 3, 0)) {
        width *= 2;
    } else if (job->file->format == LR_ASSIMP_FBX && fabs(width - 1) < 1e-4) {
        width = 0; // What 5.2 gives where the file has only a focal length.
    }
    SEND_RECORD(LR_ASSIMP_CAMERA, (lr_assimp_camera){place, projection_of(job, &given, width)});
    send_text(given.mName.data);
}

// Their nodes
// ----------------------------------------------------------------------------------------------------------

static bool is_animated(const struct aiScene *scene, const char *name)
{
    for (size_t i = 0; i < scene->mNumAnimations; i++)
        for (size_t j = 0; j < scene->mAnimations[i]->mNumChannels; j++)
            if (!strcmp(scene->mAnimations[i]->mChannels[j]->mNodeName.data, name)) return true;
    return false;
}

// A node that is instanced gives as many nodes of one name as lights, so each light takes the next of them. `uses`
// counts those that are taken, at the first. The lights and cameras of 3DS are already in the file's own space.
static void attach(translation *job, uint32_t *uses, const char *name, attachment item)
{
    const named_node *first = job->file->format == LR_ASSIMP_3DS ? NULL : find_node(job, name), *node = first;
    if (first) {
        const named_node *next = first + uses[first - job->nodes]++;
        if (next < job->nodes + job->node_count && !strcmp(next->node->mName.data, name)) node = next;
    }
    if (job->file->format == LR_ASSIMP_3DS && is_animated(job->scene, name))
        send_message(LR_ASSIMP_OMISSION, "the animation of lights and cameras is left out");
    item.node = node ? node->number : FILE_ROOT;
    item.order = (uint32_t)job->attachment_count;
    job->attachments[job->attachment_count++] = item;
}

static int compare_attachments(const void *a, const void *b)
{
    const attachment *first = a, *second = b;
    return first->node != second->node ? (first->node > second->node ? 1 : -1)
                                       : (first->order > second->order) - (first->order < second->order);
}

static bool shines(const translation *job, const struct aiLight *light)
{
    return (light->mColorDiffuse.r > 0 || light->mColorDiffuse.g > 0 || light->mColorDiffuse.b > 0) &&
           !(job->file->format == LR_ASSIMP_3DS && find_3ds_light(job->file, light->mName.data, LIGHT_OFF_CHUNK, 0));
}

void attach_lights_and_cameras(translation *job)
{
    const struct aiScene *scene = job->scene;
    job->attachments = allocate_zeroed((size_t)scene->mNumLights + scene->mNumCameras, sizeof(attachment));
    uint32_t *light_uses = allocate_zeroed(job->node_count, 2 * sizeof(uint32_t));
    uint32_t *camera_uses = light_uses + job->node_count;
    for (size_t i = 0; i < scene->mNumLights; i++) {
        const struct aiLight *light = scene->mLights[i];
        lr_color sum = job->ambient_light;
        if (light->mType == aiLightSource_AMBIENT)
            job->ambient_light = (lr_color){sum.r + light->mColorAmbient.r, sum.g + light->mColorAmbient.g,
                                            sum.b + light->mColorAmbient.b, 1};
        else if (shines(job, light))
            attach(job, light_uses, light->mName.data, (attachment){.light = light});
    }
    for (size_t i = 0; i < scene->mNumCameras; i++)
        attach(job, camera_uses, scene->mCameras[i]->mName.data, (attachment){.camera = scene->mCameras[i]});
    qsort(job->attachments, job->attachment_count, sizeof(attachment), compare_attachments);
    free(light_uses);
}

// NULL once the node has no more.
static const attachment *next_attachment(const translation *job, uint32_t node_number)
{
    const attachment *next = job->attachments + job->attachments_sent;
    return job->attachments_sent < job->attachment_count && next->node == node_number ? next : NULL;
}

bool has_lights(const translation *job, uint32_t node_number)
{
    const attachment *next = next_attachment(job, node_number);
    return next && next->light;
}

void send_lights(translation *job, uint32_t node_number)
{
    while (has_lights(job, node_number)) send_light(job, job->attachments[job->attachments_sent++].light);
}

void send_cameras(translation *job, uint32_t node_number)
{
    while (next_attachment(job, node_number)) send_camera(job, *job->attachments[job->attachments_sent++].camera);
}
