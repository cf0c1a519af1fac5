// Clusters keep every primitive, in order, inside their boxes.
#include "spatial/clusters.h"
#include "support/support.h"

#include <math.h>
#include <stdlib.h>

enum { VERTICES = 30000, INDICES = 120000 };

static void check(const lr_clusters *clusters, const lr_geometry *geometry, const lr_part *part)
{
    const size_t arity = (size_t)part->topology + 1;
    size_t next = 0;
    for (const lr_cluster *cluster = clusters->items; cluster < clusters->items + clusters->count; cluster++) {
        assert_int_equal(cluster->first_primitive, next);
        assert_in_range(cluster->primitive_count, 1, LR_CLUSTER_SIZE);
        assert_in_range(cluster->vertex_count, 1, LR_CLUSTER_SIZE);
        const uint32_t *vertices = clusters->vertices + cluster->first_vertex;
        for (int i = 0; i < cluster->vertex_count + LR_CLUSTER_SLACK; i++) assert_true(vertices[i] < VERTICES);
        for (int i = 0; i < cluster->primitive_count; i++, next++)
            for (size_t k = 0; k < 3; k++) {
                assert_true(clusters->corners[k][next] < cluster->vertex_count);
                uint32_t vertex = vertices[clusters->corners[k][next]];
                assert_int_equal(vertex, part->indices[next * arity + (k < arity ? k : arity - 1)]);
                for (int axis = 0; axis < 3; axis++)
                    assert_true(fabsf(lr_stream_at(geometry->streams, vertex)[axis] - cluster->center[axis]) <=
                                cluster->extent[axis]);
            }
    }
    assert_int_equal(next * arity, part->index_count);
}

static void clusters_hold_their_primitives(void **state)
{
    static float positions[3 * VERTICES + 4];
    static uint32_t indices[INDICES];
    lr_stream stream = {positions, 3, 3};
    lr_geometry geometry = {.vertex_count = VERTICES, .present = 1 << LR_POSITION, .streams = &stream};
    lr_clusters clusters = {0};
    for (uint32_t round = 0; round < 9; round++) {
        for (uint32_t i = 0; i < 3 * VERTICES; i++) positions[i] = (float)(i * 7919 % 1000);
        for (uint32_t i = 0; i < INDICES; i++) indices[i] = (round < 6 ? i / 6 + i % 3 : i * 104729) % VERTICES;
        lr_part part = {.topology = round % 3, .index_count = round < 3 ? 6 * round : INDICES, .indices = indices};
        assert_true(lr_clusters_build(*state, &clusters, &geometry, &part));
        check(&clusters, &geometry, &part);

        for (uint32_t i = 0; i < 3 * VERTICES; i++) positions[i] = 5000 - 2 * positions[i];
        lr_clusters_refit(*state, &clusters, &geometry);
        check(&clusters, &geometry, &part);
    }
    lr_clusters_free(*state, &clusters);
}

int main(void)
{
    const struct CMUnitTest tests[] = {CONTEXT_TEST(clusters_hold_their_primitives)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
