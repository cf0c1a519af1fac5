// Prints a shading program as GLSL. The batch part is run beforehand, and the instance part joins the vertex part.
#include "gl/glsl.h"

#include <math.h>

enum { MOST_PASSED_INSTANCE_VALUES = 32 };

static const char axes[] = "xyzw";

typedef struct printer {
    lr_glsl *out;
    const lr_glsl_form *form;
    const lr_program *program;
    // For each value that the fragment shader needs from the vertex shader, its place among those that are smooth (0)
    // or flat (1). Otherwise LR_NO_VALUE.
    lr_value places[2][LR_MAX_VALUES];
    uint32_t counts[2];
    bool repeated[LR_MAX_VALUES]; // Values of the instance part that the fragment shader works out for itself.
} printer;

static bool is_literal(const lr_instruction *instruction)
{
    return instruction->op == LR_OP_CONSTANT && isfinite(instruction->constant);
}

static void mark(bool *marks, const lr_value *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (values[i] != LR_NO_VALUE) marks[values[i]] = true;
}

// Marks what the pixel part takes directly, or with `rate` before that, what that part and the later ones take.
static void mark_inputs(const lr_program *program, lr_rate rate, bool *marks)
{
    for (size_t i = program->starts[rate]; i < lr_program_size(program); i++) {
        const lr_instruction *instruction = &program->instructions[i];
        if (instruction->op < LR_OP_INTERPOLATE || instruction->op > LR_OP_DY) mark(marks, instruction->operands, 3);
    }
    for (const lr_lookup *lookup = program->lookups; lookup < program->lookups + program->lookup_count; lookup++) {
        mark(marks, lookup->coordinates, 3);
        mark(marks, &lookup->reference, 1);
        mark(marks, &lookup->level, 1);
        mark(marks, lookup->dx, 3);
        mark(marks, lookup->dy, 3);
    }
    mark(marks, program->color, 4);
    mark(marks, program->normal, 3);
    mark(marks, &program->keep, 1);
    if (rate == LR_RATE_PIXEL) return;
    mark(marks, &program->point_size, 1);
    for (int i = 0; i < LR_EXPORT_COUNT; i++) mark(marks, program->exports[i], 4);
}

static bool has_output(const lr_glsl_form *form, lr_output output)
{
    return form->pipeline->program->outputs >> output & 1;
}

static bool has_own_fragment_shader(const lr_glsl_form *form)
{
    return lr_has_stage(form->pipeline->desc.own_stages, LR_STAGE_FRAGMENT);
}

// Whether the user's fragment shader writes the colour itself.
static bool leaves_color(const lr_glsl_form *form) { return form->plan && form->plan->own_outputs; }

// Those that the printed shader writes.
static int count_extra_colors(const lr_glsl_form *form)
{
    return has_output(form, LR_OUTPUT_COLOR) && !leaves_color(form) ? form->pipeline->desc.environment.extra_colors : 0;
}

static bool plan_attributes(const lr_glsl_form *form, lr_error *error)
{
    lr_gl_program *program = form->program;
    uint8_t own_stages = form->pipeline->desc.own_stages;
    for (int i = 0; i < LR_GL_LOCATIONS; i++) program->streams[i] = LR_GL_NO_STREAM;
    if (lr_has_stage(own_stages, LR_STAGE_VERTEX)) {
        if (!form->unbatched) lr_glsl_plan_instance(form, 0);
        return true;
    }
    uint64_t wanted = form->pipeline->program->attributes | 1u << LR_POSITION;
    if (form->hiding_edges) wanted |= 1ull << LR_GL_EDGES;
    const int room = lr_glsl_plan_instance(form, __builtin_popcountll(wanted));
    for (int location = 0; wanted; wanted &= wanted - 1) {
        if (location == room)
            return lr_fail(error, LR_ERROR_LIMIT, "a state uses more than %d of a mesh's attributes", room);
        program->streams[location++] = (uint8_t)__builtin_ctzll(wanted);
    }
    return true;
}

bool lr_glsl_plan(lr_context *context, const lr_glsl_form *form, lr_error *error)
{
    const lr_program *source = form->pipeline->program;
    lr_gl_program *program = form->program;
    bool read[LR_MAX_VALUES] = {0};
    mark_inputs(source, LR_RATE_INSTANCE, read);
    program->uniforms = lr_allocate(context, source->starts[LR_RATE_INSTANCE], sizeof(lr_value));
    if (!program->uniforms) return lr_fail_memory(error);
    for (lr_value i = 0; i < source->starts[LR_RATE_INSTANCE]; i++)
        if (read[i] && !is_literal(&source->instructions[i])) program->uniforms[program->uniform_count++] = i;
    return plan_attributes(form, error);
}

// The products of a material with eight lights would need more varyings than a driver has. Past a limit, only the
// instance's inputs are passed, and what follows from them is computed again for each pixel.
static void plan_repeats(printer *p, bool *passed)
{
    const lr_program *program = p->program;
    const size_t first = program->starts[LR_RATE_INSTANCE], end = program->starts[LR_RATE_VERTEX];
    size_t count = 0;
    for (size_t i = first; i < end; i++) count += passed[i];
    for (size_t i = end; count > MOST_PASSED_INSTANCE_VALUES && i-- > first;) {
        const lr_instruction *instruction = &program->instructions[i];
        if (!passed[i] || instruction->operands[0] == LR_NO_VALUE) continue;
        passed[i] = false;
        p->repeated[i] = true;
        mark(passed, instruction->operands, 3);
    }
}

static void plan_varyings(printer *p)
{
    const lr_program *program = p->program;
    bool needed[2][LR_MAX_VALUES] = {0};
    mark_inputs(program, LR_RATE_PIXEL, needed[1]);
    for (size_t i = program->starts[LR_RATE_PIXEL]; i < lr_program_size(program); i++) {
        const lr_instruction *instruction = &program->instructions[i];
        if (instruction->op >= LR_OP_INTERPOLATE && instruction->op <= LR_OP_DY)
            mark(needed[instruction->op == LR_OP_FLAT], instruction->operands, 1);
    }
    plan_repeats(p, needed[1]);
    for (int flat = 0; flat < 2; flat++) {
        for (size_t i = 0; i < lr_program_size(program); i++) {
            bool varies = i >= program->starts[LR_RATE_INSTANCE] && i < program->starts[LR_RATE_PIXEL];
            p->places[flat][i] = varies && needed[flat][i] ? (lr_value)p->counts[flat]++ : LR_NO_VALUE;
        }
    }
}

static void print_varying(const printer *p, int flat, lr_value value)
{
    lr_value place = p->places[flat][value];
    if (place == LR_NO_VALUE)
        lr_glsl_print(p->out, "v%u", value);
    else
        lr_glsl_print(p->out, "lr_%s%u.%c", flat ? "flat" : "smooth", place / 4u, axes[place % 4]);
}

static void declare_shared(const printer *p, const char *direction)
{
    const lr_gl_program *program = p->form->program;
    if (program->uniform_count)
        lr_glsl_print(p->out, "layout(std140) uniform lr_Batch { vec4 lr_batch[%u]; };\n",
                      (program->uniform_count + 3u) / 4);
    for (uint32_t i = 0; 4 * i < p->counts[0]; i++) lr_glsl_print(p->out, "%s vec4 lr_smooth%u;\n", direction, i);
    for (uint32_t i = 0; 4 * i < p->counts[1]; i++) lr_glsl_print(p->out, "flat %s vec4 lr_flat%u;\n", direction, i);
    if (p->form->hiding_edges) lr_glsl_print(p->out, "%s vec3 lr_edges;\n", direction);
}

static void begin_main(const printer *p)
{
    const lr_gl_program *program = p->form->program;
    lr_glsl_add(p->out, "void main() {\n");
    for (unsigned i = 0; i < p->program->starts[LR_RATE_INSTANCE]; i++)
        if (is_literal(&p->program->instructions[i]))
            lr_glsl_print(p->out, "float v%u = %.9e;\n", i, (double)p->program->instructions[i].constant);
    for (unsigned i = 0; i < program->uniform_count; i++)
        lr_glsl_print(p->out, "float v%u = lr_batch[%u].%c;\n", program->uniforms[i], i / 4, axes[i % 4]);
}

static void print_vector(const printer *p, const lr_value *values, int count, lr_value last)
{
    lr_glsl_print(p->out, "vec%d(", count + (last != LR_NO_VALUE));
    for (int i = 0; i < count; i++) lr_glsl_print(p->out, "%sv%u", i ? ", " : "", values[i]);
    if (last != LR_NO_VALUE) lr_glsl_print(p->out, ", v%u", last);
    lr_glsl_add(p->out, ")");
}

static void print_lookup(const printer *p, const lr_lookup *lookup)
{
    int count = lookup->coordinates[2] == LR_NO_VALUE ? 2 : 3;
    const bool graded = lookup->clamped && lookup->dx[0] != LR_NO_VALUE;
    const char *kind = graded ? "Grad" : lookup->level_use == LR_LEVEL_GIVEN ? "Lod" : "";
    lr_glsl_print(p->out, "vec4(texture%s(lr_sampler%u, ", kind, lookup->sampler);
    print_vector(p, lookup->coordinates, count, lookup->reference);
    if (lookup->level_use == LR_LEVEL_GIVEN) lr_glsl_print(p->out, ", v%u", lookup->level);
    for (int i = 0; i < 2 && graded; i++) {
        lr_glsl_add(p->out, ", ");
        print_vector(p, i ? lookup->dy : lookup->dx, lookup->dx[2] == LR_NO_VALUE ? 2 : 3, LR_NO_VALUE);
    }
    lr_glsl_add(p->out, "))");
}

static void print_attribute(const printer *p, uint32_t index, char axis)
{
    static const char *const handed[] = {[LR_POSITION] = "lr_ClipVertex",
                                         [LR_COLOR] = "lr_Color",
                                         [LR_SECONDARY_COLOR] = "lr_SecondaryColor",
                                         [LR_FOG_COORDINATE] = "vec4(lr_FogFragCoord)"};
    bool own_color = index == LR_HANDED + LR_COLOR && has_own_fragment_shader(p->form);
    if (index < LR_HANDED)
        lr_glsl_print(p->out, "lr_attribute%u.%c", index, axis);
    else if (index >= LR_HANDED + LR_TEXCOORD0)
        lr_glsl_print(p->out, "lr_TexCoord[%u].%c", index - LR_HANDED - LR_TEXCOORD0, axis);
    else
        lr_glsl_print(p->out, "%s.%c", own_color ? "lr_FragColor" : handed[index - LR_HANDED], axis);
}

// $0 to $2 stand for the operands, and ~ for the first as a varying.
static const char *const formulas[LR_OP_COUNT] = {
    [LR_OP_FACING] = "float(gl_FrontFacing)",
    [LR_OP_ADD] = "$0 + $1",
    [LR_OP_SUBTRACT] = "$0 - $1",
    [LR_OP_MULTIPLY] = "$0 * $1",
    [LR_OP_MULTIPLY_ADD] = "$0 * $1 + $2",
    [LR_OP_DIVIDE] = "$0 / $1",
    [LR_OP_MIN] = "min($0, $1)",
    [LR_OP_MAX] = "max($0, $1)",
    [LR_OP_SATURATE] = "clamp($0, 0.0, 1.0)",
    [LR_OP_ABS] = "abs($0)",
    [LR_OP_SQRT] = "sqrt($0)",
    [LR_OP_INVERSE_SQRT] = "inversesqrt($0)",
    [LR_OP_EXP2] = "exp2($0)",
    [LR_OP_POWER] = "pow($0, $1)",
    [LR_OP_FLOOR] = "floor($0)",
    [LR_OP_LESS] = "float($0 < $1)",
    [LR_OP_SELECT] = "$0 != 0.0 ? $1 : $2",
    [LR_OP_LOG2] = "log2($0)",
    [LR_OP_ANGLE] = "$0 == 0.0 && $1 == 0.0 ? 0.0 : atan($1, $0)",
    [LR_OP_TO_SRGB] = "$0 < 0.0031308 ? 12.92 * $0 : 1.055 * pow($0, 1.0 / 2.4) - 0.055",
    [LR_OP_SINE] = "$1 != 0.0 ? cos($0) : sin($0)",
    [LR_OP_INTERPOLATE] = "~",
    [LR_OP_FLAT] = "~",
    [LR_OP_DX] = "dFdx(~)",
    [LR_OP_DY] = "dFdy(~)",
};

static void print_expression(const printer *p, const lr_instruction *instruction)
{
    char axis = axes[instruction->component];
    switch (instruction->op) {
    case LR_OP_MATRIX: lr_glsl_print(p->out, "lr_row%u.%c", instruction->index, axis); return;
    case LR_OP_MATERIAL:
        lr_glsl_print(p->out, "texelFetch(lr_materials, int(lr_material) * %d + %u).%c", LR_GL_MATERIAL_TEXELS,
                      instruction->index, axis);
        return;
    case LR_OP_ATTRIBUTE: print_attribute(p, instruction->index, axis); return;
    case LR_OP_POINT_COORD:
        lr_glsl_add(p->out, instruction->component ? "1.0 - gl_PointCoord.y" : "gl_PointCoord.x");
        return;
    case LR_OP_PIXEL: lr_glsl_print(p->out, "gl_FragCoord.%c", axis); return;
    case LR_OP_LOOKUP: print_lookup(p, &p->program->lookups[instruction->index]); return;
    case LR_OP_CHANNEL: lr_glsl_print(p->out, "v%u.%c", instruction->operands[0], axis); return;
    default: break;
    }
    for (const char *c = formulas[instruction->op]; *c; c++) {
        if (*c == '$')
            lr_glsl_print(p->out, "v%u", instruction->operands[*++c - '0']);
        else if (*c == '~')
            print_varying(p, instruction->op == LR_OP_FLAT, instruction->operands[0]);
        else
            lr_glsl_append(p->out, c, 1);
    }
}

static void print_value(const printer *p, unsigned value)
{
    const lr_instruction *instruction = &p->program->instructions[value];
    // Nothing is skipped, since lookups in a branch would lose their gradients.
    if (instruction->op == LR_OP_SKIP || instruction->op == LR_OP_END_SKIP) return;
    lr_glsl_print(p->out, "%s v%u = ", instruction->op == LR_OP_LOOKUP ? "vec4" : "float", value);
    print_expression(p, instruction);
    lr_glsl_add(p->out, ";\n");
}

static void print_part(const printer *p, lr_rate rate)
{
    for (unsigned i = p->program->starts[rate]; i < p->program->starts[rate + 1]; i++) print_value(p, i);
}

// The normal matrix comes with the instance. The driver drops the values that only led to it.
static void print_instance_part(const printer *p)
{
    const bool has_normals = lr_gl_takes(p->form->program, LR_GL_NORMAL0);
    for (unsigned i = p->program->starts[LR_RATE_INSTANCE]; i < p->program->starts[LR_RATE_VERTEX]; i++) {
        int entry = 0;
        while (entry < 9 && p->program->normal_matrix[entry / 3][entry % 3] != i) entry++;
        if (has_normals && entry < 9)
            lr_glsl_print(p->out, "float v%u = lr_normal%d.%c;\n", i, entry / 3, axes[entry % 3]);
        else
            print_value(p, i);
    }
}

static void print_exports(const printer *p)
{
    static const char *const names[] = {"ClipVertex", "FrontColor", "FrontSecondaryColor", "BackColor",
                                        "BackSecondaryColor"};
    for (int i = 0; i < LR_EXPORT_COUNT; i++) {
        if (i < LR_EXPORT_TEXCOORD0)
            lr_glsl_print(p->out, "lr_%s = ", names[i]);
        else
            lr_glsl_print(p->out, "lr_TexCoord[%d] = ", i - LR_EXPORT_TEXCOORD0);
        print_vector(p, p->program->exports[i], 4, LR_NO_VALUE);
        lr_glsl_add(p->out, ";\n");
    }
    lr_glsl_add(p->out, "lr_FogFragCoord = abs(lr_ClipVertex.z);\n");
}

const char lr_glsl_pass_block[] = "layout(std140) uniform lr_Pass { mat4 lr_projection; vec4 lr_above, lr_below; "
                                  "float lr_greatest_w, lr_reversed; };\n";
const char lr_glsl_slice_clipping[] = "gl_ClipDistance[0] = lr_greatest_w - gl_Position.w;\n";

// gl_Position is invariant, so all programs give a triangle the same pixels and depths.
static const char positioning[] =
    "vec4 at = vec4(lr_attribute0.xyz, 1.0);\n"
    "gl_Position = lr_projection * vec4(dot(lr_row0, at), dot(lr_row1, at), dot(lr_row2, at), 1.0);\n";

void lr_glsl_print_depth_vertex(lr_glsl *glsl, lr_gl_program *program)
{
    memset(program->streams, LR_GL_NO_STREAM, sizeof program->streams);
    program->streams[0] = LR_POSITION;
    lr_glsl_print(glsl, "%sinvariant gl_Position;\nlayout(location = 0) in vec4 lr_attribute0;\n", lr_glsl_pass_block);
    for (int row = 0; row < 3; row++) {
        program->streams[1 + row] = (uint8_t)(LR_GL_ROW0 + row);
        lr_glsl_print(glsl, "layout(location = %d) in vec4 lr_row%d;\n", 1 + row, row);
    }
    lr_glsl_print(glsl, "void main() {\n%s}\n", positioning);
}

void lr_glsl_print_vertex(lr_glsl *glsl, const lr_glsl_form *form)
{
    printer p = {.out = glsl, .form = form, .program = form->pipeline->program};
    plan_varyings(&p);
    lr_glsl_print(glsl, "%sinvariant gl_Position;\n", lr_glsl_pass_block);
    lr_glsl_declare_instance(glsl, form, LR_STAGE_VERTEX);
    for (int i = 0; i < LR_GL_LOCATIONS; i++)
        if (form->program->streams[i] < LR_GL_STREAMS)
            lr_glsl_print(glsl, "layout(location = %d) in vec4 lr_attribute%d;\n", i, form->program->streams[i]);
    declare_shared(&p, "out");
    begin_main(&p);
    lr_glsl_add(glsl, positioning);
    if (form->limits_w) lr_glsl_add(glsl, lr_glsl_slice_clipping);
    print_instance_part(&p);
    print_part(&p, LR_RATE_VERTEX);
    for (size_t i = 0; i < 2 * lr_program_size(p.program); i++) {
        if (p.places[i % 2][i / 2] == LR_NO_VALUE) continue;
        print_varying(&p, (int)(i % 2), (lr_value)(i / 2));
        lr_glsl_print(glsl, " = v%zu;\n", i / 2);
    }
    if (p.program->exports[0][0] != LR_NO_VALUE) print_exports(&p);
    if (p.program->point_size != LR_NO_VALUE) lr_glsl_print(glsl, "gl_PointSize = v%u;\n", p.program->point_size);
    lr_glsl_pass_instance(glsl, form);
    if (form->hiding_edges) lr_glsl_print(glsl, "lr_edges = lr_attribute%d.xyz;\n", LR_GL_EDGES);
    lr_glsl_add(glsl, "}\n");
}

static void declare_samplers(const printer *p)
{
    static const char *const kinds[] = {
        [LR_TEXTURE_2D] = "2D", [LR_TEXTURE_3D] = "3D", [LR_TEXTURE_CUBE] = "Cube", [LR_TEXTURE_ARRAY] = "2DArray"};
    uint32_t declared = 0;
    for (size_t i = 0; i < p->program->lookup_count; i++) {
        unsigned number = p->program->lookups[i].sampler;
        const lr_texture *texture = &p->form->pipeline->samplers[number].texture;
        if (!(declared >> number & 1))
            lr_glsl_print(p->out, "uniform sampler%s%s lr_sampler%u;\n", kinds[texture->kind],
                          texture->compares ? "Shadow" : "", number);
        declared |= 1u << number;
    }
}

// See lr_distance_terms.
static void print_distance(const printer *p)
{
    const bool own_depth = lr_shader_has_text(p->form->pipeline->shader, "gl_FragDepth");
    lr_glsl_print(
        p->out,
        "float lr_depth = %s;\n"
        "lr_depth = lr_reversed != 0.0 ? lr_depth - gl_DepthRange.near : gl_DepthRange.far - lr_depth;\n"
        "vec4 lr_at = vec4(gl_FragCoord.xy, gl_DepthRange.diff == 0.0 ? 0.0 : lr_depth / gl_DepthRange.diff, 1.0);\n"
        "lr_output%d = vec4(lr_at.z > 0.0 ? dot(lr_above, lr_at) / dot(lr_below, lr_at) : 0.0);\n",
        own_depth ? "gl_FragDepth" : "gl_FragCoord.z", LR_OUTPUT_DISTANCE);
}

static void print_outputs(const printer *p)
{
    if (has_output(p->form, LR_OUTPUT_DISTANCE)) print_distance(p);
    if (has_output(p->form, LR_OUTPUT_COLOR) && !leaves_color(p->form)) {
        lr_glsl_print(p->out, "lr_output%d = ", LR_OUTPUT_COLOR);
        print_vector(p, p->program->color, 4, LR_NO_VALUE);
        lr_glsl_add(p->out, ";\n");
    }
    for (int i = 1; i <= count_extra_colors(p->form); i++) {
        if (p->form->plan && p->form->plan->indexed_outputs)
            lr_glsl_print(p->out, "lr_output%d = lr_FragData[%d];\n", i, i);
        else
            lr_glsl_print(p->out, "lr_output%d = lr_output%d;\n", i, LR_OUTPUT_COLOR);
    }
    if (has_output(p->form, LR_OUTPUT_ID))
        lr_glsl_print(p->out, "lr_output%d = vec4(uvec4(%s) >> uvec4(0u, 8u, 16u, 24u) & 255u) / 255.0;\n",
                      LR_OUTPUT_ID, lr_glsl_passes_id(p->form) ? "lr_passed_id" : "lr_Id");
    if (has_output(p->form, LR_OUTPUT_NORMAL)) {
        lr_glsl_print(p->out, "lr_output%d = vec4(", LR_OUTPUT_NORMAL);
        print_vector(p, p->program->normal, 3, LR_NO_VALUE);
        lr_glsl_add(p->out, ", 1.0);\n");
    }
}

void lr_glsl_print_fragment(lr_glsl *glsl, const lr_glsl_form *form)
{
    printer p = {.out = glsl, .form = form, .program = form->pipeline->program};
    plan_varyings(&p);
    declare_shared(&p, "in");
    declare_samplers(&p);
    lr_glsl_declare_instance(glsl, form, LR_STAGE_FRAGMENT);
    if (has_output(form, LR_OUTPUT_DISTANCE)) lr_glsl_add(glsl, lr_glsl_pass_block);
    for (int i = leaves_color(form); i < LR_GL_DRAW_BUFFERS; i++)
        if (has_output(form, i) || (i && i <= count_extra_colors(form)))
            lr_glsl_print(glsl, "layout(location = %d) out vec4 lr_output%d;\n", i, i);
    begin_main(&p);
    if (has_own_fragment_shader(form)) lr_glsl_call_main(glsl, form->plan, LR_STAGE_FRAGMENT);
    for (lr_value i = p.program->starts[LR_RATE_INSTANCE]; i < p.program->starts[LR_RATE_VERTEX]; i++) {
        if (p.repeated[i]) print_value(&p, i);
        if (p.places[1][i] == LR_NO_VALUE) continue;
        lr_glsl_print(glsl, "float v%u = ", i);
        print_varying(&p, 1, i);
        lr_glsl_add(glsl, ";\n");
    }
    print_part(&p, LR_RATE_PIXEL);
    if (p.program->keep != LR_NO_VALUE) lr_glsl_print(glsl, "if (v%u == 0.0) discard;\n", p.program->keep);
    if (form->hiding_edges) lr_glsl_add(glsl, "if (any(equal(lr_edges, vec3(0.0)))) discard;\n");
    print_outputs(&p);
    lr_glsl_add(glsl, "}\n");
}
