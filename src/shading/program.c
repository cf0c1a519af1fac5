// Finishes a program: drops what no result needs, and sorts the rest into parts.
#include "base/memory.h"
#include "shading/builder.h"
#include <string.h>

enum { LOOKUP_INPUTS = 10, RESULTS = 9, NEEDED = 0 };

static lr_value *lookup_input(lr_lookup *lookup, int i)
{
    lr_value *groups[] = {lookup->coordinates, lookup->dx, lookup->dy, &lookup->reference};
    return &groups[i / 3][i % 3];
}

static void need(lr_value *places, lr_value x)
{
    if (x != LR_NO_VALUE) places[x] = NEEDED;
}

static lr_value placed(const lr_value *places, lr_value x) { return x == LR_NO_VALUE ? x : places[x]; }

// Operands come before their users, so one pass backwards finds everything.
static void mark_needed(lr_builder *b, lr_value *places, lr_program *counts)
{
    for (size_t i = b->count; i-- > 0;) {
        const lr_instruction *instruction = &b->instructions[i];
        if (places[i] == LR_NO_VALUE) continue;
        for (int k = 0; k < 3; k++) need(places, instruction->operands[k]);
        for (int rate = b->rates[i] + 1; rate <= LR_RATE_COUNT; rate++) counts->starts[rate]++;
        if (instruction->op == LR_OP_PARAMETER) counts->parameter_count++;
        if (instruction->op == LR_OP_ATTRIBUTE && instruction->index < LR_HANDED)
            counts->attributes |= 1u << instruction->index;
        if (instruction->op == LR_OP_CHANNEL)
            b->lookups[b->instructions[instruction->operands[0]].index].channels |= 1u << instruction->component;
        if (instruction->op != LR_OP_LOOKUP) continue;
        counts->lookup_count++;
        for (int k = 0; k < LOOKUP_INPUTS; k++) need(places, *lookup_input(&b->lookups[instruction->index], k));
    }
}

static lr_program *allocate_program(lr_context *context, const lr_program *counts)
{
    size_t size = sizeof *counts + lr_program_size(counts) * sizeof(lr_instruction) +
                  counts->lookup_count * sizeof(lr_lookup) + counts->parameter_count * sizeof(lr_parameter_source);
    lr_program *program = lr_allocate(context, 1, size);
    if (!program) return NULL;
    *program = *counts;
    program->instructions = (lr_instruction *)(program + 1);
    program->lookups = (lr_lookup *)(program->instructions + lr_program_size(counts));
    program->parameters = (lr_parameter_source *)(program->lookups + counts->lookup_count);
    return program;
}

static void copy_needed(const lr_builder *b, lr_value *places, lr_program *program)
{
    uint16_t next[LR_RATE_COUNT];
    uint32_t lookups = 0, parameters = 0;
    memcpy(next, program->starts, sizeof next);
    for (size_t i = 0; i < b->count; i++) {
        if (places[i] == LR_NO_VALUE) continue;
        lr_instruction instruction = b->instructions[i];
        for (int k = 0; k < 3; k++) instruction.operands[k] = placed(places, instruction.operands[k]);
        if (instruction.op == LR_OP_PARAMETER) {
            memcpy(&program->parameters[parameters], &instruction.index, sizeof(lr_parameter_source));
            instruction.index = parameters++;
        } else if (instruction.op == LR_OP_LOOKUP) {
            lr_lookup *lookup = &program->lookups[lookups];
            *lookup = b->lookups[instruction.index];
            for (int k = 0; k < LOOKUP_INPUTS; k++) *lookup_input(lookup, k) = placed(places, *lookup_input(lookup, k));
            instruction.index = lookups++;
        }
        places[i] = next[b->rates[i]]++;
        program->instructions[places[i]] = instruction;
    }
}

// An attachment of bytes saturates colours anyway, and one of floats should not.
static lr_value final_channel(lr_builder *b, lr_value x)
{
    if (b->rates[x] == LR_RATE_PIXEL && b->instructions[x].op == LR_OP_SATURATE) return b->instructions[x].operands[0];
    return lr_emit_varying(b, LR_OP_INTERPOLATE, x);
}

lr_results lr_no_results(void)
{
    lr_results results;
    memset(&results, 0xff, sizeof results);
    return results;
}

lr_program *lr_builder_finish(lr_context *context, lr_builder *b, lr_results results)
{
    lr_value roots[RESULTS];
    for (int i = 0; i < 4; i++) roots[i] = final_channel(b, results.color.at[i]);
    roots[4] = results.keep == LR_NO_VALUE || lr_is_constant(b, results.keep, 1) ? LR_NO_VALUE : results.keep;
    roots[5] = results.point_size;
    for (int i = 0; i < 3; i++) roots[6 + i] = lr_emit_varying(b, LR_OP_INTERPOLATE, results.normal.at[i]);

    // The table has done its work, and now holds each value's place in the program.
    lr_value *places = b->table;
    memset(places, 0xff, b->count * sizeof *places);
    for (int i = 0; i < RESULTS; i++) need(places, roots[i]);
    for (int i = 0; i < 4 * LR_EXPORT_COUNT; i++) need(places, results.exports[i / 4].at[i % 4]);
    lr_program counts = {0};
    mark_needed(b, places, &counts);
    if (b->overflowed || lr_program_size(&counts) > LR_MAX_VALUES) return NULL;

    lr_program *program = allocate_program(context, &counts);
    if (!program) return NULL;
    copy_needed(b, places, program);
    for (int i = 0; i < 4; i++) program->color[i] = places[roots[i]];
    for (int i = 0; i < 3; i++) program->normal[i] = placed(places, roots[6 + i]);
    program->keep = placed(places, roots[4]);
    program->point_size = placed(places, roots[5]);
    for (int i = 0; i < 4 * LR_EXPORT_COUNT; i++)
        program->exports[i / 4][i % 4] = placed(places, results.exports[i / 4].at[i % 4]);
    return program;
}

void lr_program_cache_free(lr_program_cache *cache)
{
    for (const lr_dictionary_entry *entry = cache->programs.first; entry; entry = entry->next)
        lr_free(cache->context, entry->value.pointer);
    lr_dictionary_free(cache->context, &cache->programs);
}
