// Turns a program into steps, and reuses each register as soon as its value is dead, to stay in the nearest cache.
#include "cpu/code.h"

#include "base/memory.h"

typedef struct value_state {
    lr_register home;      // Where it is.
    lr_register in_pixels; // Of an instance's value: its copy for each pixel.
    uint16_t last_use;     // An instruction. What the pixel part takes from earlier parts is never freed.
    bool in_corners;
} value_state;

typedef struct compiler {
    const lr_program *program;
    lr_code *code;
    value_state *values;
    size_t step_count, spare_count;
    lr_register spares[LR_MAX_VALUES];
} compiler;

enum { FOREVER = UINT16_MAX, LOOKUP_OPERANDS = 10 };

// Lists where a lookup keeps its operands.
static void lookup_operands(lr_lookup *lookup, lr_value *operands[LOOKUP_OPERANDS])
{
    for (size_t k = 0; k < 3; k++) {
        operands[k] = &lookup->coordinates[k];
        operands[3 + k] = &lookup->dx[k];
        operands[6 + k] = &lookup->dy[k];
    }
    operands[9] = &lookup->reference;
}

// Returns how many values the instruction reads. Some may be LR_NO_VALUE.
static size_t read_values(const lr_program *program, lr_value at, lr_value values[LOOKUP_OPERANDS])
{
    const lr_instruction *instruction = &program->instructions[at];
    if (instruction->op != LR_OP_LOOKUP) {
        for (size_t k = 0; k < 3; k++) values[k] = instruction->operands[k];
        return 3;
    }
    lr_lookup lookup = program->lookups[instruction->index];
    lr_value *operands[LOOKUP_OPERANDS];
    lookup_operands(&lookup, operands);
    for (size_t k = 0; k < LOOKUP_OPERANDS; k++) values[k] = *operands[k];
    return LOOKUP_OPERANDS;
}

static void find_last_uses(compiler *self)
{
    const lr_program *program = self->program;
    for (size_t at = program->starts[LR_RATE_INSTANCE]; at < lr_program_size(program); at++) {
        lr_value values[LOOKUP_OPERANDS];
        bool in_pixels = lr_rate_of(program, at) == LR_RATE_PIXEL;
        for (size_t k = read_values(program, at, values); k--;)
            if (values[k] != LR_NO_VALUE)
                self->values[values[k]].last_use =
                    in_pixels && lr_rate_of(program, values[k]) != LR_RATE_PIXEL ? FOREVER : at;
    }
    const lr_value *color = program->color, *normal = program->normal;
    const lr_value results[] = {color[0],  color[1],  color[2],      color[3],           normal[0],
                                normal[1], normal[2], program->keep, program->point_size};
    for (size_t k = 0; k < LR_COUNT_OF(results); k++)
        if (results[k] != LR_NO_VALUE) self->values[results[k]].last_use = FOREVER;
}

static lr_register take_register(compiler *self)
{
    if (self->spare_count) return self->spares[--self->spare_count];
    self->code->register_lines += LR_REGISTER_LINES;
    return (lr_register)(self->code->register_lines - LR_REGISTER_LINES);
}

static void free_dead_operands(compiler *self, lr_value at)
{
    lr_value values[LOOKUP_OPERANDS];
    for (size_t k = read_values(self->program, at, values); k--;) {
        value_state *value = values[k] == LR_NO_VALUE ? NULL : &self->values[values[k]];
        if (!value || value->last_use != at || value->home <= LR_REGISTER_UNWANTED) continue;
        self->spares[self->spare_count++] = value->home;
        value->last_use = FOREVER;
    }
}

static lr_step blank_step(int op, size_t index)
{
    const lr_register none = LR_REGISTER_UNWANTED;
    return (lr_step){op, index, {none, none, none}, {none, none, none, none}};
}

static void add_step(compiler *self, lr_step step) { self->code->steps[self->step_count++] = step; }

// The register from which a step at this rate reads the value.
static lr_register operand(compiler *self, lr_value value, lr_rate rate)
{
    if (value == LR_NO_VALUE) return LR_NO_REGISTER;
    value_state *state = &self->values[value];
    lr_rate own_rate = lr_rate_of(self->program, value);
    if (own_rate == LR_RATE_BATCH && state->home == LR_NO_REGISTER) {
        state->home = (lr_register)lr_uniform_register(self->code->uniform_count);
        self->code->uniforms[self->code->uniform_count++] = value;
    }
    if (own_rate != LR_RATE_INSTANCE || rate == LR_RATE_INSTANCE) return state->home;

    lr_step copy = blank_step(rate == LR_RATE_VERTEX ? LR_STEP_TO_CORNERS : LR_STEP_TO_PIXELS, 0);
    copy.operands[0] = state->home;
    if (rate == LR_RATE_VERTEX) {
        if (!state->in_corners) add_step(self, copy);
        state->in_corners = true;
        return state->home;
    }
    if (state->in_pixels == LR_NO_REGISTER) {
        copy.results[0] = state->in_pixels = take_register(self);
        add_step(self, copy);
    }
    return state->in_pixels;
}

// Which result of the leader's step the other instruction is, or -1.
static int place_in_step(const lr_instruction *leader, lr_value at, const lr_instruction *other)
{
    if (leader->op == LR_OP_LOOKUP)
        return other->op == LR_OP_CHANNEL && other->operands[0] == at ? other->component : -1;
    if (leader->op == LR_OP_ATTRIBUTE || leader->op == LR_OP_MATERIAL)
        return other->op == leader->op && other->index == leader->index ? other->component : -1;
    if (other->operands[0] != leader->operands[0]) return -1;
    return other->op == LR_OP_INTERPOLATE ? 0 : other->op == LR_OP_DX ? 1 : other->op == LR_OP_DY ? 2 : -1;
}

// One step does this instruction and its later relatives.
static void add_joint_step(compiler *self, lr_value at, lr_step step)
{
    const lr_program *program = self->program;
    for (size_t other = at; other < program->starts[lr_rate_of(program, at) + 1]; other++) {
        int place = place_in_step(&program->instructions[at], at, &program->instructions[other]);
        if (place >= 0) step.results[place] = self->values[other].home = take_register(self);
    }
    add_step(self, step);
    free_dead_operands(self, at);
}

static void add_lookup(compiler *self, lr_value at, size_t index)
{
    lr_lookup *lookup = &self->code->lookups[index];
    *lookup = self->program->lookups[index];
    lr_value *operands[LOOKUP_OPERANDS];
    lookup_operands(lookup, operands);
    for (size_t k = 0; k < LOOKUP_OPERANDS; k++) *operands[k] = operand(self, *operands[k], LR_RATE_PIXEL);
    add_joint_step(self, at, blank_step(LR_OP_LOOKUP, index));
}

static void add_single_step(compiler *self, lr_value at)
{
    const lr_instruction *instruction = &self->program->instructions[at];
    lr_step step = blank_step(instruction->op, instruction->component);
    for (size_t k = 0; k < 3 && instruction->operands[k] != LR_NO_VALUE; k++)
        step.operands[k] = operand(self, instruction->operands[k], lr_rate_of(self->program, at));
    free_dead_operands(self, at); // First, since it may work in place.
    step.results[0] = self->values[at].home = take_register(self);
    add_step(self, step);
}

static void add_instruction(compiler *self, lr_value at)
{
    const lr_instruction *instruction = &self->program->instructions[at];
    lr_code *code = self->code;
    code->differentiates |= instruction->op == LR_OP_DX || instruction->op == LR_OP_DY;
    code->sprites |= instruction->op == LR_OP_POINT_COORD;
    code->interpolates |= code->sprites || code->differentiates || instruction->op == LR_OP_INTERPOLATE;
    lr_register *home = &self->values[at].home;
    if (*home != LR_NO_REGISTER) return;

    switch (instruction->op) {
    case LR_OP_MATRIX:
        *home = LR_REGISTER_MATRIX + (4 * instruction->index + instruction->component) * LR_REGISTER_LINES;
        break;
    case LR_OP_ATTRIBUTE:
        if (instruction->index == LR_POSITION && instruction->component < 3)
            *home = LR_REGISTER_POSITION + instruction->component * LR_REGISTER_LINES;
        else
            add_joint_step(self, at, blank_step(LR_OP_ATTRIBUTE, instruction->index));
        break;
    case LR_OP_MATERIAL:
        code->reads_materials = true;
        add_joint_step(self, at, blank_step(LR_OP_MATERIAL, instruction->index));
        break;
    case LR_OP_LOOKUP: add_lookup(self, at, instruction->index); break;
    case LR_OP_INTERPOLATE:
    case LR_OP_DX:
    case LR_OP_DY: {
        lr_step step = blank_step(LR_OP_INTERPOLATE, 0);
        step.operands[0] = self->values[instruction->operands[0]].home;
        add_joint_step(self, at, step);
        break;
    }
    default: add_single_step(self, at);
    }
}

static void compile(compiler *self)
{
    const lr_program *program = self->program;
    lr_code *code = self->code;
    for (size_t i = 0; i < lr_program_size(program); i++)
        self->values[i] = (value_state){.home = LR_NO_REGISTER, .in_pixels = LR_NO_REGISTER};
    find_last_uses(self);
    for (lr_rate rate = LR_RATE_INSTANCE; rate < LR_RATE_COUNT; rate++) {
        code->starts[rate] = self->step_count;
        for (size_t at = program->starts[rate]; at < program->starts[rate + 1]; at++) add_instruction(self, at);
    }
    for (size_t k = 0; k < 4; k++) code->color[k] = operand(self, program->color[k], LR_RATE_PIXEL);
    for (size_t k = 0; k < 3; k++) code->normal[k] = operand(self, program->normal[k], LR_RATE_PIXEL);
    code->keep = operand(self, program->keep, LR_RATE_PIXEL);
    code->point_size = operand(self, program->point_size, LR_RATE_INSTANCE); // Only the first corner is read.
    code->starts[LR_RATE_COUNT] = self->step_count;
}

lr_code *lr_code_create(lr_context *context, const lr_program *program)
{
    size_t size = lr_program_size(program), uniforms = program->starts[LR_RATE_INSTANCE];
    size_t steps = size - uniforms + 2 * (program->starts[LR_RATE_VERTEX] - uniforms);
    size_t bytes = steps * sizeof(lr_step) + program->lookup_count * sizeof(lr_lookup) + uniforms * sizeof(lr_value);
    compiler self = {.program = program,
                     .code = lr_allocate_zeroed(context, 1, sizeof(lr_code) + bytes),
                     .values = lr_allocate(context, size, sizeof(value_state))};
    lr_code *code = self.code;
    if (code && self.values) {
        code->steps = (lr_step *)(code + 1);
        code->lookups = (lr_lookup *)(code->steps + steps);
        code->uniforms = (lr_value *)(code->lookups + program->lookup_count);
        code->register_lines = LR_REGISTER_UNWANTED + LR_REGISTER_LINES;
        compile(&self);
    }
    bool compiled = code && self.values && code->register_lines <= INT16_MAX;
    lr_free(context, self.values);
    if (!compiled) lr_free(context, code);
    return compiled ? code : NULL;
}
